// Reading from a different place in each lane. One 128-bit load for each lane and a transposition are faster than four
// hardware gathers, so texels, attributes and uniforms are all kept in rows of four.
#pragma once

#include "pica200/base/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

using FourFloats = std::array<Floats, 4>;

/// The rows of lanes `lane`, `lane` + 4 and so on, side by side.
template <class Tag, class AddressOf>
HWY_INLINE hn::Vec<Tag> load_row_blocks(Tag tag, u32 lane, const AddressOf& address_of) {
    constexpr u32 kWidth = sizeof(hn::Vec<Tag>) / sizeof(float);
    if constexpr (kWidth == 4) {
        return BitCast(tag, LoadU(hn::Repartition<u8, Tag>(), reinterpret_cast<const u8*>(address_of(lane))));
    } else {
        const hn::Half<Tag> half;
        return Combine(tag, load_row_blocks(half, lane + kWidth / 2, address_of),
                       load_row_blocks(half, lane, address_of));
    }
}

/// Element k of the result holds, in each lane, word k of the 16 bytes at `address_of(lane)`.
template <class AddressOf>
HWY_INLINE FourFloats load_rows(const AddressOf& address_of) {
    const hn::ScalableTag<u64> pairs;
    const Floats a = load_row_blocks(kFloats, 0, address_of);
    const Floats b = load_row_blocks(kFloats, 1, address_of);
    const Floats c = load_row_blocks(kFloats, 2, address_of);
    const Floats d = load_row_blocks(kFloats, 3, address_of);
    const auto ab_low = BitCast(pairs, InterleaveLower(kFloats, a, b));
    const auto ab_high = BitCast(pairs, InterleaveUpper(kFloats, a, b));
    const auto cd_low = BitCast(pairs, InterleaveLower(kFloats, c, d));
    const auto cd_high = BitCast(pairs, InterleaveUpper(kFloats, c, d));
    return {BitCast(kFloats, InterleaveLower(pairs, ab_low, cd_low)),
            BitCast(kFloats, InterleaveUpper(pairs, ab_low, cd_low)),
            BitCast(kFloats, InterleaveLower(pairs, ab_high, cd_high)),
            BitCast(kFloats, InterleaveUpper(pairs, ab_high, cd_high))};
}

/// The rows at `base` plus a byte offset for each lane.
template <class Offset>
HWY_INLINE FourFloats load_rows_at(const void* base, const Offset* offsets) {
    return load_rows([=](u32 lane)
                         PICA200_INLINE { return static_cast<const u8*>(base) + static_cast<u32>(offsets[lane]); });
}

/// Writes one row for each lane, one after the other.
HWY_INLINE void store_rows(const FourFloats& value, Row* to) {
    StoreInterleaved4(value[0], value[1], value[2], value[3], kFloats, reinterpret_cast<float*>(to));
}

/// For indices that are in memory already, a load for each lane beats the hardware's gather.
template <class Tag = hn::ScalableTag<i32>>
HWY_INLINE hn::Vec<Tag> load_each(const i32* table, const i32* indices, Tag tag = {}) {
    constexpr u32 kWidth = sizeof(hn::Vec<Tag>) / sizeof(i32);
    if constexpr (kWidth == 4) {
        const auto one = [&](u32 lane) PICA200_INLINE { return Set(tag, table[static_cast<u32>(indices[lane])]); };
        return ConcatLowerLower(tag, InterleaveLower(tag, one(2), one(3)), InterleaveLower(tag, one(0), one(1)));
    } else {
        const hn::Half<Tag> half;
        return Combine(tag, load_each(table, indices + kWidth / 2, half), load_each(table, indices, half));
    }
}

#if HWY_TARGET == HWY_AVX3
/// Even for 256 entries, these beat the gather.
template <u32 Size>
HWY_INLINE Ints look_up_by_permutes(const i32* table, Ints index) {
    if constexpr (Size == 2 * kLanes) {
        return Ints{_mm512_permutex2var_epi32(load(table).raw, index.raw, load(table + kLanes).raw)};
    } else {
        return IfThenElse(TestBit(index, ints(Size / 2)), look_up_by_permutes<Size / 2>(table + Size / 2, index),
                          look_up_by_permutes<Size / 2>(table, index));
    }
}
#endif

/// The index must be inside the table, whose size is a power of two.
template <std::size_t Size>
HWY_INLINE Ints look_up(const std::array<u32, Size>& table, Ints index) {
    const auto* entries = reinterpret_cast<const i32*>(table.data());
#if HWY_TARGET == HWY_AVX3
    if constexpr (Size >= 2 * kLanes) return look_up_by_permutes<Size>(entries, index);
#endif
    return GatherIndex(kInts, entries, index);
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
