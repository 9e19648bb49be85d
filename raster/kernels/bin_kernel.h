// Culling, and sorting the surviving triangles into the bands that they touch.
#pragma once

#include "pica200/raster/kernels.h"
#include "pica200/raster/kernels/small_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

HWY_INLINE IntMask is_facing(CullMode cull, Floats area) {
    const Ints kept_bits = words(cull == CullMode::CounterClockwise || cull == CullMode::Clockwise ? ~0U : 0x7FFFFFFF);
    const Ints flipped_bits = words(cull == CullMode::CounterClockwise ? 0x80000000 : 0);
    return for_ints(as_floats((as_ints(area) & kept_bits) ^ flipped_bits) > floats(0));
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

/// A vector of triangles, with their boxes of pixels.
struct BoxedTriangles {
    SnappedTriangles snapped;
    PixelSpans columns;
    PixelSpans rows;
    Ints low_bands;
    Ints high_bands;  ///< below the low ones, where a triangle is left out
    u32 kept;
};

class Binner {
public:
    HWY_INLINE Binner(const DrawJob& job, const Bands& bands, std::span<TriangleList> lists)
        : mesh_(job.mesh),
          bands_(bands),
          cull_(job.plan.state.raster.cull),
          has_hole_(job.plan.state.raster.scissor.mode == ScissorMode::KeepOutside),
          lists_(lists),
          lowest_(ints(kAboveAll)),
          highest_(ints(-1)),
          box_sides_(ints(0)) {}

    static constexpr u32 kMostTriangles = 16 * kLanes;

    /// Three short loops are faster than one, in which each step would wait for the one before.
    HWY_INLINE void add(u32 first, u32 count) {
        std::array<BoxedTriangles, kMostTriangles / kLanes> vectors;
        for (u32 i = 0; i < count; i += kLanes)
            vectors[i / kLanes].snapped = load_triangles<3>(mesh_, &mesh_.corners[std::size_t{3} * (first + i)]);
        for (u32 i = 0; i < count; i += kLanes) find_boxes(count_from(i) < words(count), vectors[i / kLanes]);
        for (u32 i = 0; i < count; i += kLanes) {
            if (vectors[i / kLanes].kept != 0) list(count_from(first + i), vectors[i / kLanes]);
        }
    }

    [[nodiscard]] HWY_INLINE BinSummary summary() const {
        return {{least_lane(lowest_), greatest_lane(highest_)},
                static_cast<u32>(GetLane(SumOfLanes(kInts, box_sides_)))};
    }

private:
    static constexpr i32 kAboveAll = 1 << 30;

    HWY_INLINE void find_boxes(IntMask present, BoxedTriangles& triangles) {
        const PixelSpans columns = triangles.columns = pixel_spans(triangles.snapped.x, bands_.bounds.x);
        const PixelSpans rows = triangles.rows = pixel_spans(triangles.snapped.y, bands_.bounds.y);
        const IntMask kept =
            And(And(present, is_facing(cull_, triangles.snapped.area)), (columns.length | rows.length) > ints(-1));
        const Ints low = rows.first | IfThenZeroElse(kept, ints(kAboveAll));
        const Ints high = (rows.first + rows.length) | VecFromMask(kInts, Not(kept));
        lowest_ = Min(lowest_, low);
        highest_ = Max(highest_, high);
        box_sides_ += IfThenElseZero(kept, columns.length + rows.length);
        triangles.low_bands = ShiftRightSame(low, bands_.height_log2);
        triangles.high_bands = ShiftRightSame(high, bands_.height_log2);
        triangles.kept = bits_of(kept);
    }

    HWY_INLINE void list(Ints numbers, const BoxedTriangles& triangles) {
        const auto& [snapped, columns, rows, low_bands, high_bands, kept] = triangles;
        // Neighbours in a mesh are mostly neighbours on the screen, so the band before is a good guess.
        if ((kept & ~bits_of(And(low_bands == ints(band_), high_bands == ints(band_)))) != 0) {
            const i32 last_band = greatest_lane(high_bands);
            for (band_ = least_lane(low_bands); band_ <= last_band; ++band_) {
                const IntMask outside = Or(low_bands > ints(band_), high_bands < ints(band_));
                append_triangles(numbers, ints(0), ints(0), kept & ~bits_of(outside), lists_[band_]);
            }
            band_ = last_band;
            return;
        }
        Ints covered = ints(0);
        u32 listed = kept;
        if ((kept & ~lanes_within(columns, rows, 4)) == 0 && !has_hole_) {
            const SmallEdges edges(snapped, columns, rows);
            if (HWY_LIKELY((edges.may_have_ties() & kept) == 0)) {
                const u32 near_bounds = sign_bits(room(columns, bands_.bounds.x) | room(rows, bands_.bounds.y));
                covered = edges.block<0, 0>(kept, (near_bounds & kept) != 0);
                listed &= ~bits_of(covered == ints(0));
            }
        }
        append_triangles(numbers, covered, first_fragments(columns, rows), listed, lists_[band_]);
    }

    /// Negative where the limits may have cut a box of one block.
    static HWY_INLINE Ints room(const PixelSpans& spans, PixelRange limits) {
        return (spans.first - ints(limits.first + 1)) | (ints(limits.last - 4) - spans.first);
    }

    const ShadedMesh& mesh_;
    const Bands bands_;
    const CullMode cull_;
    const bool has_hole_;  ///< of a scissor that keeps the outside
    const std::span<TriangleList> lists_;
    i32 band_ = 0;
    Ints lowest_;
    Ints highest_;
    Ints box_sides_;
};

/// `count` is small enough for each lane's sums to fit.
inline BinSummary bin_triangles(const DrawJob& job, const Bands& bands, u32 first, u32 count,
                                std::span<TriangleList> lists) {
    for (TriangleList& list : lists) list.size = 0;
    Binner binner(job, bands, lists);
    for (u32 i = 0; i < count; i += Binner::kMostTriangles)
        binner.add(first + i, std::min(count - i, Binner::kMostTriangles));
    for (TriangleList& list : lists) {
        if (list.size != 0) store(ints(0), &list.numbers[list.size]);
    }
    return binner.summary();
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
