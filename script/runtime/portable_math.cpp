#include "script/runtime/portable_math.hpp"

#include <array>
#include <limits>
#include <span>

#include "script/runtime/double_double.hpp"

// Each function brings its argument near 0, sums a Taylor series in `Wide`, and rounds once.

namespace sidestep::script::portable {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::array kQuarterTurnParts{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54,
                                       -0x1.f1976b7ed8fbcp-110};
constexpr Wide kQuarterTurn{kQuarterTurnParts[0], kQuarterTurnParts[1]};
constexpr Wide kLogOfTwo{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide kLogOfTen{0x1.26bb1bbb55516p+1, -0x1.f48ad494ea3e9p-53};

/// 1 / first!, 1 / (first + stride)!, and so on.
template <std::size_t kCount>
constexpr std::array<Wide, kCount> inverse_factorials(int first, int stride) {
  std::array<Wide, kCount> terms;
  Wide term = 1;
  for (int n = 0, filled = 0; filled < static_cast<int>(kCount); term = term / ++n) {
    if (n == first + filled * stride) terms[filled++] = term;
  }
  return terms;
}

constexpr auto kSineTerms = inverse_factorials<11>(1, 2);
constexpr auto kCosineTerms = inverse_factorials<12>(0, 2);
constexpr auto kExponentialTerms = inverse_factorials<18>(0, 1);
constexpr auto kInverseOdds = [] {
  std::array<Wide, 16> terms;
  for (int n = 0; Wide & term : terms) term = Wide{1} / (2 * n++ + 1);
  return terms;
}();

/// The sum of `terms[n]` times the nth power of `x`. Only the first few need the width.
Wide polynomial(std::span<const Wide> terms, Wide x, std::size_t wide_terms) {
  double tail = 0;
  for (std::size_t n = terms.size(); n-- > wide_terms;) tail = tail * x.high + terms[n].high;
  Wide sum = tail;
  for (std::size_t n = wide_terms; n-- > 0;) sum = sum * x + terms[n];
  return sum;
}

/// Of a finite angle plus so many quarter turns.
Wide wide_sine(double angle, int more_quarters) {
  if (std::abs(angle) > 0x1p45) angle = std::fmod(angle, 4 * kQuarterTurn.high);
  const double quarters = std::floor(angle / kQuarterTurn.high + 0.5);
  Wide rest = angle;
  for (const double part : kQuarterTurnParts) rest = rest - exact_product(quarters, part);
  const std::int64_t quadrant = static_cast<std::int64_t>(quarters) + more_quarters;
  const Wide square = -(rest * rest);
  const Wide size = (quadrant & 1) != 0 ? polynomial(kCosineTerms, square, 4)
                                        : rest * polynomial(kSineTerms, square, 4);
  return (quadrant & 2) != 0 ? -size : size;
}

/// Of the point (x, y). Neither is negative, and the larger is near 1.
Wide first_quadrant_angle(Wide y, Wide x) {
  if (y.high > x.high) return kQuarterTurn - first_quadrant_angle(x, y);
  Wide slope = y / x;
  for (int halvings = 0; halvings < 2; ++halvings) {
    slope = slope / (square_root(slope * slope + 1) + 1);
  }
  return slope * polynomial(kInverseOdds, -(slope * slope), 4) * 4;
}

/// The other side of a right triangle whose hypotenuse is 1.
Wide other_side(double side) { return square_root(exact_sum(1, -side) * exact_sum(1, side)); }

/// Of a positive, finite number.
Wide wide_log(double number) {
  int twos = 0;
  double fraction = std::frexp(number, &twos);
  if (fraction < 0.7071) {
    fraction *= 2;
    --twos;
  }
  const Wide ratio = Wide{fraction - 1} / exact_sum(fraction, 1);
  return kLogOfTwo * twos + ratio * polynomial(kInverseOdds, ratio * ratio, 5) * 2;
}

double log_in_base(double number, Wide log_of_base) {
  if (number > 0 && number < kInfinity) return (wide_log(number) / log_of_base).high;
  if (number == 0) return -kInfinity;
  return number > 0 ? kInfinity : kNan;
}

/// No double has a logarithm as large as this.
constexpr double kLargestPower = 800;

double wide_exp(Wide power) {
  if (std::abs(power.high) > kLargestPower) return power.high > 0 ? kInfinity : 0;
  const double twos = std::floor(power.high / kLogOfTwo.high + 0.5);
  const Wide near_one = polynomial(kExponentialTerms, power - kLogOfTwo * twos, 6);
  return std::ldexp(near_one.high, static_cast<int>(twos));
}

/// Below this, an angle is its own sine, tangent and so on.
constexpr double kTinyAngle = 0x1p-30;

}  // namespace

double sin(double angle) {
  if (std::abs(angle) < kTinyAngle) return angle;
  return std::isfinite(angle) ? wide_sine(angle, 0).high : kNan;
}

double cos(double angle) { return std::isfinite(angle) ? wide_sine(angle, 1).high : kNan; }

double tan(double angle) {
  if (std::abs(angle) < kTinyAngle) return angle;
  return std::isfinite(angle) ? (wide_sine(angle, 0) / wide_sine(angle, 1)).high : kNan;
}

double asin(double sine) {
  if (std::abs(sine) < kTinyAngle) return sine;
  if (!(std::abs(sine) <= 1)) return kNan;
  return std::copysign(first_quadrant_angle(std::abs(sine), other_side(sine)).high, sine);
}

double acos(double cosine) {
  if (!(std::abs(cosine) <= 1)) return kNan;
  const Wide angle = first_quadrant_angle(other_side(cosine), std::abs(cosine));
  return (cosine < 0 ? kQuarterTurn * 2 - angle : angle).high;
}

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNan;
  double up = std::abs(y);
  double across = std::abs(x);
  if (std::isinf(up) || std::isinf(across)) {
    up = std::isinf(up) ? 1 : 0;
    across = std::isinf(across) ? 1 : 0;
  }
  Wide angle = up == 0 ? 0 : up / across;
  if (angle.high >= kTinyAngle * kTinyAngle) {
    int scale = 0;
    std::frexp(up > across ? up : across, &scale);
    angle = first_quadrant_angle(std::ldexp(up, -scale), std::ldexp(across, -scale));
  }
  return std::copysign((std::signbit(x) ? kQuarterTurn * 2 - angle : angle).high, y);
}

double exp(double power) { return std::isnan(power) ? kNan : wide_exp(power); }
double log(double number) { return log_in_base(number, 1); }
double log2(double number) { return log_in_base(number, kLogOfTwo); }
double log10(double number) { return log_in_base(number, kLogOfTen); }

double pow(double base, double power) {
  if (power == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(power)) return kNan;
  if (std::signbit(base)) {
    const bool is_whole = std::floor(power) == power;
    if (!is_whole && base != 0 && std::isfinite(base)) return kNan;
    const bool is_odd = is_whole && std::isfinite(power) && std::fmod(power, 2) != 0;
    return is_odd ? -pow(-base, power) : pow(-base, power);
  }
  if (base == 0 || std::isinf(base) || std::abs(power) > 0x1p80) {
    return (base > 1) == (power > 0) ? kInfinity : 0;
  }
  return wide_exp(wide_log(base) * power);
}

}  // namespace sidestep::script::portable
