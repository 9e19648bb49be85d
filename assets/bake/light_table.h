#pragma once

#include "pica200/base/image.h"

namespace pica200 {

/// In units of N.L.
struct LightTableShape {
    double edge = 0.17;      ///< where shade ends
    double softness = 0.06;  ///< the width of each border
    u32 bands = 2;           ///< tones from shade to full light; the later borders share the lit side evenly
};

/// A 256x1 grey strip. Texel i holds how lit a surface is at N.L = i / 128 - 1.
Image light_table_strip(const LightTableShape& shape);

}  // namespace pica200
