// A preset's parameters. One declaration serves --set, scenes, timelines, the studio's controls and the reference.
#pragma once

#include "pica200/scene/preset/values/curve.h"
#include "pica200/scene/preset/values/map.h"

namespace pica200 {

enum class ParameterType : u8 {
    Number,
    Integer,
    Switch,
    Color,       ///< "#rrggbb" or "#rrggbbaa"
    Pair,        ///< [x, y], both within the range
    Choice,      ///< one of `choices`
    Curve,       ///< see `read_curve`; the range is that of its input
    Map,         ///< see `apply_map`
    Expression,  ///< the name of one of the material's expressions, or "auto" to follow the clip
};

constexpr std::array<std::string_view, 9> names_of(ParameterType /*tag*/) {
    return {"number", "integer", "switch", "color", "pair", "choice", "curve", "map", "expression"};
}

/// What a model can give a parameter that nothing sets. The maps are in the order of MapRole.
enum class ModelFact : u8 {
    ColorMap,
    ShadowMap,
    NormalMap,
    HighlightMap,
    LidMap,
    IrisMap,
    Color,
    AlphaMode,
    AlphaCutoff,
    DoubleSided,
    VertexColors,
    HasEyes,     ///< whether any material of the model has an iris map
    MaterialId,  ///< 1 to 127, different for each material of each model
    ModelId,     ///< one more such number for each model
    Unlit,
};

constexpr std::array<std::string_view, 15> names_of(ModelFact /*tag*/) {
    return {"color_map",     "shadow_map", "normal_map",  "highlight_map", "lid_map",
            "iris_map",      "color",      "alpha_mode",  "alpha_cutoff",  "double_sided",
            "vertex_colors", "has_eyes",   "material_id", "model_id",      "unlit"};
}

struct Parameter {
    std::string name;
    ParameterType type = ParameterType::Number;
    std::string help;
    std::string group;   ///< a heading for controls and the reference
    Json default_value;  ///< null if the model decides
    std::optional<ModelFact> from;
    double min = 0;
    double max = 1;
    std::vector<std::string> choices;
};

/// Which member counts depends on the parameter's type.
struct ParameterValue {
    glm::vec4 numbers{0.0F};  ///< as formulas see it; a choice is its position
    std::string word;         ///< of an expression
    std::shared_ptr<const Curve> curve;
    std::shared_ptr<const MapValue> map;
};

/// What the model knows about one material.
struct MaterialFacts {
    const Material& material;
    bool vertex_colors = false;
    u8 material_id = 1;
    u8 model_id = 1;
    bool model_has_eyes = false;
};

Parameter read_parameter(const Json::Member& declaration);

/// The value that the model gives a parameter which has `from`.
ParameterValue value_from_model(const Parameter& parameter, const MaterialFacts& facts);

/// Changes `value` to what the JSON says, refusing a wrong type or a number out of range.
void apply_value(ParameterValue& value, const Parameter& parameter, const Json& json, const Loader& loader);

/// The value as a user would write it. A map gives the name of its image, or "none".
Json value_as_json(const ParameterValue& value, const Parameter& parameter);

}  // namespace pica200
