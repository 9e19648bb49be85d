// Opening a batch for shading, and taking out the fragments that have failed a test.
#pragma once

#include <algorithm>

#include "pica200/raster/kernels/fragments_kernel.h"
#include "pica200/raster/kernels/setup_kernel.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// Pads the batch's last vector and sets up its triangles.
HWY_INLINE Fragments open_batch(const DrawJob& job, Workspace& work) {
    constexpr u32 kLargeTriangle = 3 * kLanes;  // in fragments
    FragmentBatch& batch = work.batch;
    pad_fragments(batch.fragments.data(), batch.size);
    set_up_geometry(job, batch, work.tables);
    Fragments fragments{batch.fragments.data(), batch.size, 0, static_cast<u16>(batch.whole_blocks)};
    if (batch.slots > 1 && batch.size < kLargeTriangle * batch.slots) return fragments;
    for (u32 i = 0, slot = 0; slot + 1 < batch.slots; i += kLanes) {
        const u32 ends = run_ends(fragments.words + i, kSameTriangle);
        store(compress(count_from(i + 1), ends), &batch.triangle_ends[slot]);
        slot += count_bits(ends);
    }
    fragments.large_triangles = static_cast<u16>(batch.slots);
    return fragments;
}

HWY_INLINE void set_all_alive(u32 count, PixelPlaces& places) {
    // A fixed size makes this a few stores.
    std::fill_n(places.alive.begin(), kPlaneLength / kLanes, kAllLanes);
    places.alive[count / kLanes] = (1U << count % kLanes) - 1;
}

/// Whether so many fragments have failed a test that closing the gaps takes less time than carrying them along.
constexpr bool are_few(u32 passed, u32 count) { return passed < count - count / 5; }

/// Moves the values of the living fragments to the front of a plane, which may be their own.
template <class T>
void close_gaps(const PixelPlaces& places, u32 count, const T* from, BatchPlane<T>& to) {
    for (u32 i = 0, size = 0; i < count; i += kLanes) {
        store(compress(as_ints(load(from + i)), places.alive[i / kLanes]), reinterpret_cast<i32*>(&to[size]));
        size += count_bits(places.alive[i / kLanes]);
    }
}

/// Numbers the slots anew, without those whose fragments are all gone.
inline void drop_empty_slots(FragmentBatch& batch) {
    pad_fragments(batch.fragments.data(), batch.size);
    const Fragments fragments{batch.fragments.data(), batch.size};
    IntPlane kept;
    const u32 last_slot = slot_of(batch.fragments[batch.size - 1]);
    u32 slots = 0;
    for (u32 i = 0; i < fragments.count; i += kLanes) {
        const Ints before = load(fragments.words + i);
        const u32 ends = run_ends(fragments.words + i, kSameTriangle);
        store(compress(slots_of(before), ends), &kept[slots]);
        store(AndNot(ints(kSameTriangle), before) | hn::ShiftLeft<kFragmentSlotShift>(words(slots) + run_numbers(ends)),
              &batch.fragments[i]);
        slots += count_bits(ends);
    }
    kept[slots++] = static_cast<i32>(last_slot);
    for (u32 slot = 0; slot < slots; ++slot) batch.triangles[slot] = batch.triangles[kept[slot]];
    batch.slots = slots;
}

/// Opens the batch again, with its `passed` living fragments alone.
HWY_INLINE Fragments drop_dead_fragments(const DrawJob& job, u32 passed, Workspace& work) {
    FragmentBatch& batch = work.batch;
    close_gaps(work.places, batch.size, batch.fragments.data(), batch.fragments);
    batch.size = passed;
    batch.whole_blocks = 0;
    if (batch.slots > 1) drop_empty_slots(batch);
    return open_batch(job, work);
}

/// The same once colours and depths are known, so that the triangles no longer matter.
HWY_INLINE Fragments drop_dead_colors(const Fragments fragments, u32 passed, Workspace& work) {
    close_gaps(work.places, fragments.count, fragments.words, work.batch.fragments);
    close_gaps(work.places, fragments.count, work.color.data(), work.color);
    close_gaps(work.places, fragments.count, work.depth.data(), work.depth);
    pad_fragments(work.batch.fragments.data(), passed);
    return fragments.others(work.batch.fragments.data(), passed);
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
