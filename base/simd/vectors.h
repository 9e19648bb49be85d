// The vocabulary of the kernels, on Highway. Headers under base/simd and those named *_kernel.h are compiled once for
// each instruction set (cmake/kernels.cmake), and nothing in them may depend on the number of lanes for its result.
//
// To keep results identical, kernels use no fused multiply-add and no approximate reciprocal, and they clamp a float
// with the functions here, which define the result for NaN, before converting it to an integer.
#pragma once

#define HWY_COMPILE_ONLY_STATIC
#define HWY_DISABLE_PCLMUL_AES
#define HWY_BROKEN_EMU128 0
#define HWY_IS_DEBUG_BUILD 0  // its assertions need its shared library
#include <hwy/highway.h>

#include <bit>
#include <cstring>

#include "pica200/base/isa.h"
#include "pica200/base/planes.h"

/// For a lambda in a kernel. Left to itself, a compiler calls it and passes its vectors through memory.
#define PICA200_INLINE HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr hn::ScalableTag<i32> kInts;
inline constexpr hn::ScalableTag<u32> kWords;
inline constexpr hn::ScalableTag<u16> kShorts;
inline constexpr hn::ScalableTag<u8> kBytes;
inline constexpr hn::Rebind<u16, hn::ScalableTag<i32>> kHalfShorts;

using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<i32>>;
using Shorts = hn::Vec<hn::ScalableTag<u16>>;
using FloatMask = hn::Mask<hn::ScalableTag<float>>;
using IntMask = hn::Mask<hn::ScalableTag<i32>>;

inline constexpr u32 kLanes = sizeof(Floats) / sizeof(float);
inline constexpr u32 kShortLanes = 2 * kLanes;
inline constexpr u32 kAllLanes = (1U << kLanes) - 1;

HWY_INLINE Floats floats(float value) { return Set(kFloats, value); }
HWY_INLINE Ints ints(i32 value) { return Set(kInts, value); }
HWY_INLINE Ints words(u32 value) { return Set(kInts, static_cast<i32>(value)); }
HWY_INLINE Shorts shorts(u16 value) { return Set(kShorts, value); }

/// Highway 1.0 builds such a vector in memory, lane by lane, unless it starts at a constant.
HWY_INLINE Ints count_from(std::size_t first) { return Iota(kInts, 0) + words(static_cast<u32>(first)); }

HWY_INLINE Floats load(const float* from) { return LoadU(kFloats, from); }
HWY_INLINE Ints load(const i32* from) { return LoadU(kInts, from); }
HWY_INLINE Shorts load(const u16* from) { return LoadU(kShorts, from); }
HWY_INLINE void store(Floats value, float* to) { StoreU(value, kFloats, to); }
HWY_INLINE void store(Ints value, i32* to) { StoreU(value, kInts, to); }
HWY_INLINE void store(Shorts value, u16* to) { StoreU(value, kShorts, to); }

/// Between a channel plane and 32-bit lanes.
HWY_INLINE Ints load_channel(const u16* from) { return PromoteTo(kInts, LoadU(kHalfShorts, from)); }
/// The value must fit.
HWY_INLINE void store_channel(Ints value, u16* to) {
#if HWY_TARGET == HWY_AVX3
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), _mm512_maskz_cvtepi32_epi16(0xFFFF, value.raw));
#elif HWY_TARGET == HWY_AVX2
    // Highway's permutation across the halves is slow on AMD processors.
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                     _mm_packus_epi32(LowerHalf(value).raw, _mm256_extracti128_si256(value.raw, 1)));
#else
    StoreU(DemoteTo(kHalfShorts, value), kHalfShorts, to);
#endif
}

template <class Vector>
HWY_INLINE Ints as_ints(Vector value) {
    return BitCast(kInts, value);
}
template <class Vector>
HWY_INLINE Shorts as_shorts(Vector value) {
    return BitCast(kShorts, value);
}
HWY_INLINE Floats as_floats(Ints value) { return BitCast(kFloats, value); }
HWY_INLINE IntMask for_ints(FloatMask mask) { return RebindMask(kInts, mask); }
HWY_INLINE FloatMask for_floats(IntMask mask) { return RebindMask(kFloats, mask); }

HWY_INLINE Floats to_floats(Ints value) { return ConvertTo(kFloats, value); }

/// Truncates. Out of range, the result is one of the limits, or 0 for NaN, and differs between processors.
HWY_INLINE Ints to_ints(Floats value) {
#if HWY_TARGET == HWY_AVX3
    return Ints{_mm512_maskz_cvttps_epi32(0xFFFF, value.raw)};
#elif HWY_TARGET == HWY_AVX2
    return Ints{_mm256_cvttps_epi32(value.raw)};
#else
    return ConvertTo(kInts, value);
#endif
}

/// `value > low ? value : low`, so NaN gives `low`. That is exactly what x86's instruction does.
HWY_INLINE Floats at_least(Floats value, Floats low) {
    if constexpr (HWY_ARCH_X86) return Max(value, low);
    return IfThenElse(value > low, value, low);
}

/// `value < high ? value : high`.
HWY_INLINE Floats at_most(Floats value, Floats high) {
    if constexpr (HWY_ARCH_X86) return Min(value, high);
    return IfThenElse(value < high, value, high);
}

/// NaN gives `low`.
HWY_INLINE Floats clamp(Floats value, float low, float high) {
    return at_most(at_least(value, floats(low)), floats(high));
}

/// Rounds to the nearest of 0 to 255, halves upwards.
HWY_INLINE Ints round_to_byte(Floats value) { return to_ints(clamp(value, 0, 255) + floats(0.5F)); }

/// Limits to 0..255 and truncates. NaN gives 0.
HWY_INLINE void store_as_channel(Floats value, u16* to) {
    // With AVX2, NaN converts to a negative number, and `store_channel` makes those 0.
    store_channel(to_ints(HWY_TARGET == HWY_AVX2 ? at_most(floats(255), value) : clamp(value, 0, 255)), to);
}

/// The 24-bit depth of a value in 0..1, or the 16-bit one: floor(value * (2^bits - 1)), without rounding on the way.
HWY_INLINE Ints to_integer_depth(Floats value, float two_to_the_bits) {
    const Floats scaled = value * floats(two_to_the_bits);
    const Ints whole = to_ints(scaled);
    return whole + VecFromMask(kInts, for_ints(scaled - to_floats(whole) < value));
}

template <int Count>
HWY_INLINE Ints shift_right_unsigned(Ints value) {
    return as_ints(hn::ShiftRight<Count>(BitCast(kWords, value)));
}

template <int Lsb, int Width>
HWY_INLINE Ints field(Ints value) {
    if constexpr (Lsb + Width == 32) return shift_right_unsigned<Lsb>(value);
    return hn::ShiftRight<Lsb>(value) & words(bit_field(~0U, 0, Width));
}

template <int Lsb, int Width>
HWY_INLINE Ints signed_field(Ints value) {
    return hn::ShiftRight<32 - Width>(hn::ShiftLeft<32 - Lsb - Width>(value));
}

HWY_INLINE Ints select_bits(Ints mask, Ints where_set, Ints where_clear) {
    return (where_set & mask) | AndNot(mask, where_clear);
}

/// The chip's 8-bit product, (a * b + 127) / 255.
HWY_INLINE Shorts mul8(Shorts a, Shorts b) { return MulHigh(a * b + shorts(128), shorts(257)); }

/// One bit for each lane.
HWY_INLINE u32 bits_of(IntMask mask) {
#if HWY_TARGET == HWY_AVX3
    return mask.raw;
#else
    std::array<u8, 8> bytes{};
    StoreMaskBits(kInts, mask, bytes.data());
    return bytes[0];
#endif
}

HWY_INLINE u32 sign_bits(Ints value) {
#if HWY_TARGET == HWY_AVX2
    return static_cast<u32>(_mm256_movemask_ps(as_floats(value).raw));
#else
    return bits_of(value < ints(0));
#endif
}

/// Bits beyond the last lane are ignored.
HWY_INLINE IntMask mask_of(u32 bits) {
#if HWY_TARGET == HWY_AVX3
    return IntMask{static_cast<__mmask16>(bits)};
#else
    return TestBit(words(bits), ints(1) << Iota(kInts, 0));
#endif
}

/// The bits of the lanes that hold elements, in the vector at `first` of an array of `count`.
HWY_INLINE u32 lanes_below(u32 count, u32 first) {
    return count - first >= kLanes ? kAllLanes : (1U << (count - first)) - 1;
}

template <class Vector>
HWY_INLINE Vector permute(Vector value, Ints lanes) {
    return TableLookupLanes(value, IndicesFromVec(hn::DFromV<Vector>(), lanes));
}

/// Moves the lanes named by `bits`, which has none beyond the last lane, to the front.
HWY_INLINE Ints compress(Ints value, u32 bits) {
#if HWY_TARGET == HWY_AVX3
    // Highway's zeroing form waits for the register's previous value on AMD processors.
    return Ints{_mm512_mask_compress_epi32(value.raw, mask_of(bits).raw, value.raw)};
#else
    // Highway 1.0's own table is copied to the stack at each call when g++ compiles it.
    alignas(64) static constexpr auto kOrders = [] {
        std::array<std::array<i32, kLanes>, 1U << kLanes> orders{};
        for (u32 pattern = 0; pattern <= kAllLanes; ++pattern) {
            for (u32 lane = 0, next = 0; lane < kLanes; ++lane) {
                if (bit_field(pattern, lane, 1) != 0) orders[pattern][next++] = static_cast<i32>(lane);
            }
        }
        return orders;
    }();
    return permute(value, load(kOrders[bits].data()));
#endif
}

HWY_INLINE i32 least_lane(Ints value) { return GetLane(MinOfLanes(kInts, value)); }
HWY_INLINE i32 greatest_lane(Ints value) { return GetLane(MaxOfLanes(kInts, value)); }
HWY_INLINE u32 count_bits(u32 bits) { return static_cast<u32>(__builtin_popcount(bits)); }
HWY_INLINE u32 lowest_bit(u32 bits) { return static_cast<u32>(__builtin_ctz(bits)); }

/// A vector in memory, for scalar code to read lane by lane.
template <class T>
struct alignas(64) Spilled : std::array<T, kLanes> {};

template <class Vector>
HWY_INLINE auto spill(Vector value) {
    Spilled<hn::TFromV<Vector>> lanes;
    store(value, lanes.data());
    return lanes;
}

/// Hides where a pointer came from. Scalar loads through it are then real loads, which beat the lane extractions that
/// compilers put in their place.
template <class T>
HWY_INLINE const T* opaque(const T* pointer) {
    asm("" : "+r"(pointer) : : "memory");
    return pointer;
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
