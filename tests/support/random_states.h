// Seeded traces that reach every unit. They run without an error.
#pragma once

#include "pica200/pica/gpu.h"

namespace pica200::test {

inline constexpr u32 kRandomSide = 96;
inline constexpr u32 kRandomBufferBytes = 4 * kRandomSide * kRandomSide;

constexpr u32 random_buffer(u32 number) { return kVramStart + number * kRandomBufferBytes; }

/// A target in main memory. It ends at a multiple of 2 MiB, so a texture that starts inside it makes the host move the
/// memory.
inline constexpr u32 kRandomMainBuffer = kMainMemoryStart + (6 << 20) - kRandomBufferBytes;

/// A few draws of random triangles, shader arithmetic, textures, tables and registers that no program would choose.
Trace wild_trace(u32 seed);

/// One command list with dozens of sprites, meshes and screen passes, in the states that games use.
Trace game_trace(u32 seed);

/// Each of the two kinds in turn.
inline Trace random_trace(u32 seed) { return seed % 2 == 0 ? wild_trace(seed / 2) : game_trace(seed / 2); }

/// Buffers 0 to 4, which end up with all that these traces draw.
Bytes buffers_of_random_trace(const Gpu& gpu);

/// Every counter and diagnostic, as text to compare.
std::string tally_of(const Gpu& gpu);

}  // namespace pica200::test
