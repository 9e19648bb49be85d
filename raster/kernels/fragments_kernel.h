// Walking over the fragments of a batch, each of which needs the values of its own triangle.
#pragma once

#include "pica200/base/simd/vectors.h"
#include "pica200/raster/workspace.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// Some of a batch's fragments. A vector's worth of valid ones follows the last.
struct Fragments {
    const i32* words;
    u32 count;
    /// How many triangles they have, if they are the whole batch and those are large, or if there is one. Otherwise 0.
    u16 large_triangles = 0;
    u16 whole_blocks = 0;  ///< at their start

    [[nodiscard]] bool one_triangle() const { return large_triangles == 1; }
    /// Other fragments of the same batch.
    [[nodiscard]] Fragments others(const i32* first, u32 number) const { return {first, number, one_triangle()}; }
};

HWY_INLINE Ints columns_of(Ints fragments) { return field<0, kFragmentRowShift>(fragments); }
HWY_INLINE Ints rows_of(Ints fragments) {
    return field<kFragmentRowShift, kFragmentSlotShift - kFragmentRowShift>(fragments);
}
HWY_INLINE Ints slots_of(Ints fragments) { return hn::ShiftRight<kFragmentSlotShift>(fragments); }

/// Repeats the last of some fragments for a whole vector.
HWY_INLINE void pad_fragments(i32* words, u32 count) { store(ints(words[count - 1]), words + count); }

/// Neighbours whose words agree in one of these sets of bits make a run.
inline constexpr i32 kSameTriangle = -fragment_at(0, 0, 1);
inline constexpr i32 kSameGroup = ~fragment_at(1, 1);  ///< an aligned 2x2 pixels of one triangle

/// The lanes of the vector at `words` whose next fragment starts another run. The last run of all never ends so.
HWY_INLINE u32 run_ends(const i32* words, i32 same) {
    return bits_of(((load(words) ^ load(words + 1)) & ints(same)) == ints(0)) ^ kAllLanes;
}

/// The run of each lane, counted from that of the first.
HWY_INLINE Ints run_numbers(u32 ends) {
    const Ints earlier_lanes = (ints(1) << Iota(kInts, 0)) - ints(1);
    return as_ints(PopulationCount(as_shorts(words(ends) & earlier_lanes)));
}

/// Reads the tables of one triangle into all lanes.
struct OneSlot {
    u32 slot;

    HWY_INLINE Floats operator()(const FloatPlane& table) const { return floats(table[slot]); }
};

/// Reads the tables of its own triangle into each lane.
class SlotOfEachLane {
public:
    HWY_INLINE explicit SlotOfEachLane(const i32* fragments)
        : first_(slot_of(fragments[0])), lanes_(slots_of(load(fragments)) - words(first_)) {}

    HWY_INLINE Floats operator()(const FloatPlane& table) const { return permute(load(&table[first_]), lanes_); }

private:
    u32 first_;
    Ints lanes_;
};

/// Calls `visit(by_slot, first, end)` for stretches of fragments over which `by_slot(table)` stays the same: a large
/// triangle, or else one vector. A triangle's last vector may reach into the next triangle, which then writes over it.
template <class Visit>
HWY_INLINE void for_each_stretch(const Fragments fragments, const FragmentBatch& batch, const Visit& visit) {
    if (fragments.large_triangles == 0) {
        for (std::size_t i = 0; i < fragments.count; i += kLanes) visit(SlotOfEachLane(fragments.words + i), i, i + 1);
        return;
    }
    std::size_t first = 0;
    for (u32 slot = 0; slot < fragments.large_triangles; ++slot) {
        const std::size_t end = slot + 1 == fragments.large_triangles ? fragments.count : batch.triangle_ends[slot];
        visit(OneSlot{slot}, first, end);
        first = end;
    }
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
