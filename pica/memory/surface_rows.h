// Rows of a surface in any format and tiling, as words of the form 0xRRGGBBAA.
#pragma once

#include "pica200/pica/memory/memory.h"
#include "pica200/pica/trace/trace.h"

namespace pica200 {

/// The bytes that the first `columns` pixels of every row lie in. They may be more than the width.
AddressRange surface_range(const Surface& surface, u32 columns);

/// `bytes` is where the surface starts. Both handle `colors.size()` pixels.
void read_row(const Surface& surface, const u8* bytes, u32 row, std::span<u32> colors);
void write_row(const Surface& surface, u8* bytes, u32 row, std::span<const u32> colors);

}  // namespace pica200
