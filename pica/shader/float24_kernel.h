// Float24 arithmetic. The special values are measured. The rounding is not known: our guess, kept in this one place, is
// that every product, sum and function value is truncated towards zero. A float rounded towards zero, with its low bits
// cleared, is exactly that.
#pragma once

#include "pica200/base/floats.h"
#include "pica200/base/simd/powers.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE::float24 {

HWY_INLINE Floats flush(Floats value) { return IfThenZeroElse(Abs(value) < floats(kLeastFloat24), value); }
HWY_INLINE Floats truncate(Floats value) {
    return IfThenZeroElse(Abs(value) < floats(kLeastFloat24), as_floats(as_ints(value) & words(kFloat24Bits)));
}
HWY_INLINE bool in_range(Floats value) { return AllTrue(kFloats, Abs(value) < floats(kBeyondFloat24)); }
HWY_INLINE Floats overflow(Floats value) {
    return IfThenElse(Abs(value) >= floats(kBeyondFloat24), CopySign(Inf(kFloats), value), value);
}

/// A NaN must be a quiet one.
HWY_INLINE Floats round(Floats value) { return truncate(HWY_LIKELY(in_range(value)) ? value : overflow(value)); }

HWY_INLINE Floats add(Floats a, Floats b) { return round(a + b); }

/// Zero times infinity is zero.
HWY_INLINE Floats multiply(Floats a, Floats b) {
    const Floats product = a * b;
    if (HWY_LIKELY(in_range(product))) return truncate(product);
    return truncate(overflow(IfThenZeroElse(AndNot(Or(IsNaN(a), IsNaN(b)), IsNaN(product)), product)));
}

/// Sums of products as `add` and `multiply` give them, as long as `were_exact()`. Those are slower by a test for each
/// step.
class OrdinarySums {
public:
    HWY_INLINE OrdinarySums() : least_(Set(kWords, ~0U)), greatest_(ints(0)) {}

    /// `zeros` has a bit for each term with a factor of 0, as most of a projection's have. Unless NaN, it adds nothing.
    template <u32 Terms, class TermAt>
    HWY_INLINE Floats sum(u32 zeros, const TermAt& term_at) {
        const auto cut = [](Floats value) PICA200_INLINE { return as_floats(as_ints(value) & words(kFloat24Bits)); };
        Floats total = floats(0);
#pragma GCC unroll 4
        for (u32 index = 0; index < Terms; ++index) {
            const Floats term = term_at(index);
            greatest_ = Max(greatest_, as_ints(Abs(term)));
            if (bit_field(zeros, index, 1) != 0) continue;
            least_ = Min(least_, BitCast(kWords, as_ints(Abs(term)) - ints(1)));
            total = index == 0 ? cut(term) + total : cut(total + cut(term));
        }
        return total;
    }

    /// Sums of zeros and of terms in this range can neither overflow nor need flushing.
    [[nodiscard]] HWY_INLINE bool were_exact() const {
        constexpr u32 kLeast = std::bit_cast<u32>(0x1p-45F);
        constexpr float kBeyond = 0x1p61F;
        return AllTrue(
            kInts, And(as_ints(hn::ShiftRight<1>(least_)) > words(kLeast / 2), greatest_ < as_ints(floats(kBeyond))));
    }

private:
    hn::Vec<hn::ScalableTag<u32>> least_;  ///< less one, so that zero does not count
    Ints greatest_;
};

/// There is no negative zero.
HWY_INLINE Floats negate(Floats value) { return floats(0) - value; }

HWY_INLINE Floats power_of_two(Floats value) {
    return IfThenElse(IsNaN(value), value, round(exp2(clamp(value, -100, 100))));
}

HWY_INLINE Floats logarithm(Floats value) {
    const Floats at_zero_or_below = IfThenElse(value == floats(0), Neg(Inf(kFloats)), NaN(kFloats));
    return IfThenElse(value > floats(0), IfThenElse(value == Inf(kFloats), value, round(log2(value))),
                      at_zero_or_below);
}

}  // namespace pica200::HWY_NAMESPACE::float24
HWY_AFTER_NAMESPACE();
