// Elementary functions that give the same bits on every machine, which the C library's do not. They use only
// operations that IEEE 754 defines exactly, and are good to about 1e-15 for arguments of ordinary size.
#pragma once

namespace pica200::exact {

inline constexpr double kPi = 3.141592653589793;

constexpr double radians(double degrees) { return degrees * (kPi / 180); }
constexpr double degrees(double radians) { return radians * (180 / kPi); }

double sin(double radians);
double cos(double radians);
double tan(double radians);

double atan2(double y, double x);
/// Arguments beyond -1 and 1 are clamped, because a dot product of unit vectors can stray there.
double asin(double x);
double acos(double x);

/// Exact for whole numbers.
double exp2(double x);
double exp(double x);
/// Exact for powers of two.
double log2(double x);
/// A negative base needs a whole exponent. Anything to the power 0 is 1.
double pow(double base, double exponent);

}  // namespace pica200::exact
