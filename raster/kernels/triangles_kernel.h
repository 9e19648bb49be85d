// A vector of triangles on the grid of 1/256 pixel.
#pragma once

#include "pica200/base/simd/rows.h"
#include "pica200/raster/workspace.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

struct SnappedTriangles {
    std::array<Ints, 3> x;
    std::array<Ints, 3> y;
    Floats area;  ///< doubled
};

/// From three window rows; positive for counter-clockwise.
HWY_INLINE Floats doubled_area(const FourFloats& a, const FourFloats& b, const FourFloats& c) {
    const Floats x1 = b[0] - a[0];
    const Floats y1 = b[1] - a[1];
    const Floats x2 = c[0] - a[0];
    const Floats y2 = c[1] - a[1];
    const Floats estimate = x1 * y2 - y1 * x2;
    if (AllTrue(kFloats, Abs(x1 * y2) + Abs(y1 * x2) < floats(0x1p24F))) return estimate;  // then it is exact
    // Where the terms cancel, their difference modulo 2^32 is the exact value.
    return IfThenElse(Abs(estimate) < floats(0x1p30F), to_floats(to_ints(x1) * to_ints(y2) - to_ints(y1) * to_ints(x2)),
                      estimate);
}

/// The rows of corner `k` of a vector of triangles. `corners` has `Stride` words for each.
template <u32 Stride>
HWY_INLINE FourFloats load_corner(const std::vector<Row>& rows, const u32* corners, u32 k) {
    return load_rows([=, bytes = reinterpret_cast<const u8*>(rows.data())](u32 lane)
                         PICA200_INLINE { return bytes + corners[Stride * lane + k]; });
}

/// Copies the corners of some triangles to four words each, from where compilers load them without spilling.
template <class Number>
HWY_INLINE void stage_corners(const ShadedMesh& mesh, const Number* triangles, u32 count, std::array<u32, 4>* staged) {
    const u32* corners = mesh.corners.data();
#pragma GCC unroll 4
    for (u32 i = 0; i < count; ++i)
        std::memcpy(&staged[i], corners + 3 * static_cast<std::size_t>(triangles[i]), sizeof *staged);
}

template <u32 Stride>
HWY_INLINE SnappedTriangles load_triangles(const ShadedMesh& mesh, const u32* corners) {
    const auto corner = [&](u32 k) PICA200_INLINE { return load_corner<Stride>(mesh.rows[kWindowRow], corners, k); };
    const FourFloats a = corner(0);
    const FourFloats b = corner(1);
    const FourFloats c = corner(2);
    return {{to_ints(a[0]), to_ints(b[0]), to_ints(c[0])},
            {to_ints(a[1]), to_ints(b[1]), to_ints(c[1])},
            doubled_area(a, b, c)};
}

/// The pixel centres between the extremes of one coordinate.
struct PixelSpans {
    Ints first;
    Ints length;  ///< less one, so negative if there is none
    Ints extent;  ///< of the whole triangle, on the grid
};

HWY_INLINE PixelSpans pixel_spans(const std::array<Ints, 3>& positions, PixelRange limits) {
    const Ints low = Min(Min(positions[0], positions[1]), positions[2]);
    const Ints high = Max(Max(positions[0], positions[1]), positions[2]);
    const Ints first = Max(hn::ShiftRight<8>(low + ints(127)), ints(limits.first));
    return {first, Min(hn::ShiftRight<8>(high - ints(128)), ints(limits.last)) - first, high - low};
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
