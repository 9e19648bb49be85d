// Each function reduces its argument to a short interval and sums a Taylor series there.
#include "pica200/base/exact_math.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace pica200::exact {
namespace {

constexpr double kLn2 = 0.6931471805599453;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(int first, int step) {
    std::array<double, Count> terms{};
    for (std::size_t i = 0; i < Count; ++i) {
        double factorial = 1;
        for (int k = 2; k <= first + step * static_cast<int>(i); ++k) factorial *= k;
        terms[i] = 1 / factorial;
    }
    return terms;
}

constexpr auto kSineTerms = inverse_factorials<9>(1, 2);
constexpr auto kCosineTerms = inverse_factorials<10>(0, 2);
constexpr auto kExponentialTerms = inverse_factorials<15>(0, 1);
constexpr auto kOddReciprocals = [] {
    std::array<double, 12> terms{};
    for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = 1.0 / static_cast<double>(2 * i + 1);
    return terms;
}();

template <std::size_t Count>
double polynomial(const std::array<double, Count>& terms, double x) {
    double sum = 0;
    for (std::size_t i = Count; i-- > 0;) sum = sum * x + terms[i];
    return sum;
}

/// The sine of `radians` plus some quarter turns.
double shifted_sine(double radians, int quarters) {
    // Half of pi in two parts; the first has so few bits that its multiples are exact.
    constexpr double kHalfPiHigh = 1.57079632673412561417;
    constexpr double kHalfPiLow = 6.07710050650619224932e-11;
    constexpr double kLargestExactlyReduced = 1e6;
    if (!std::isfinite(radians)) return kNan;
    if (std::fabs(radians) > kLargestExactlyReduced) radians = std::fmod(radians, 2 * kPi);

    const double turns = std::floor(radians * (2 / kPi) + 0.5);
    const double x = (radians - turns * kHalfPiHigh) - turns * kHalfPiLow;
    const int quadrant = (static_cast<int>(turns) + quarters) & 3;
    const double value = quadrant % 2 == 0 ? x * polynomial(kSineTerms, -x * x) : polynomial(kCosineTerms, -x * x);
    return quadrant < 2 ? value : -value;
}

/// For 0 <= x <= 1.
double small_atan(double x) {
    for (int halving = 0; halving < 2; ++halving) x /= 1 + std::sqrt(1 + x * x);
    return 4 * x * polynomial(kOddReciprocals, -x * x);
}

double whole_power(double base, unsigned exponent) {
    double result = 1;
    for (; exponent != 0; exponent /= 2, base *= base)
        if (exponent % 2 != 0) result *= base;
    return result;
}

}  // namespace

double sin(double radians) { return shifted_sine(radians, 0); }
double cos(double radians) { return shifted_sine(radians, 1); }
double tan(double radians) { return sin(radians) / cos(radians); }

double atan2(double y, double x) {
    const double rise = std::fabs(y);
    const double run = std::fabs(x);
    double angle = 0;
    if (rise != 0 || run != 0) angle = rise <= run ? small_atan(rise / run) : kPi / 2 - small_atan(run / rise);
    return std::copysign(std::signbit(x) ? kPi - angle : angle, y);
}

double asin(double x) {
    x = std::clamp(x, -1.0, 1.0);
    return atan2(x, std::sqrt((1 - x) * (1 + x)));
}

double acos(double x) {
    x = std::clamp(x, -1.0, 1.0);
    return atan2(std::sqrt((1 - x) * (1 + x)), x);
}

double exp2(double x) {
    constexpr double kBeyondRange = 1100;
    if (std::isnan(x)) return kNan;
    x = std::clamp(x, -kBeyondRange, kBeyondRange);
    const double whole = std::floor(x + 0.5);
    return std::ldexp(polynomial(kExponentialTerms, (x - whole) * kLn2), static_cast<int>(whole));
}

double exp(double x) { return exp2(x / kLn2); }

double log2(double x) {
    constexpr double kRootOfHalf = 0.7071067811865476;
    if (x == 0) return -kInfinity;
    if (x < 0 || std::isnan(x)) return kNan;
    if (std::isinf(x)) return kInfinity;
    int exponent = 0;
    double fraction = std::frexp(x, &exponent);
    if (fraction < kRootOfHalf) {
        fraction *= 2;
        --exponent;
    }
    const double z = (fraction - 1) / (fraction + 1);
    return exponent + 2 * z * polynomial(kOddReciprocals, z * z) / kLn2;
}

double pow(double base, double exponent) {
    constexpr double kLargestMultiplied = 64;
    const bool is_whole = exponent == std::floor(exponent);
    if (is_whole && exponent >= 0 && exponent <= kLargestMultiplied)
        return whole_power(base, static_cast<unsigned>(exponent));
    if (base < 0 && !is_whole) return kNan;
    const double magnitude = exp2(exponent * log2(std::fabs(base)));
    return base < 0 && std::fmod(exponent, 2) != 0 ? -magnitude : magnitude;
}

}  // namespace pica200::exact
