// What a pass binds to its texture units.
#pragma once

#include "pica200/scene/preset/pass/pass_reader.h"

namespace pica200 {

inline constexpr u32 kImageUnits = 3;

/// Buffers that every frame has. Any other name is an RGBA8 buffer of the picture's size, cleared to zero.
inline constexpr std::string_view kColorBuffer = "color";
inline constexpr std::string_view kDepthBuffer = "depth";
inline constexpr std::string_view kShadowBuffer = "shadow";

enum class Coordinates : u8 {
    Uv,
    Sphere,      ///< from the normal as the camera sees it
    Front,       ///< the model at rest, seen from the front
    Reflection,  ///< into a cube map
    Projection,  ///< cast by the key light
};

constexpr std::array<std::string_view, 5> names_of(Coordinates /*tag*/) {
    return {"uv", "sphere", "front", "reflection", "projection"};
}

struct TextureRule {
    std::optional<u32> map;  ///< a parameter; without it the unit reads `buffer`
    std::string buffer;
    Formula times = Formula::of(1);  ///< multiplies the map before it is stored
    bool shade = false;              ///< store each texel as it looks in shade
    std::optional<u32> length;       ///< a highlight map to fold into a normal map
    Coordinates coordinates = Coordinates::Uv;
    Formula scale = Formula::of(1);
    Formula offset;  ///< in pixels for a buffer
    std::optional<Filter> filter;
    std::optional<Wrap> wrap;
};

/// Unit 3.
struct ProceduralRule {
    u8 coordinate_set = 0;
    ProceduralShape shape = ProceduralShape::U;
    ProceduralFold fold = ProceduralFold::Mirror;
    Formula amplitude;
    Formula frequency;
    Formula phase;
    std::vector<Formula> colors;  ///< spread evenly from 0 to 1
};

struct TextureRules {
    std::array<std::optional<TextureRule>, kImageUnits> units;
    std::optional<ProceduralRule> procedural;
};

/// Also gives the reader's stages a name for each unit: "texture0", and the name of its map.
TextureRules read_textures(const Json& json, PassReader& reader, bool on_quad);

}  // namespace pica200
