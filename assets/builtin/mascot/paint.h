// The mascot's colours, and the soft-edged shapes that it is painted with.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "pica200/assets/model.h"

namespace pica200::mascot {

/// How one spot looks in each of the four maps. Colours run from 0 to 255.
struct Paint {
    glm::vec3 lit{};
    glm::vec3 shade{};
    float gloss = 0;           ///< the specular mask
    float brightness = 0.75F;  ///< the highlight map
    float height = 0.5F;       ///< relief, for the normal map

    /// Lays `other` on top, where `cover` is 1.
    Paint& add(const Paint& other, float cover) {
        if (cover <= 0) return *this;
        lit += (other.lit - lit) * cover;
        shade += (other.shade - shade) * cover;
        gloss += (other.gloss - gloss) * cover;
        brightness += (other.brightness - brightness) * cover;
        return *this;
    }

    /// Painted shadow is the same in both colour maps, so light cannot darken it again.
    Paint& shadow(float cover) {
        lit += (shade - lit) * cover;
        return *this;
    }
};

struct Palette {
    Paint coat;
    Paint marking;
    Paint cream;
    Paint accent;
    Paint blush;
    Paint gold;
    Paint iris;
};

inline constexpr Paint kInk{{52, 34, 58}, {44, 28, 54}};
inline constexpr Paint kWhite{{255, 255, 255}, {232, 232, 248}, 0, 1};

inline Rgba8 texel_of(glm::vec3 color, float alpha = 1) {
    const glm::vec4 bytes = glm::clamp(glm::vec4(color, alpha * 255) + 0.5F, 0.0F, 255.0F);
    return {static_cast<u8>(bytes.r), static_cast<u8>(bytes.g), static_cast<u8>(bytes.b), static_cast<u8>(bytes.a)};
}

/// 1 where a distance is negative and 0 where it is positive, over a border this wide.
inline float inside(float distance, float border) { return glm::clamp(0.5F - distance / border, 0.0F, 1.0F); }

/// About the distance to the edge of an ellipse, negative inside.
inline float oval(glm::vec2 point, glm::vec2 centre, glm::vec2 radii) {
    return (glm::length((point - centre) / radii) - 1) * glm::min(radii.x, radii.y);
}

/// 1 at 0, falling smoothly to 0 at -1 and 1.
inline float hump(float x) { return glm::abs(x) < 1 ? (1 - x * x) * (1 - x * x) : 0; }

/// From -1 to 1 in each cell of a row of unit cells.
inline float within_cell(float x) { return 2 * glm::fract(x) - 1; }

}  // namespace pica200::mascot
