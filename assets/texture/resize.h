// Images at another size.
#pragma once

#include "pica200/base/image.h"

namespace pica200 {

enum class Resampling : u8 {
    Smooth,   ///< averages areas when shrinking and interpolates when growing
    Palette,  ///< the same, but when growing, the texels around the centre of an old one have exactly its colour
    Nearest,  ///< makes no new colour
};

/// If `alpha_is_opacity`, a texel's colour counts as much as it shows.
Image resized(const Image& image, int width, int height, bool alpha_is_opacity = false,
              Resampling resampling = Resampling::Smooth);

/// Gives each clear texel the colour of the nearest ones that show. A texture unit mixes colours without regard to
/// alpha, so the black that painting programs leave in clear texels would be drawn as a fringe.
void spread_visible_colors(Image& image);

}  // namespace pica200
