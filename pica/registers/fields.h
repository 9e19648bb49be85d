// The vocabulary of register descriptions. A description calls `visit(Bits, name, member, coding)` for each field of a
// state struct, and `visit.derived(Bits, value)` for bits that programs write but that carry no information.
#pragma once

#include <algorithm>
#include <cmath>

#include "pica200/base/color.h"
#include "pica200/base/floats.h"

namespace pica200::fields {

struct Bits {
    u32 id;
    unsigned lsb;
    unsigned width;
};

/// Integers, flags and enumerations.
struct Plain {
    template <class T>
    static void decode(u32 raw, unsigned /*width*/, T& member) {
        member = static_cast<T>(raw);
    }
    static void decode(u32 raw, unsigned /*width*/, Rgba8& member) { member = Rgba8::from_word(raw); }
    template <class T>
    static u32 encode(T member, unsigned /*width*/) {
        return static_cast<u32>(member);
    }
    static u32 encode(Rgba8 member, unsigned /*width*/) { return member.word(); }
};

/// A flag whose set bit means "off".
struct Inverted {
    static void decode(u32 raw, unsigned /*width*/, bool& member) { member = raw == 0; }
    static u32 encode(bool member, unsigned /*width*/) { return member ? 0 : 1; }
};

/// A switch that any set bit turns on.
struct AnyBit {
    static void decode(u32 raw, unsigned /*width*/, bool& member) { member = raw != 0; }
    static u32 encode(bool member, unsigned /*width*/) { return member ? ~0U : 0; }
};

struct MinusOne {
    template <class T>
    static void decode(u32 raw, unsigned /*width*/, T& member) {
        member = static_cast<T>(raw + 1);
    }
    static u32 encode(u32 member, unsigned /*width*/) { return member - 1; }
};

struct Signed {
    static void decode(u32 raw, unsigned width, i32& member) { member = sign_extend(raw, width); }
    static u32 encode(i32 member, unsigned /*width*/) { return static_cast<u32>(member); }
};

/// An address or a depth without its lowest bits.
template <unsigned DroppedBits>
struct Shifted {
    static void decode(u32 raw, unsigned /*width*/, u32& member) { member = raw << DroppedBits; }
    static u32 encode(u32 member, unsigned /*width*/) { return member >> DroppedBits; }
};

template <class Format>
struct Real {
    static void decode(u32 raw, unsigned /*width*/, float& member) { member = Format::decode(raw); }
    static u32 encode(float member, unsigned /*width*/) { return Format::encode(member); }
};

template <unsigned FractionBits, bool IsSigned = true>
struct Fixed {
    static constexpr float kOne = 1 << FractionBits;
    static void decode(u32 raw, unsigned width, float& member) {
        member = static_cast<float>(IsSigned ? sign_extend(raw, width) : static_cast<i32>(raw)) / kOne;
    }
    static u32 encode(float member, unsigned width) {
        const auto end = static_cast<float>(1 << (IsSigned ? width - 1 : width));
        const float steps = std::isnan(member) ? 0 : std::clamp(member * kOne, IsSigned ? -end : 0, end - 1);
        return static_cast<u32>(static_cast<i32>(steps));
    }
};

/// One byte of a float16 that is spread over two registers. The low byte must be visited first.
template <unsigned Byte>
struct HalfOfFloat16 {
    static void decode(u32 raw, unsigned /*width*/, float& member) {
        member = Byte == 0 ? static_cast<float>(raw) : Float16::decode(raw << 8 | static_cast<u32>(member));
    }
    static u32 encode(float member, unsigned /*width*/) { return Float16::encode(member) >> (8 * Byte); }
};

/// A switch that is on only if this inverted copy agrees with the one visited before.
struct AndInverted : Inverted {
    static void decode(u32 raw, unsigned /*width*/, bool& member) { member = member && raw == 0; }
};

}  // namespace pica200::fields
