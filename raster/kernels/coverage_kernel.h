// Turns triangles into fragments. Small ones are tested a vector of triangles at a time, one pixel after another.
#pragma once

#include "pica200/base/tiling.h"
#include "pica200/raster/kernels.h"
#include "pica200/raster/kernels/blocks_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// A small triangle's box has at most 2x2 blocks.
inline constexpr i32 kSmallSide = 8;

struct EdgeVector {
    Ints value;
    Ints along_x;
    Ints along_y;
    IntMask may_have_ties;
};

/// Edge `k`, at the centre of the first pixel of each box. The rules are those of Edge.
HWY_INLINE EdgeVector small_edge(const SnappedTriangles& triangles, IntMask clockwise, u32 k, Ints column, Ints row) {
    const auto run = [&](const std::array<Ints, 3>& at) PICA200_INLINE {
        const Ints forwards = at[(k + 1) % 3] - at[k];
        return IfThenElse(clockwise, Neg(forwards), forwards);
    };
    const Ints dx = run(triangles.x);
    const Ints dy = run(triangles.y);
    const IntMask owns_its_points = Or(dy < ints(0), And(dy == ints(0), dx > ints(0)));
    const Ints value = dx * (hn::ShiftLeft<8>(row) + ints(128) - triangles.y[k]) -
                       dy * (hn::ShiftLeft<8>(column) + ints(128) - triangles.x[k]);
    return {value + IfThenZeroElse(owns_its_points, ints(-1)), hn::ShiftLeft<8>(Neg(dy)), hn::ShiftLeft<8>(dx),
            ((dx ^ dy) | (dx & ints(4 * 256 - 1))) == ints(0)};
}

struct SmallCoverage {
    std::array<Spilled<i32>, 2> blocks;  ///< the lower pair and the upper pair, with the left one in the low half
    Spilled<i32> corners;
    u32 small = 0;  ///< the lanes that these describe
    u32 large = 0;
    bool one_block = true;
};

HWY_INLINE void find_small_coverage(const SnappedTriangles& triangles, const RasterBox& box, u32 lanes,
                                    SmallCoverage& coverage) {
    constexpr i32 kExactExtent = 1 << 14;
    const PixelSpans columns = pixel_spans(triangles.x, box.x);
    const PixelSpans rows = pixel_spans(triangles.y, box.y);
    lanes &= bits_of((columns.length | rows.length) > ints(-1));
    coverage.large = lanes;
    coverage.small = lanes & bits_of(And((columns.length | rows.length) < ints(kSmallSide),
                                         (columns.extent | rows.extent) < ints(kExactExtent)));
    if (coverage.small == 0) return;

    const IntMask clockwise = for_ints(doubled_area(triangles) < floats(0));
    EdgeVector a = small_edge(triangles, clockwise, 0, columns.first, rows.first);
    EdgeVector b = small_edge(triangles, clockwise, 1, columns.first, rows.first);
    EdgeVector c = small_edge(triangles, clockwise, 2, columns.first, rows.first);
    coverage.small &= ~bits_of(Or(Or(a.may_have_ties, b.may_have_ties), c.may_have_ties));
    coverage.large &= ~coverage.small;

    const i32 last_column = greatest_lane(IfThenElseZero(mask_of(coverage.small), columns.length));
    const i32 last_row = greatest_lane(IfThenElseZero(mask_of(coverage.small), rows.length));
    Ints lower = ints(0);
    Ints upper = ints(0);
    for (i32 y = 0; y <= last_row; ++y) {
        Ints at_a = a.value;
        Ints at_b = b.value;
        Ints at_c = c.value;
        Ints columns_left = IfThenElse(rows.length < ints(y), ints(-1), columns.length);
        Ints covered = ints(0);
        for (i32 x = 0; x <= last_column; ++x) {
            const u32 bit = 1U << (x / 4 * kBlockPixels + tiled_index(x % 4, y % 4, 8));
            covered |= AndNot(BroadcastSignBit(at_a | at_b | at_c | columns_left), words(bit));
            at_a += a.along_x;
            at_b += b.along_x;
            at_c += c.along_x;
            columns_left -= ints(1);
        }
        if (y < 4) {
            lower |= covered;
        } else {
            upper |= covered;
        }
        a.value += a.along_y;
        b.value += b.along_y;
        c.value += c.along_y;
    }
    store(lower, coverage.blocks[0].data());
    store(upper, coverage.blocks[1].data());
    store(columns.first | hn::ShiftLeft<kFragmentRowShift>(rows.first), coverage.corners.data());
    coverage.small &= ~bits_of((lower | upper) == ints(0));
    coverage.one_block = (last_column | last_row) < 4;
}

template <u32 Blocks>
HWY_INLINE void queue_small_triangles(const DrawJob& job, const SmallCoverage& coverage, u32 lanes, const i32* numbers,
                                      Workspace& work) {
    FragmentBatch& batch = work.batch;
    while (lanes != 0) {
        u32 size = batch.size;
        u32 slot = batch.slots;
        for (; lanes != 0 && size < kBatchSize; lanes &= lanes - 1, ++slot) {
            const u32 lane = lowest_bit(lanes);
            batch.triangles[slot] = static_cast<u32>(numbers[lane]);
#pragma GCC unroll 4
            for (u32 block = 0; block < Blocks; ++block) {
                const u32 covered = static_cast<u32>(coverage.blocks[block / 2][lane]) >> (block % 2 * kBlockPixels);
                const i32 corner = coverage.corners[lane] +
                                   fragment_at(static_cast<i32>(block % 2 * 4), static_cast<i32>(block / 2 * 4), slot);
                size += expand_block(kBlockOrders[0], covered, corner, &batch.fragments[size]);
            }
        }
        batch.size = size;
        batch.slots = slot;
        if (size >= kBatchSize) shade_batch(job, work);
    }
}

inline void cover_triangles(const DrawJob& job, const RasterBox& box, const TriangleList& list, Workspace& work) {
    SmallCoverage coverage{};
    const u32* all_corners = job.mesh.corners.data();
    for (u32 i = 0; i < list.size && work.totals.fragments <= job.fragment_limit; i += kLanes) {
        const i32* numbers = &list.numbers[i];
        alignas(64) std::array<u32, std::size_t{4} * kLanes> corners;
        for (std::size_t lane = 0; lane < kLanes; ++lane)
            std::memcpy(&corners[4 * lane], all_corners + 3 * static_cast<std::size_t>(numbers[lane]), 4 * sizeof(u32));
        const SnappedTriangles triangles = load_triangles<4>(job.mesh, opaque(corners.data()));
        find_small_coverage(triangles, box, lanes_below(list.size, i), coverage);
        // In submission order: each run of small triangles, then the large one that ends it.
        for (u32 small = coverage.small, large = coverage.large;; large &= large - 1) {
            const u32 run = small & (large - 1) & ~large;
            small &= ~run;
            if (coverage.one_block) {
                queue_small_triangles<1>(job, coverage, run, numbers, work);
            } else {
                queue_small_triangles<4>(job, coverage, run, numbers, work);
            }
            if (large == 0) break;
            cover_by_blocks(job, box, static_cast<u32>(numbers[lowest_bit(large)]), work);
        }
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
