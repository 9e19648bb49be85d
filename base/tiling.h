// The layout that colour buffers, depth buffers and textures share: square tiles in rows, Z-order inside each.
#pragma once

#include "pica200/base/integers.h"

namespace pica200 {

/// Moves bit k of a five-bit number to bit 2k.
[[gnu::always_inline]] constexpr u32 spread_bits(u32 value) {
    return (value & 1) | (value & 2) << 1 | (value & 4) << 2 | (value & 8) << 3 | (value & 16) << 4;
}

/// The index of column `x` in memory row `row`. The tile side is 8, or 32 in block mode.
[[gnu::always_inline]] constexpr u32 tiled_index(u32 x, u32 row, u32 width, u32 side = 8) {
    return side * side * (row / side * (width / side) + x / side) + spread_bits(x % side) + 2 * spread_bits(row % side);
}

}  // namespace pica200
