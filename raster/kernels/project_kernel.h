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
    const FloatMask finite = Abs(x) + Abs(y) + Abs(z) + Abs(w) < Inf(kFloats);
    const FloatMask well_inside = And(at_least(at_least(Abs(x), Abs(y)), Abs(z)) < w, z <= floats(0));
    if (!state.clip_plane_enabled && AllTrue(kFloats, And(finite, well_inside))) return ints(0);

    const auto bit = [](FloatMask outside, u32 plane)
                         PICA200_INLINE { return IfThenElseZero(for_ints(outside), words(1U << plane)); };
    Ints codes = bit(x > w, kRightPlane) | bit(x < Neg(w), kLeftPlane) | bit(y > w, kTopPlane) |
                 bit(y < Neg(w), kBottomPlane) | bit(z > floats(0), kFarPlane) | bit(z < Neg(w), kNearPlane);
    if (state.clip_plane_enabled) {
        const auto& [a, b, c, d] = state.clip_plane;
        codes |= bit(floats(a) * x + floats(b) * y + floats(c) * z + floats(d) * w < floats(0), kUserPlane);
    }
    const FloatMask at_eye = And(for_floats(codes == ints(0)), w == floats(0));
    return codes | bit(Or(Not(finite), at_eye), kClipPlanes);
}

HWY_INLINE u32 bits_of_any_lane(Ints value) {
    u32 bits = 0;
    if (AllTrue(kInts, value == ints(0))) return bits;
    for (const i32 lane : spill(value)) bits |= static_cast<u32>(lane);
    return bits;
}

/// Stores the positions, their window rows and their outcodes. `load_at(i)` gives a vector of them.
template <class LoadAt>
HWY_INLINE void finish_positions(const RasterState state, u32 first, u32 count, ShadedMesh& mesh,
                                 VertexSummary& summary, const LoadAt& load_at) {
    const hn::Rebind<u8, hn::ScalableTag<i32>> narrow;
    const Viewport& viewport = state.viewport;
    Row* positions = mesh.rows[kPositionRow].data() + first;
    Row* windows = mesh.rows[kWindowRow].data() + first;
    u8* outcodes = mesh.outcodes.data() + first;
    Ints all_codes = ints(0);
    Ints scaled = ints(0);
    for (std::size_t i = 0; i < count; i += kLanes) {
        const FourFloats position = load_at(i);
        const auto& [x, y, z, w] = position;
        store_rows(position, positions + i);
        store_rows({snap_to_grid(x / w, viewport.half_width, viewport.x),
                    snap_to_grid(y / w, viewport.half_height, viewport.y), z / w, floats(1) / w},
                   windows + i);
        const Ints codes = find_outcodes(state, position);
        StoreU(DemoteTo(narrow, codes), narrow, outcodes + i);
        const IntMask present = count_from(i) < words(count);
        all_codes |= IfThenElseZero(present, codes);
        scaled |= IfThenElseZero(present, as_ints(w) ^ as_ints(floats(1)));
    }
    summary.outcodes = bits_of_any_lane(all_codes);
    summary.has_perspective = !AllTrue(kInts, scaled == ints(0));
}

/// Measured: a colour loses its sign and is limited to 1 at the vertex. Returns whether any was clearly negative.
template <class LoadAt>
HWY_INLINE bool finish_colors(Row* colors, u32 count, const LoadAt& load_at) {
    Floats least = floats(0);
    for (std::size_t i = 0; i < count; i += kLanes) {
        FourFloats color = load_at(i);
        Floats least_channel = floats(0);
#pragma GCC unroll 4
        for (Floats& channel : color) {
            least_channel = at_most(channel, least_channel);
            channel = at_most(Abs(channel), floats(1));
        }
        least = at_most(IfThenElseZero(for_floats(count_from(i) < words(count)), least_channel), least);
        store_rows(color, colors + i);
    }
    return !AllFalse(kFloats, least < floats(-1.0F / 256));
}

/// `rows_of(row)` gives a function that loads that row of a vector of vertices, counted from `first`.
template <class RowsOf>
HWY_INLINE VertexSummary finish_vertices(const RasterState& state, u32 first, u32 count, ShadedMesh& mesh,
                                         const RowsOf& rows_of) {
    VertexSummary summary;
    finish_positions(state, first, count, mesh, summary, rows_of(kPositionRow));
    if (mesh.stores(kColorRow))
        summary.negative_color = finish_colors(mesh.rows[kColorRow].data() + first, count, rows_of(kColorRow));
    for (u32 row = kColorRow + 1; row < kAttributeRows; ++row) {
        if (!mesh.stores(row)) continue;
        Row* rows = mesh.rows[row].data() + first;
        const auto load_at = rows_of(row);
        for (std::size_t i = 0; i < count; i += kLanes) store_rows(load_at(i), rows + i);
    }
    return summary;
}

inline VertexSummary store_vertices(const RasterState& state, const VertexPlanes& planes, u32 first, u32 count,
                                    ShadedMesh& mesh) {
    return finish_vertices(state, first, count, mesh, [&](u32 row) PICA200_INLINE {
        return [axes = planes[row]](std::size_t i) PICA200_INLINE {
            return FourFloats{load(axes[0] + i), load(axes[1] + i), load(axes[2] + i), load(axes[3] + i)};
        };
    });
}

inline VertexSummary project_vertices(const RasterState& state, u32 first, ShadedMesh& mesh) {
    return finish_vertices(state, first, mesh.vertex_count - first, mesh, [&](u32 row) PICA200_INLINE {
        return [rows = mesh.rows[row].data() + first](std::size_t i)
                   PICA200_INLINE { return load_rows([=](u32 lane) PICA200_INLINE { return rows + i + lane; }); };
    });
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
