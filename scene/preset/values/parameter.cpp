#include "pica200/scene/preset/values/parameter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pica200 {
namespace {

constexpr std::size_t kMaxChoices = 64;

ParameterType type_of_fact(ModelFact fact) {
    switch (fact) {
        case ModelFact::Color: return ParameterType::Color;
        case ModelFact::AlphaMode: return ParameterType::Choice;
        case ModelFact::AlphaCutoff: return ParameterType::Number;
        case ModelFact::DoubleSided:
        case ModelFact::HasEyes:
        case ModelFact::Unlit:
        case ModelFact::VertexColors: return ParameterType::Switch;
        case ModelFact::MaterialId:
        case ModelFact::ModelId: return ParameterType::Integer;
        default: return ParameterType::Map;
    }
}

void check_parameter_name(const Json::Member& declaration) {
    constexpr std::string_view kCharacters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const std::string& name = declaration.key;
    if (name.empty() || name.find_first_not_of(kCharacters) != std::string::npos || name.front() <= '9') {
        declaration.value.fail("a formula could not use this name",
                               "use letters, digits and _, starting with a letter");
    }
}

void read_source(Parameter& parameter, const Json& json) {
    const Json* from = json.find("from");
    if (from == nullptr) {
        parameter.default_value = json.at("default");
        return;
    }
    parameter.from = from->choice<ModelFact>("property of a model");
    if (const Json* value = json.find("default")) parameter.default_value = *value;
    const ParameterType type = type_of_fact(*parameter.from);
    if (type != parameter.type) {
        from->fail("this property has another type", fmt::format(R"(write "type": "{}")", enum_name(type)));
    }
}

void read_limits(Parameter& parameter, const Json& json) {
    constexpr double kLimit = 1e6;
    if (const Json* range = json.find("range")) {
        parameter.min = range->items(2, 2)[0].number(-kLimit, kLimit);
        parameter.max = range->items()[1].number(parameter.min, kLimit);
    }
    if (parameter.from == ModelFact::AlphaMode) {
        for (const std::string_view mode : names_of(AlphaMode{})) parameter.choices.emplace_back(mode);
    } else if (parameter.type == ParameterType::Choice) {
        for (const Json& choice : json.at("choices").items(1, kMaxChoices)) parameter.choices.push_back(choice.text());
    }
}

std::shared_ptr<const MapValue> map_of_role(const Material& material, MapRole role) {
    MapValue value{.map = material.map(role)};
    if (!value.map) {
        // A map that the user adds will have been painted over the colour map.
        value.map = material.map(MapRole::Color);
        value.map.image = nullptr;
    }
    return std::make_shared<const MapValue>(std::move(value));
}

glm::vec4 read_numbers(const Parameter& parameter, const Json& json) {
    const auto in_range = [&](const Json& item) {
        return static_cast<float>(item.number(parameter.min, parameter.max));
    };
    switch (parameter.type) {
        case ParameterType::Switch: return glm::vec4(json.boolean() ? 1.0F : 0.0F);
        case ParameterType::Color: return to_unit_range(json.color());
        case ParameterType::Pair: return {in_range(json.items(2, 2)[0]), in_range(json.items()[1]), 0, 0};
        // Rounded rather than refused, because a timeline passes through fractions.
        case ParameterType::Integer: return glm::vec4(std::floor(in_range(json) + 0.5F));
        case ParameterType::Choice: {
            const std::vector<std::string_view> choices(parameter.choices.begin(), parameter.choices.end());
            return glm::vec4(static_cast<float>(json.choice(choices, parameter.name)));
        }
        default: return glm::vec4(in_range(json));
    }
}

Json curve_as_json(const Curve& curve, const Parameter& parameter) {
    if (curve.kind == Curve::Kind::Power)
        return Json::object({{"power", curve.points[0].x}, {"scale", curve.points[0].y}});
    Json points;
    for (const glm::vec2 point : curve.points) {
        const bool spread = curve.kind == Curve::Kind::Strip;
        const float x =
            spread ? static_cast<float>(parameter.min + point.x * (parameter.max - parameter.min)) : point.x;
        points.push_back(Json::array({x, point.y}));
    }
    return Json::object({{curve.kind == Curve::Kind::Steps ? "steps" : "points", points}});
}

}  // namespace

Parameter read_parameter(const Json::Member& declaration) {
    check_parameter_name(declaration);
    const Json& json = declaration.value;
    json.allow_keys({"type", "default", "from", "range", "choices", "help", "group"});
    Parameter parameter{.name = declaration.key, .type = json.at("type").choice<ParameterType>("type")};
    if (const Json* help = json.find("help")) parameter.help = help->text();
    if (const Json* group = json.find("group")) parameter.group = group->text();
    read_source(parameter, json);
    read_limits(parameter, json);
    return parameter;
}

ParameterValue value_from_model(const Parameter& parameter, const MaterialFacts& facts) {
    const auto number = [](auto value) { return ParameterValue{.numbers = glm::vec4(static_cast<float>(value))}; };
    const ModelFact fact = parameter.from.value_or(ModelFact::Color);
    switch (fact) {
        case ModelFact::Color: return {.numbers = to_unit_range(facts.material.color)};
        case ModelFact::AlphaMode: return number(static_cast<u8>(facts.material.alpha_mode));
        case ModelFact::AlphaCutoff: return number(static_cast<float>(facts.material.alpha_cutoff) / 255);
        case ModelFact::DoubleSided: return number(facts.material.double_sided);
        case ModelFact::Unlit: return number(facts.material.unlit);
        case ModelFact::VertexColors: return number(facts.vertex_colors);
        case ModelFact::HasEyes: return number(facts.model_has_eyes);
        case ModelFact::MaterialId: return number(facts.material_id);
        case ModelFact::ModelId: return number(facts.model_id);
        default: return {.map = map_of_role(facts.material, static_cast<MapRole>(fact))};
    }
}

void apply_value(ParameterValue& value, const Parameter& parameter, const Json& json, const Loader& loader) {
    if (parameter.type == ParameterType::Expression) {
        value.word = json.text();
    } else if (parameter.type == ParameterType::Curve) {
        Symbols none;
        value.curve = std::make_shared<const Curve>(read_curve(json, none, loader)({}));
    } else if (parameter.type == ParameterType::Map) {
        MapValue map = value.map ? *value.map : MapValue{};
        apply_map(map, json, loader);
        value.map = std::make_shared<const MapValue>(std::move(map));
    } else {
        value.numbers = read_numbers(parameter, json);
    }
}

Json value_as_json(const ParameterValue& value, const Parameter& parameter) {
    switch (parameter.type) {
        case ParameterType::Switch: return value.numbers.x != 0;
        case ParameterType::Color: return hex_color(to_color(value.numbers));
        case ParameterType::Pair: return Json::array({value.numbers.x, value.numbers.y});
        case ParameterType::Choice: return parameter.choices[static_cast<std::size_t>(value.numbers.x)];
        case ParameterType::Curve: return curve_as_json(*value.curve, parameter);
        case ParameterType::Expression: return value.word;
        case ParameterType::Map:
            if (value.map->t3x) return value.map->t3x_name;
            return value.map->present() ? value.map->map.image->name() : "none";
        default: return value.numbers.x;
    }
}

}  // namespace pica200
