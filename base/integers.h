// Short names for the fixed-width integers that hardware descriptions are full of.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pica200 {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i8 = std::int8_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;

/// The `width` bits of `word` from bit `lsb` up.
constexpr u32 bit_field(u32 word, unsigned lsb, unsigned width) { return (word >> lsb) & (~0U >> (32 - width)); }

/// The low `width` bits of `value` as a two's-complement number.
constexpr i32 sign_extend(u32 value, unsigned width) { return static_cast<i32>(value << (32 - width)) >> (32 - width); }

template <class T>
constexpr T round_up(T value, T multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

}  // namespace pica200
