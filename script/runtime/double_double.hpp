#pragma once

#include <cmath>

namespace sidestep::script::portable {

/// A number of about 106 bits, as the sum of two doubles. The compiler must not fuse a product with
/// a sum, and no product may overflow.
struct Wide {
  constexpr Wide(double upper = 0, double lower = 0) : high{upper}, low{lower} {}

  double high;  ///< The nearest double.
  double low;
};

constexpr Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double of_b = sum - a;
  return {sum, (a - (sum - of_b)) + (b - of_b)};
}

/// The same, if `a` is the larger.
constexpr Wide ordered_sum(double a, double b) {
  const double sum = a + b;
  return {sum, b - (sum - a)};
}

constexpr Wide exact_product(double a, double b) {
  const auto upper_half = [](double whole) {
    const double spread = whole * (0x1p27 + 1);
    return spread - (spread - whole);
  };
  const double a1 = upper_half(a);
  const double b1 = upper_half(b);
  const double a2 = a - a1;
  const double b2 = b - b1;
  const double product = a * b;
  return {product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2};
}

constexpr Wide operator-(Wide a) { return {-a.high, -a.low}; }

constexpr Wide operator+(Wide a, Wide b) {
  const Wide highs = exact_sum(a.high, b.high);
  const Wide lows = exact_sum(a.low, b.low);
  const Wide most = ordered_sum(highs.high, highs.low + lows.high);
  return ordered_sum(most.high, most.low + lows.low);
}

constexpr Wide operator-(Wide a, Wide b) { return a + -b; }

constexpr Wide operator*(Wide a, Wide b) {
  const Wide highs = exact_product(a.high, b.high);
  return ordered_sum(highs.high, highs.low + (a.high * b.low + a.low * b.high));
}

constexpr Wide operator/(Wide a, Wide b) {
  const double first = a.high / b.high;
  return ordered_sum(first, (a - b * first).high / b.high);
}

inline Wide square_root(Wide a) {
  const double first = std::sqrt(a.high);
  if (first == 0) return 0;
  return ordered_sum(first, (a - exact_product(first, first)).high / (2 * first));
}

}  // namespace sidestep::script::portable
