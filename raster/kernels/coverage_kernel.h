// Turns a band's triangles into fragments, in the order of submission.
#pragma once

#include "pica200/raster/kernels.h"
#include "pica200/raster/kernels/blocks_kernel.h"
#include "pica200/raster/kernels/small_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// Of triangles whose boxes have at most 2x2 blocks.
struct SmallCoverage {
    std::array<Spilled<i32>, 2> blocks;  ///< the lower pair and the upper pair, with the left one in the low half
    Spilled<i32> corners;
    u32 small = 0;  ///< the lanes that these describe
    u32 large = 0;
    bool one_block = true;
};

HWY_INLINE void find_small_coverage(const SnappedTriangles& triangles, const RasterBox& box, u32 lanes,
                                    SmallCoverage& coverage) {
    const PixelSpans columns = pixel_spans(triangles.x, box.x);
    const PixelSpans rows = pixel_spans(triangles.y, box.y);
    coverage.large = lanes & ~sign_bits(columns.length | rows.length);
    coverage.small = coverage.large & lanes_within(columns, rows, 8);
    if (coverage.small == 0) return;

    const SmallEdges edges(triangles, columns, rows);
    const u32 small = coverage.small & ~edges.may_have_ties();
    const u32 wide = small & bits_of(columns.length > ints(3));
    const u32 tall = small & bits_of(rows.length > ints(3));
    Ints lower = edges.block<0, 0>(small);
    Ints upper = tall != 0 ? edges.block<0, 4>(tall) : ints(0);
    if (wide != 0) lower |= hn::ShiftLeft<kBlockPixels>(edges.block<4, 0>(wide));
    if ((wide & tall) != 0) upper |= hn::ShiftLeft<kBlockPixels>(edges.block<4, 4>(wide & tall));
    store(lower, coverage.blocks[0].data());
    store(upper, coverage.blocks[1].data());
    store(first_fragments(columns, rows), coverage.corners.data());
    coverage.large &= ~small;
    coverage.small = small & ~bits_of((lower | upper) == ints(0));
    coverage.one_block = (wide | tall) == 0;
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
                size += expand_block(kBlockOrders[0], covered, ints(corner), &batch.fragments[size]);
            }
        }
        batch.size = size;
        batch.slots = slot;
        if (size >= kBatchSize) shade_batch(job, work);
    }
}

/// The smallest triangles seldom reach the upper half of their block.
HWY_INLINE u32 expand_sparse_block(u32 covered, Ints corner, i32* to) {
    if (kLanes < kBlockPixels && HWY_LIKELY(covered <= 0xFF))
        return expand_block<kHalfBlock>(kBlockOrders[0], covered, corner, to);
    return expand_block(kBlockOrders[0], covered, corner, to);
}

/// Queues the triangles from `first` on whose coverage binning has found, and returns where they end.
HWY_INLINE u32 queue_binned_coverage(const DrawJob& job, const TriangleList& list, std::size_t first, Workspace& work) {
    FragmentBatch& batch = work.batch;
    const i32* numbers = list.numbers.data();
    const i32* covered = list.covered.data();
    const i32* corners = list.corners.data();
    const u32 end = list.size;
    while (first < end && covered[first] != 0) {
        std::size_t size = batch.size;
        u32 slot = batch.slots;
        Ints slot_bits = ints(fragment_at(0, 0, slot));
        for (; first < end && covered[first] != 0 && size < kBatchSize; ++first, ++slot) {
            batch.triangles[slot] = static_cast<u32>(numbers[first]);
            size += expand_sparse_block(static_cast<u32>(covered[first]), ints(corners[first]) + slot_bits,
                                        &batch.fragments[size]);
            slot_bits += ints(fragment_at(0, 0, 1));
        }
        batch.size = static_cast<u32>(size);
        batch.slots = slot;
        if (size >= kBatchSize) shade_batch(job, work);
    }
    return static_cast<u32>(first);
}

inline void cover_triangles(const DrawJob& job, const RasterBox& box, const TriangleList& list, Workspace& work) {
    SmallCoverage coverage{};

    for (u32 i = 0; i < list.size && work.totals.fragments <= job.fragment_limit; i += kLanes) {
        i = queue_binned_coverage(job, list, i, work);
        if (i == list.size) return;
        const i32* numbers = &list.numbers[i];
        alignas(64) std::array<std::array<u32, 4>, kLanes> corners;
        stage_corners(job.mesh, numbers, kLanes, corners.data());
        const SnappedTriangles triangles =
            load_triangles<4>(job.mesh, opaque(reinterpret_cast<const u32*>(corners.data())));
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
            cover_by_blocks<false>(job, box, static_cast<u32>(numbers[lowest_bit(large)]), work);
        }
    }
}

inline bool covers_a_pixel(const DrawJob& job, const RasterBox& box, const TriangleList& list, Workspace& work) {
    for (u32 i = 0; i < list.size; ++i) {
        if (list.covered[i] != 0 || cover_by_blocks<true>(job, box, static_cast<u32>(list.numbers[i]), work))
            return true;
    }
    return false;
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
