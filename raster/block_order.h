#pragma once

#include "pica200/raster/workspace.h"

namespace pica200 {

/// A block is 4x4 pixels, which lie side by side in a buffer.
inline constexpr u32 kBlockPixels = 16;
inline constexpr u32 kHalfBlock = kBlockPixels / 2;
inline constexpr u32 kWholeBlock = 0xFFFF;

/// The pixels of a block in the order that they have in memory.
struct alignas(64) BlockOrder {
    using Values = std::array<i32, kBlockPixels>;

    Values x{};
    Values y{};
    Values fragments{};
    Values last_corner{};  ///< all ones at pixel (3, 3)
    /// For each pattern of covered pixels in the first half, their fragments side by side.
    std::array<std::array<i32, kHalfBlock>, 1U << kHalfBlock> covered_fragments{};
    std::array<i32, 4> groups{};         ///< the first pixel of each 2x2 group, as a fragment
    std::array<u32, 5> columns_below{};  ///< the pixels with x below the index
    std::array<u32, 5> rows_below{};

    explicit constexpr BlockOrder(bool top_row_first) {
        for (u32 pixel = 0; pixel < kBlockPixels; ++pixel) {
            const auto row = static_cast<i32>((pixel >> 1 & 1) | (pixel >> 2 & 2));
            x[pixel] = static_cast<i32>((pixel & 1) | (pixel >> 1 & 2));
            y[pixel] = top_row_first ? 3 - row : row;
            fragments[pixel] = fragment_at(x[pixel], y[pixel]);
            groups[pixel / 4] = fragment_at(x[pixel] & 2, y[pixel] & 2);
            last_corner[pixel] = x[pixel] == 3 && y[pixel] == 3 ? -1 : 0;
            for (i32 limit = 0; limit <= 4; ++limit) {
                columns_below[limit] |= (x[pixel] < limit ? 1U : 0) << pixel;
                rows_below[limit] |= (y[pixel] < limit ? 1U : 0) << pixel;
            }
        }
        for (u32 pattern = 0; pattern < covered_fragments.size(); ++pattern) {
            for (u32 pixel = 0, count = 0; pixel < kHalfBlock; ++pixel) {
                if (bit_field(pattern, pixel, 1) != 0) covered_fragments[pattern][count++] = fragments[pixel];
            }
        }
    }
};

inline constexpr std::array kBlockOrders{BlockOrder(false), BlockOrder(true)};

}  // namespace pica200
