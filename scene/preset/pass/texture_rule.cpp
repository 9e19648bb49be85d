#include "pica200/scene/preset/pass/texture_rule.h"

#include <fmt/core.h>

namespace pica200 {
namespace {

constexpr std::array<std::string_view, 4> kUnitNames{"texture0", "texture1", "texture2", "texture3"};

void read_buffer_source(TextureRule& rule, const Json& json, u32 unit, bool on_quad) {
    json.allow_keys({"buffer", "offset", "filter"});
    const Json& name = json.at("buffer");
    rule.buffer = name.text();
    for (const std::string_view known : {kColorBuffer, kDepthBuffer, kShadowBuffer}) {
        if (same_name(rule.buffer, known)) rule.buffer = known;
    }
    if (rule.buffer == kShadowBuffer) {
        rule.coordinates = Coordinates::Projection;
        if (unit != 0) name.fail("only texture unit 0 can compare with a shadow map", "move it to \"texture0\"");
    } else if (!on_quad) {
        name.fail("only a quad has coordinates for this buffer", R"(give the pass "geometry": "screen" or "bounds")");
    }
}

void read_map_source(TextureRule& rule, const Json& json, u32 unit, PassReader& reader) {
    json.allow_keys({"map", "times", "shade", "length", "coordinates", "scale", "offset", "filter", "wrap"});
    rule.map = reader.parameter(json.at("map"), ParameterType::Map);
    rule.times = reader.constant(json, "times", Shape::Quad, 1);
    rule.shade = PassReader::flag(json, "shade");
    if (const Json* length = PassReader::enabled(json, "length"))
        rule.length = reader.parameter(*length, ParameterType::Map);
    rule.scale = reader.constant(json, "scale", Shape::Pair, 1);
    if (const Json* wrap = json.find("wrap")) {
        constexpr auto kWraps = names_of(Wrap{});
        rule.wrap = static_cast<Wrap>(wrap->choice(std::span(kWraps).first(4), "wrap mode"));
    }
    rule.coordinates = PassReader::choice(json, "coordinates", Coordinates::Uv);
    if (unit != 0 && rule.coordinates >= Coordinates::Reflection) {
        json.at("coordinates")
            .fail(fmt::format("texture unit {} cannot sample a cube or projected map; only unit 0 can", unit),
                  "move this texture to \"texture0\"");
    }
}

TextureRule read_unit(const Json& json, u32 unit, PassReader& reader, bool on_quad) {
    TextureRule rule;
    if (json.find("buffer") != nullptr) {
        read_buffer_source(rule, json, unit, on_quad);
    } else {
        read_map_source(rule, json, unit, reader);
    }
    rule.offset = reader.constant(json, "offset", Shape::Pair, 0);
    if (const Json* filter = json.find("filter")) rule.filter = filter->choice<Filter>("filter");
    return rule;
}

ProceduralRule read_procedural(const Json& json, PassReader& reader) {
    if (json.find("map") != nullptr || json.find("buffer") != nullptr) {
        json.fail("the pass needs 4 image units, and the hardware has 3; unit 3 only computes a pattern",
                  "pack two grey maps into one, or add the fourth in a second pass");
    }
    json.allow_keys({"coordinates", "shape", "fold", "amplitude", "frequency", "phase", "colors"});
    ProceduralRule rule{.shape = PassReader::choice(json, "shape", ProceduralShape::U),
                        .fold = PassReader::choice(json, "fold", ProceduralFold::Mirror),
                        .amplitude = reader.constant(json, "amplitude", Shape::Pair, 0),
                        .frequency = reader.constant(json, "frequency", Shape::Pair, 1),
                        .phase = reader.constant(json, "phase", Shape::Pair, 0)};
    if (const Json* set = json.find("coordinates")) {
        rule.coordinate_set = static_cast<u8>(set->choice(std::span(kUnitNames).first(kImageUnits), "unit"));
    }
    constexpr std::size_t kMaxColors = 32;
    for (const Json& color : json.at("colors").items(2, kMaxColors)) {
        rule.colors.push_back(read_constant(color, reader.symbols, Shape::Quad));
    }
    return rule;
}

}  // namespace

TextureRules read_textures(const Json& json, PassReader& reader, bool on_quad) {
    if (json.members().size() > kUnitNames.size()) {
        json.fail(fmt::format("the pass needs {} texture units, and the hardware has 3 for images and 1 procedural",
                              json.members().size()),
                  "pack grey maps into one, or add some in a second pass");
    }
    json.allow_keys(kUnitNames);
    TextureRules rules;
    for (u32 unit = 0; unit < kUnitNames.size(); ++unit) {
        const Json* binding = PassReader::enabled(json, kUnitNames[unit]);
        if (binding == nullptr) continue;
        const auto source = static_cast<CombinerSource>(static_cast<u32>(CombinerSource::Texture0) + unit);
        reader.symbols.add({.name = std::string(kUnitNames[unit]), .shape = Shape::Quad, .source = source});
        if (unit == kImageUnits) {
            rules.procedural = read_procedural(*binding, reader);
            continue;
        }
        const TextureRule& rule = rules.units[unit].emplace(read_unit(*binding, unit, reader, on_quad));
        if (rule.map)
            reader.symbols.add({.name = reader.parameters[*rule.map].name, .shape = Shape::Quad, .source = source});
    }
    return rules;
}

}  // namespace pica200
