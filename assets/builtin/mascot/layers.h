// Maps that come from the same painting are painted together, as sheets one above another in a single image.
#pragma once

#include <algorithm>

#include "pica200/assets/builtin/mascot/anatomy.h"

namespace pica200::mascot {

/// What each map that is cut from a painting holds of it.
inline constexpr std::size_t kLayerBytes = sizeof(Rgba8) * kSheetSide * kSheetSide;

inline Image layer_of(const SharedImage& layers, std::size_t index) {
    layers->keep();  // for the maps that are still to be cut
    const std::shared_ptr<const Image> all = layers->shared_pixels();
    Image image(kSheetSide, kSheetSide);
    std::copy_n(&all->pixels[index * image.pixels.size()], image.pixels.size(), image.pixels.begin());
    return image;
}

}  // namespace pica200::mascot
