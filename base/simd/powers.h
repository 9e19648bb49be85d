// Powers and logarithms of two from basic arithmetic, so that every machine gets the same bits.
// Both are exact where the result is a whole power or a whole number, and good to about 22 bits elsewhere.
#pragma once

#include "pica200/base/simd/vectors.h"

HWY_BEFORE_NAMESPACE();
namespace pica200::HWY_NAMESPACE {

/// For positive normal numbers.
HWY_INLINE Floats log2(Floats value) {
    // Split into 2^exponent * m with m between the roots of 1/2 and 2, where the series of atanh converges quickly.
    constexpr i32 kRootOfHalf = 0x3F3504F3;
    const Ints exponent = hn::ShiftRight<23>(as_ints(value) - ints(kRootOfHalf));
    const Floats m = as_floats(as_ints(value) - hn::ShiftLeft<23>(exponent));
    const Floats t = (m - floats(1)) / (m + floats(1));
    const Floats t2 = t * t;
    Floats series = floats(0.3205988980F);
    for (const float term : {0.4121985831F, 0.5770780164F, 0.9617966939F, 2.8853900818F})
        series = series * t2 + floats(term);
    return to_floats(exponent) + series * t;
}

/// For values from -126 to 127.
HWY_INLINE Floats exp2(Floats value) {
    const Floats whole = Floor(value + floats(0.5F));
    const Floats rest = value - whole;
    Floats series = floats(1.5252733804e-5F);
    for (const float term :
         {1.5403530393e-4F, 1.3333558146e-3F, 9.6181291076e-3F, 5.5504108665e-2F, 0.2402265070F, 0.6931471806F, 1.0F}) {
        series = series * rest + floats(term);
    }
    return series * as_floats(hn::ShiftLeft<23>(to_ints(whole) + ints(127)));
}

}  // namespace pica200::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
