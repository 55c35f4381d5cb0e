#pragma once

#include <bit>
#include <cstdint>

// The functions of <cmath> whose last bits differ between C libraries. These use only the
// operations that IEEE 754 defines exactly, so every machine gives the same bits. Nearly every
// result is the nearest double, and special cases are as in C.
namespace sidestep::script::portable {

/// Beyond 2^45 an angle is first reduced by the double that is nearest to a turn, and so is
/// inexact.
double sin(double angle);
double cos(double angle);
double tan(double angle);
double asin(double sine);
double acos(double cosine);
double atan2(double y, double x);
double exp(double power);
double log(double number);
double log2(double number);
double log10(double number);
double pow(double base, double power);

inline constexpr double kNan = std::bit_cast<double>(std::uint64_t{0x7ff8} << 48);

/// Processors differ in the sign of a NaN, so one stands for all wherever its bits could show.
constexpr double canonical(double number) { return number != number ? kNan : number; }

}  // namespace sidestep::script::portable
