// From a shader's output registers, through its mask and the output map, to the rows of a vertex.
#pragma once

#include "pica200/pica/registers/geometry_state.h"
#include "pica200/raster/mesh.h"

namespace pica200 {

/// The enabled o registers in ascending order.
struct OutputSlots {
    std::array<u8, 16> registers{};
    u32 count = 0;
    u64 planes = 0;  ///< a bit for each of their components

    explicit OutputSlots(u32 output_mask);
};

struct OutputRouting {
    static constexpr u8 kUnmapped = 0xFF;  ///< reads as 1

    std::array<std::array<u8, 4>, kShadedRows> planes{};  ///< for each component of each row, counted from o0.x
    u64 mapped_planes = 0;
    u32 mapped_rows = 0;
    u32 semantics = 0;  ///< a bit for each that the map names

    OutputRouting(const OutputMap& map, const OutputSlots& slots);

    /// A bit for each output plane that feeds one of these rows.
    [[nodiscard]] u64 planes_of_rows(u32 rows) const;
};

}  // namespace pica200
