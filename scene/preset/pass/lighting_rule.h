// How a pass sets up fragment lighting from the scene's lights and its own.
#pragma once

#include "pica200/assets/bake/normals.h"
#include "pica200/scene/preset/pass/texture_rule.h"

namespace pica200 {

enum class LightSource : u8 {
    Key,     ///< the scene's first light
    Others,  ///< each of its other lights
    All,     ///< the others, then the key
    Own,     ///< a light of the preset's, if the scene leaves room for it
};

constexpr std::array<std::string_view, 4> names_of(LightSource /*tag*/) { return {"key", "others", "all", "own"}; }

struct LightRule {
    LightSource source = LightSource::Own;
    Formula direction;  ///< yaw and pitch from the camera, in degrees
    Formula ambient;
    Formula diffuse;
    Formula specular0;
    Formula specular1;
    bool two_sided = false;
    bool geometric_factor = false;
};

struct TableRule {
    TableInput input = TableInput::NH;
    bool signed_input = false;
    bool flipped = false;
    TableScale scale = TableScale::One;
    std::optional<u32> parameter;  ///< a curve parameter, used instead of `curve`
    CurveFormula curve;
};

struct BumpRule {
    u8 unit = 0;
    NormalSpace space = NormalSpace::Tangent;
    bool renormalize = false;
    Formula length;  ///< of an ordinary normal in the map; tables of N.H and N.V are built for it
};

struct LightingRule {
    Formula ambient;
    std::vector<LightRule> lights;
    std::array<std::optional<TableRule>, kLightTableKinds> tables;
    std::optional<BumpRule> bump;
    bool clamp_highlights = false;
};

/// Also gives the reader's stages the names "primary" and "secondary".
LightingRule read_lighting(const Json& json, PassReader& reader);

}  // namespace pica200
