// The instruction sets that kernels are compiled for, and the choice among them at run time.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "pica200/base/integers.h"

namespace pica200 {

enum class Isa : u8 { Avx512, Avx2, Sse4, Neon, Portable };

constexpr std::array<std::string_view, 5> names_of(Isa /*tag*/) {
    return {"avx512", "avx2", "sse4", "neon", "portable"};
}

/// Those that this build and this processor share, fastest first.
std::vector<Isa> runnable_isas();

/// A runnable instruction set by its name, or the fastest for "best".
Isa isa_named(std::string_view name);

/// A table of kernels. Each source that cmake/kernels.cmake generates defines one.
template <class Kernels, Isa Target>
Kernels compiled_kernels();

template <class Kernels>
Kernels kernels_for([[maybe_unused]] Isa isa) {
#if defined(__x86_64__)
    if (isa == Isa::Avx512) return compiled_kernels<Kernels, Isa::Avx512>();
    if (isa == Isa::Avx2) return compiled_kernels<Kernels, Isa::Avx2>();
    return compiled_kernels<Kernels, Isa::Sse4>();
#elif defined(__aarch64__)
    return compiled_kernels<Kernels, Isa::Neon>();
#else
    return compiled_kernels<Kernels, Isa::Portable>();
#endif
}

}  // namespace pica200
