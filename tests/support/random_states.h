// Traces that reach every unit with settings that no program would choose.
#pragma once

#include "pica200/pica/gpu.h"

namespace pica200::test {

/// A few draws of random triangles, shader arithmetic, textures, tables and registers. It runs without an error.
Trace random_trace(u32 seed);

/// Its colour and depth buffers.
Bytes buffers_of_random_trace(const Gpu& gpu);

}  // namespace pica200::test
