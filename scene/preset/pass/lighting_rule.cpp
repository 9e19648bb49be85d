#include "pica200/scene/preset/pass/lighting_rule.h"

#include <fmt/core.h>

namespace pica200 {
namespace {

LightRule read_light_rule(const Json& json, PassReader& reader) {
    json.allow_keys(
        {"source", "direction", "ambient", "diffuse", "specular0", "specular1", "two_sided", "geometric_factor"});
    return {.source = PassReader::choice(json, "source", LightSource::Own),
            .direction = reader.constant(json, "direction", Shape::Pair, 0),
            .ambient = reader.constant(json, "ambient", Shape::Quad, 0),
            .diffuse = reader.constant(json, "diffuse", Shape::Quad, 0),
            .specular0 = reader.constant(json, "specular0", Shape::Quad, 0),
            .specular1 = reader.constant(json, "specular1", Shape::Quad, 0),
            .two_sided = PassReader::flag(json, "two_sided"),
            .geometric_factor = PassReader::flag(json, "geometric_factor")};
}

std::vector<LightRule> read_light_rules(const Json& json, PassReader& reader) {
    std::vector<LightRule> lights;
    for (const Json::Member& light : json.members()) {
        if (light.value != Json(false)) lights.push_back(read_light_rule(light.value, reader));
    }
    if (lights.empty() || lights.size() > kLightCount) {
        json.fail(fmt::format("the pass has {} lights, and the hardware takes 1 to {}", lights.size(), kLightCount),
                  "add or remove lights");
    }
    return lights;
}

TableRule read_table_rule(const Json& json, PassReader& reader) {
    json.allow_keys({"input", "signed", "flip", "scale", "curve"});
    TableRule rule{.input = json.at("input").choice<TableInput>("table input"),
                   .signed_input = PassReader::flag(json, "signed"),
                   .flipped = PassReader::flag(json, "flip"),
                   .scale = PassReader::choice(json, "scale", TableScale::One)};
    const Json& curve = json.at("curve");
    if (curve.is_text() && lower_extension(curve.text()).empty()) {
        rule.parameter = reader.parameter(curve, ParameterType::Curve);
    } else {
        rule.curve = read_curve(curve, reader.symbols, reader.loader);
    }
    return rule;
}

BumpRule read_bump_rule(const Json& json, PassReader& reader) {
    json.allow_keys({"texture", "space", "renormalize", "length"});
    const Json& texture = json.at("texture");
    const auto source = reader.symbols.use(texture.text(), texture).source;
    if (!source || *source < CombinerSource::Texture0 || *source > CombinerSource::Texture3) {
        texture.fail("a normal map is read from a texture unit", "name one that the pass binds, such as \"texture2\"");
    }
    return {.unit = static_cast<u8>(static_cast<u8>(*source) - static_cast<u8>(CombinerSource::Texture0)),
            .space = PassReader::choice(json, "space", NormalSpace::Tangent),
            .renormalize = PassReader::flag(json, "renormalize"),
            .length = reader.constant(json, "length", Shape::Number, 1)};
}

}  // namespace

LightingRule read_lighting(const Json& json, PassReader& reader) {
    json.allow_keys({"ambient", "lights", "tables", "bump", "clamp_highlights"});
    LightingRule rule{.ambient = reader.constant(json, "ambient", Shape::Quad, 0),
                      .lights = read_light_rules(json.at("lights"), reader),
                      .clamp_highlights = PassReader::flag(json, "clamp_highlights")};
    if (const Json* tables = json.find("tables")) {
        constexpr auto kNames = names_of(LightTable{});
        tables->allow_keys(kNames);
        for (std::size_t i = 0; i < kNames.size(); ++i) {
            if (const Json* table = PassReader::enabled(*tables, kNames[i]))
                rule.tables[i] = read_table_rule(*table, reader);
        }
    }
    if (const Json* bump = PassReader::enabled(json, "bump")) rule.bump = read_bump_rule(*bump, reader);
    reader.symbols.add({.name = "primary", .shape = Shape::Quad, .source = CombinerSource::Primary});
    reader.symbols.add({.name = "secondary", .shape = Shape::Quad, .source = CombinerSource::Secondary});
    return rule;
}

}  // namespace pica200
