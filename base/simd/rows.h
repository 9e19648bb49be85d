// Reading from a different place in each lane. One 128-bit load for each lane and a transposition are faster than four
// hardware gathers, so texels, attributes and uniforms are all kept in rows of four.
#pragma once

#include "pica200/base/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

using TwoFloats = std::array<Floats, 2>;
using FourFloats = std::array<Floats, 4>;

/// The rows of lanes `lane`, `lane` + `Step` and so on, side by side.
template <u32 Step = 4, class Tag, class AddressOf>
HWY_INLINE hn::Vec<Tag> load_row_blocks(Tag tag, u32 lane, const AddressOf& address_of) {
    constexpr u32 kRows = sizeof(hn::Vec<Tag>) / sizeof(Row);
    if constexpr (kRows == 1) {
        return BitCast(tag, LoadU(hn::Repartition<u8, Tag>(), reinterpret_cast<const u8*>(address_of(lane))));
    } else {
        const hn::Half<Tag> half;
        return Combine(tag, load_row_blocks<Step>(half, lane + Step * kRows / 2, address_of),
                       load_row_blocks<Step>(half, lane, address_of));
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

/// The rows that start at `base[offsets[lane]]`.
template <class Element>
HWY_INLINE FourFloats load_rows_at(const Element* base, const i32* offsets) {
    return load_rows([=](u32 lane) PICA200_INLINE { return base + static_cast<u32>(offsets[lane]); });
}

using EightShorts = std::array<Shorts, 8>;

/// The same in 16-bit lanes: element k of the result holds the k-th pair of bytes of each lane's row.
template <class Element>
HWY_INLINE EightShorts load_short_rows_at(const Element* base, const i32* offsets) {
    const auto address_of = [=](u32 lane) PICA200_INLINE { return base + static_cast<u32>(offsets[lane]); };
    // Three perfect shuffles transpose eight rows of eight.
    EightShorts rows;
#pragma GCC unroll 8
    for (u32 lane = 0; lane < 8; ++lane) rows[lane] = load_row_blocks<8>(kShorts, lane, address_of);
#pragma GCC unroll 3
    for (u32 round = 0; round < 3; ++round) {
        const EightShorts before = rows;
#pragma GCC unroll 4
        for (std::size_t k = 0; k < 4; ++k) {
            rows[2 * k] = InterleaveLower(kShorts, before[k], before[k + 4]);
            rows[2 * k + 1] = InterleaveUpper(kShorts, before[k], before[k + 4]);
        }
    }
    return rows;
}

/// Writes one row for each lane, one after the other.
HWY_INLINE void store_rows(const FourFloats& value, Row* to) {
    StoreInterleaved4(value[0], value[1], value[2], value[3], kFloats, reinterpret_cast<float*>(to));
}

/// One load brings two indices, which leaves more of the processor's loads for what they point to.
HWY_INLINE std::size_t index_of_lane(const i32* indices, u32 lane) {
    u64 both = 0;
    std::memcpy(&both, indices + lane / 2 * 2, sizeof both);
    asm("" : "+r"(both));  // or the compiler makes it two loads again
    return lane % 2 == 0 ? static_cast<u32>(both) : both >> 32;
}

/// For indices that are in memory already, a load for each lane beats the hardware's gather.
template <u32 Stride = 1, class Tag = hn::ScalableTag<i32>>
HWY_INLINE hn::Vec<Tag> load_each(const i32* table, const i32* indices, Tag tag = {}) {
    constexpr u32 kWidth = sizeof(hn::Vec<Tag>) / sizeof(i32);
    if constexpr (kWidth <= 8) {
        // Blends can run on any of the processor's vector units, and shuffles cannot.
        const hn::Repartition<u64, Tag> pairs;
        const auto one = [&](u32 lane)
                             PICA200_INLINE { return Set(tag, table[Stride * index_of_lane(indices, lane)]); };
        const auto two = [&](u32 lane) PICA200_INLINE { return BitCast(pairs, OddEven(one(lane + 1), one(lane))); };
        const auto four = [&](u32 lane) PICA200_INLINE { return BitCast(tag, OddEven(two(lane + 2), two(lane))); };
        if constexpr (kWidth == 4) return four(0);
        return ConcatUpperLower(tag, four(4), four(0));
    } else {
        const hn::Half<Tag> half;
        return Combine(tag, load_each<Stride>(table, indices + kWidth / 2, half),
                       load_each<Stride>(table, indices, half));
    }
}

/// Element k of the result holds, in each lane, element k of `table[indices[lane]]`.
HWY_INLINE TwoFloats load_pairs(const FloatPair* table, const i32* indices) {
#if HWY_TARGET == HWY_AVX2
    const auto one = [&](u32 lane) PICA200_INLINE {
        return BitCast(kFloats,
                       Set(hn::ScalableTag<double>(), std::bit_cast<double>(table[index_of_lane(indices, lane)])));
    };
    const auto four = [&](u32 lane) PICA200_INLINE {
        return _mm256_blend_ps(_mm256_blend_ps(one(lane).raw, one(lane + 1).raw, 0xCC),
                               _mm256_blend_ps(one(lane + 4).raw, one(lane + 5).raw, 0xCC), 0xF0);
    };
    return {Floats{_mm256_shuffle_ps(four(0), four(2), 0x88)}, Floats{_mm256_shuffle_ps(four(0), four(2), 0xDD)}};
#else
    const auto* values = reinterpret_cast<const i32*>(table);
    const auto element = [&](u32 k) PICA200_INLINE { return as_floats(load_each<2>(values + k, indices)); };
    return {element(0), element(1)};
#endif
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

/// Faster, where an earlier loop has left the indices in memory.
template <std::size_t Size>
HWY_INLINE Ints look_up(const std::array<u32, Size>& table, const i32* indices) {
    if constexpr (HWY_TARGET == HWY_AVX3) return look_up(table, load(indices));
    return load_each(reinterpret_cast<const i32*>(table.data()), indices);
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
