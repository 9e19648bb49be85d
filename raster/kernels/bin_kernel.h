// Culling, and sorting the surviving triangles into the bands that they touch.
#pragma once

#include "pica200/raster/kernels.h"
#include "pica200/raster/kernels/small_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

HWY_INLINE u32 facing_lanes(CullMode cull, Floats area) {
    const u32 counter_clockwise = cull == CullMode::CounterClockwise ? 0 : bits_of(for_ints(area > floats(0)));
    return counter_clockwise | (cull == CullMode::Clockwise ? 0 : bits_of(for_ints(area < floats(0))));
}

HWY_INLINE void append_triangles(Ints numbers, Ints covered, Ints corners, u32 lanes, TriangleList& list) {
    const u32 size = list.size;
    if (HWY_UNLIKELY(list.numbers.size() < size + 2 * kWidestVector)) {
        for (std::vector<i32>* values : {&list.numbers, &list.covered, &list.corners})
            grow_for_vectors(*values, size + kWidestVector);
    }
    store(compress(numbers, lanes), &list.numbers[size]);
    store(compress(covered, lanes), &list.covered[size]);
    store(compress(corners, lanes), &list.corners[size]);
    list.size = size + count_bits(lanes);
}

/// `count` is small enough for each lane's sums to fit.
inline BinSummary bin_triangles(const DrawJob& job, const Bands& given, u32 first, u32 count,
                                std::span<TriangleList> lists) {
    constexpr i32 kAboveAll = 1 << 30;
    const Bands bands = given;
    const RasterState& state = job.plan.state.raster;
    Ints lowest = ints(kAboveAll);
    Ints highest = ints(-1);

    Ints box_sides = ints(0);
    i32 band = 0;
    for (TriangleList& list : lists) list.size = 0;
    for (u32 i = 0; i < count; i += kLanes) {
        const SnappedTriangles triangles = load_triangles<3>(job.mesh, &job.mesh.corners[std::size_t{3} * (first + i)]);
        const PixelSpans columns = pixel_spans(triangles.x, bands.bounds.x);
        const PixelSpans rows = pixel_spans(triangles.y, bands.bounds.y);

        const u32 kept =
            lanes_below(count, i) & ~sign_bits(columns.length | rows.length) & facing_lanes(state.cull, triangles.area);
        if (kept == 0) continue;

        const Ints low = IfThenElse(mask_of(kept), rows.first, ints(kAboveAll));
        const Ints high = IfThenElse(mask_of(kept), rows.first + rows.length, ints(-1));
        lowest = Min(lowest, low);
        highest = Max(highest, high);

        box_sides += IfThenElseZero(mask_of(kept), columns.length + rows.length);

        const Ints numbers = Iota(kInts, static_cast<i32>(first + i));
        const Ints low_bands = ShiftRightSame(low, bands.height_log2);
        const Ints high_bands = ShiftRightSame(high, bands.height_log2);
        // Neighbours in a mesh are mostly neighbours on the screen, so the band before is a good guess.
        if ((kept & ~bits_of(And(low_bands == ints(band), high_bands == ints(band)))) != 0) {
            const i32 last_band = greatest_lane(high_bands);
            for (band = least_lane(low_bands); band <= last_band; ++band) {
                append_triangles(numbers, ints(0), ints(0),
                                 bits_of(And(low_bands<ints(band + 1), high_bands> ints(band - 1))), lists[band]);
            }
            band = last_band;
            continue;
        }
        Ints covered = ints(0);
        u32 listed = kept;
        if ((kept & ~lanes_within(columns, rows, 4)) == 0 && state.scissor.mode != ScissorMode::KeepOutside) {
            const SmallEdges edges(triangles, columns, rows);
            if (HWY_LIKELY((edges.may_have_ties() & kept) == 0)) {
                const auto room = [](const PixelSpans& spans, PixelRange limits) PICA200_INLINE {
                    return (spans.first - ints(limits.first + 1)) | (ints(limits.last - 4) - spans.first);
                };
                covered = edges.block<0, 0>(
                    kept, (sign_bits(room(columns, bands.bounds.x) | room(rows, bands.bounds.y)) & kept) != 0);
                listed &= ~bits_of(covered == ints(0));
            }
        }
        append_triangles(numbers, covered, first_fragments(columns, rows), listed, lists[band]);
    }
    for (TriangleList& list : lists) {
        if (list.size != 0) store(ints(0), &list.numbers[list.size]);
    }
    return {{least_lane(lowest), greatest_lane(highest)}, static_cast<u32>(GetLane(SumOfLanes(kInts, box_sides)))};
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
