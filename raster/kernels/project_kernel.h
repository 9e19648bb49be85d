// From shader outputs to a mesh's vertices: the viewport, snapping and outcodes.
#pragma once

#include "pica200/base/simd/rows.h"
#include "pica200/raster/mesh.h"
#include "pica200/raster/state.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// In 1/256 pixel. Differences of snapped positions are then exact as floats.
inline constexpr float kFarthestPosition = 0x1p22F;

HWY_INLINE Floats snap_to_grid(Floats normalised, float half_size, i32 start) {
    const Floats window = (normalised + floats(1)) * floats(half_size) + floats(static_cast<float>(start));
    return Floor(clamp(window * floats(256) + floats(0.5F), -kFarthestPosition, kFarthestPosition));
}

HWY_INLINE Ints find_outcodes(const RasterState& state, const FourFloats& position) {
    const auto& [x, y, z, w] = position;
    const auto bit = [](FloatMask outside, u32 plane)
                         PICA200_INLINE { return IfThenElseZero(for_ints(outside), words(1U << plane)); };
    Ints codes = bit(x > w, kRightPlane) | bit(x < Neg(w), kLeftPlane) | bit(y > w, kTopPlane) |
                 bit(y < Neg(w), kBottomPlane) | bit(z > floats(0), kFarPlane) | bit(z < Neg(w), kNearPlane);
    if (state.clip_plane_enabled) {
        const auto& [a, b, c, d] = state.clip_plane;
        codes |= bit(floats(a) * x + floats(b) * y + floats(c) * z + floats(d) * w < floats(0), kUserPlane);
    }
    const FloatMask finite = Abs(x) + Abs(y) + Abs(z) + Abs(w) < Inf(kFloats);
    const FloatMask at_eye = And(for_floats(codes == ints(0)), w == floats(0));
    return codes | bit(Or(Not(finite), at_eye), kClipPlanes);
}

/// Returns the outcodes.
HWY_INLINE Ints project(const RasterState& state, const FourFloats& position, u32 vertex, ShadedMesh& mesh) {
    const auto& [x, y, z, w] = position;
    const Viewport& viewport = state.viewport;
    store_rows({snap_to_grid(x / w, viewport.half_width, viewport.x),
                snap_to_grid(y / w, viewport.half_height, viewport.y), z / w, floats(1) / w},
               &mesh.rows[kWindowRow][vertex]);
    const hn::Rebind<u8, hn::ScalableTag<i32>> narrow;
    const Ints codes = find_outcodes(state, position);
    StoreU(DemoteTo(narrow, codes), narrow, &mesh.outcodes[vertex]);
    return codes;
}

HWY_INLINE u32 bits_of_any_lane(Ints value) {
    u32 bits = 0;
    if (AllTrue(kInts, value == ints(0))) return bits;
    for (const i32 lane : spill(value)) bits |= static_cast<u32>(lane);
    return bits;
}

/// Measured: a colour loses its sign and is limited to 1 at the vertex. Returns the lanes that were clearly negative.
HWY_INLINE u32 limit_color(FourFloats& color) {
    u32 negative = 0;
#pragma GCC unroll 4
    for (Floats& channel : color) {
        negative |= bits_of(for_ints(channel < floats(-1.0F / 256)));
        channel = at_most(Abs(channel), floats(1));
    }
    return negative;
}

/// `load_row(row, i)` gives the rows of a vector of vertices, counted from `first`.
template <class LoadRow>
HWY_INLINE VertexSummary finish_vertices(const RasterState& state, u32 first, u32 count, ShadedMesh& mesh,
                                         const LoadRow& load_row) {
    Ints outcodes = ints(0);
    u32 negative = 0;
    u32 scaled = 0;
    for (u32 row = 0; row < kShadedRows; ++row) {
        if (!mesh.stores(row)) continue;
        Row* rows = mesh.rows[row].data() + first;
        for (u32 i = 0; i < count; i += kLanes) {
            FourFloats value = load_row(row, i);
            if (row == kPositionRow)
                outcodes |= IfThenElseZero(mask_of(lanes_below(count, i)), project(state, value, first + i, mesh));
            if (row == kPositionRow) scaled |= ~bits_of(for_ints(value[3] == floats(1))) & lanes_below(count, i);
            if (row == kColorRow) negative |= limit_color(value) & lanes_below(count, i);
            store_rows(value, rows + i);
        }
    }
    return {bits_of_any_lane(outcodes), negative != 0, scaled != 0};
}

inline VertexSummary store_vertices(const RasterState& state, const VertexPlanes& planes, u32 first, u32 count,
                                    ShadedMesh& mesh) {
    return finish_vertices(state, first, count, mesh, [&](u32 row, u32 i) PICA200_INLINE {
        const auto& [x, y, z, w] = planes[row];
        return FourFloats{load(x + i), load(y + i), load(z + i), load(w + i)};
    });
}

inline VertexSummary project_vertices(const RasterState& state, u32 first, ShadedMesh& mesh) {
    return finish_vertices(state, first, mesh.vertex_count - first, mesh, [&](u32 row, u32 i) PICA200_INLINE {
        return load_rows([rows = &mesh.rows[row][first + i]](u32 lane) PICA200_INLINE { return rows + lane; });
    });
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
