// Culling, and sorting the surviving triangles into the bands that they touch.
#pragma once

#include "pica200/raster/kernels.h"
#include "pica200/raster/kernels/triangles_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

HWY_INLINE u32 facing_lanes(CullMode cull, Floats area) {
    const u32 counter_clockwise = cull == CullMode::CounterClockwise ? 0 : bits_of(for_ints(area > floats(0)));
    return counter_clockwise | (cull == CullMode::Clockwise ? 0 : bits_of(for_ints(area < floats(0))));
}

HWY_INLINE void append_triangles(Ints numbers, u32 lanes, TriangleList& list) {
    grow_for_vectors(list.numbers, list.size + kWidestVector);
    store(compress(numbers, lanes), &list.numbers[list.size]);
    list.size += count_bits(lanes);
}

/// `count` is small enough for each lane's sums to fit.
inline BinSummary bin_triangles(const DrawJob& job, const Bands& bands, u32 first, u32 count,
                                std::span<TriangleList> lists) {
    constexpr i32 kAboveAll = 1 << 30;
    BinSummary summary;
    Ints box_pixels = ints(0);
    Ints box_sides = ints(0);
    for (TriangleList& list : lists) list.size = 0;
    for (u32 i = 0; i < count; i += kLanes) {
        const SnappedTriangles triangles = load_triangles<3>(job.mesh, &job.mesh.corners[std::size_t{3} * (first + i)]);
        const PixelSpans columns = pixel_spans(triangles.x, bands.bounds.x);
        const PixelSpans rows = pixel_spans(triangles.y, bands.bounds.y);
        const u32 kept = lanes_below(count, i) & bits_of((columns.length | rows.length) > ints(-1)) &
                         facing_lanes(job.plan.state.raster.cull, doubled_area(triangles));
        if (kept == 0) continue;

        const Ints low = IfThenElse(mask_of(kept), rows.first, ints(kAboveAll));
        const Ints high = IfThenElse(mask_of(kept), rows.first + rows.length, ints(-1));
        const PixelRange touched{least_lane(low), greatest_lane(high)};
        for (i32 band = touched.first >> bands.height_log2; band <= touched.last >> bands.height_log2; ++band) {
            const IntMask inside =
                And(low<ints((band + 1) << bands.height_log2), high> ints((band << bands.height_log2) - 1));
            append_triangles(Iota(kInts, static_cast<i32>(first + i)), bits_of(inside), lists[band]);
        }
        summary.rows = {std::min(summary.rows.first, touched.first), std::max(summary.rows.last, touched.last)};
        box_pixels += IfThenElseZero(mask_of(kept), (columns.length + ints(1)) * (rows.length + ints(1)));
        box_sides += IfThenElseZero(mask_of(kept), columns.length + rows.length);
    }
    for (TriangleList& list : lists) {
        if (list.size != 0) store(ints(0), &list.numbers[list.size]);
    }
    for (const i32 sum : spill(box_pixels)) summary.box_pixels += static_cast<u32>(sum);
    summary.box_sides = static_cast<u32>(GetLane(SumOfLanes(kInts, box_sides)));
    return summary;
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
