// The maps of the creature material, and stand-ins for those that a model lacks.
#pragma once

#include "pica200/base/image.h"

namespace pica200 {

inline constexpr Rgba8 kFlatNormal{128, 128, 255, 255};

/// The length of an ordinary normal in a map that holds highlights, which are longer.
inline constexpr float kBodyNormalLength = 0.75F;

/// How a painter would shade a colour: darker, richer and turned towards violet. Alpha becomes 255.
Rgba8 shadow_color_of(Rgba8 lit);

/// `shadow_color_of` each texel times `tint`.
Image shadow_map_of(const Image& color, Rgba8 tint = {255, 255, 255, 255});

/// Sets each normal's length to the highlight map's grey (255 is 1), at the larger of the two sizes. Alpha, the rim
/// mask, is cleared where a normal is shorter than the body's, because the rim would flood it.
Image fold_highlight(const Image& normals, const Image& highlight);

/// A tangent-space normal map for mirrored UV islands.
Image with_green_flipped(Image normals);

}  // namespace pica200
