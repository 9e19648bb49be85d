// The chip's short floating-point formats. Every value of each is exact as a float.
#pragma once

#include <bit>
#include <limits>

#include "pica200/base/integers.h"

namespace pica200 {

template <unsigned ExponentBits, unsigned FractionBits>
struct ShortFloat {
    static constexpr unsigned kBits = 1 + ExponentBits + FractionBits;
    static constexpr u32 kTopExponent = (1U << ExponentBits) - 1;
    static constexpr u32 kBias = kTopExponent / 2;

    static constexpr float decode(u32 raw) {
        const u32 exponent = bit_field(raw, FractionBits, ExponentBits);
        const u32 fraction = bit_field(raw, 0, FractionBits);
        const u32 wide_exponent = exponent == kTopExponent ? 255 : exponent + 127 - kBias;
        const float subnormal_step = std::bit_cast<float>((128 - kBias - FractionBits) << 23);
        const float magnitude = exponent == 0
                                    ? static_cast<float>(fraction) * subnormal_step
                                    : std::bit_cast<float>(wide_exponent << 23 | fraction << (23 - FractionBits));
        return bit_field(raw, kBits - 1, 1) != 0 ? -magnitude : magnitude;
    }

    /// Truncates as libctru and picasso do, so a NaN becomes infinity and the lowest and highest binades become
    /// subnormal and NaN patterns.
    static constexpr u32 encode(float value) {
        const u32 bits = std::bit_cast<u32>(value);
        const u32 sign = bits >> 31 << (kBits - 1);
        const i32 exponent = static_cast<i32>(bit_field(bits, 23, 8)) - 127 + static_cast<i32>(kBias);
        if (exponent < 0) return sign;
        if (exponent > static_cast<i32>(kTopExponent)) return sign | kTopExponent << FractionBits;
        return sign | static_cast<u32>(exponent) << FractionBits | bit_field(bits, 23 - FractionBits, FractionBits);
    }
};

using Float16 = ShortFloat<5, 10>;
using Float20 = ShortFloat<7, 12>;
using Float24 = ShortFloat<7, 16>;
using Float31 = ShortFloat<7, 23>;

/// The normal numbers of float24 are the floats from the first of these to below the second that have only these bits.
inline constexpr float kLeastFloat24 = 0x1p-62F;
inline constexpr float kBeyondFloat24 = 0x1p64F;
inline constexpr u32 kFloat24Bits = 0xFFFFFF80;

}  // namespace pica200
