// The maps of the creature material, and stand-ins for those that a model lacks.
#pragma once

#include <glm/vec3.hpp>

#include "pica200/base/image.h"

namespace pica200 {

inline constexpr Rgba8 kFlatNormal{128, 128, 255, 255};

/// The length of an ordinary normal in a map that holds highlights, which are longer.
inline constexpr float kBodyNormalLength = 0.75F;

/// The grey of a mask or a highlight map.
constexpr u32 luma(Rgba8 color) { return (54U * color.r + 183U * color.g + 19U * color.b + 128) >> 8; }

/// The share of full light that a displayed value from 0 to 1 gives.
double srgb_to_light(double shown);

/// A direction as a normal map's texel, and back.
Rgba8 encode_normal(glm::vec3 normal, u8 alpha = 255);
glm::vec3 decode_normal(Rgba8 texel);

/// How a painter would shade a colour: darker, richer and turned towards violet. Alpha becomes 255.
Rgba8 shadow_color_of(Rgba8 lit);

/// `shadow_color_of` each texel times `tint`.
Image shadow_map_of(const Image& color, Rgba8 tint = {255, 255, 255, 255});

/// Sets each normal's length to the highlight map's grey (255 is 1), at the larger of the two sizes. Alpha, the rim
/// mask, is cleared where a normal is shorter than the body's, because the rim would flood it.
Image fold_highlight(const Image& normals, const Image& highlight);

/// A tangent-space normal map from a grey height map. From black to white is `depth` texels.
Image normals_from_heights(const Image& heights, float depth);

/// A tangent-space normal map for mirrored UV islands.
Image with_green_flipped(Image normals);

}  // namespace pica200
