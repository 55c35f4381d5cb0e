#include "script/runtime/portable_math.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace sidestep::script::portable {
namespace {

struct MathCase {
  const char* name;
  double (*ours)(double, double);
  long double (*wider)(long double, long double);
  int least_power;  ///< Arguments are of either sign, and up to 2 to a power from here
  int most_power;   ///< to here.
};

#define OF_ONE(name)                               \
  #name, [](double x, double) { return name(x); }, \
      [](long double x, long double) { return std::name(x); }
#define OF_TWO(name) #name, name, [](long double x, long double y) { return std::name(x, y); }

const MathCase kMathCases[] = {
    {OF_ONE(sin), -40, 40},     {OF_ONE(cos), -40, 40},      {OF_ONE(tan), -40, 40},
    {OF_ONE(asin), -40, 1},     {OF_ONE(acos), -40, 1},      {OF_ONE(exp), -40, 10},
    {OF_ONE(log), -1070, 1023}, {OF_ONE(log2), -1070, 1023}, {OF_ONE(log10), -1070, 1023},
    {OF_TWO(atan2), -60, 60},   {OF_TWO(pow), -8, 8}};

class PortableMath : public testing::TestWithParam<MathCase> {
 protected:
  /// Zeros by their signs, and any NaN as any other.
  static void expect_as_in_c(double x, double y) {
    const double ours = GetParam().ours(x, y);
    const auto theirs = static_cast<double>(GetParam().wider(x, y));
    if (std::isnan(ours) && std::isnan(theirs)) return;
    const bool is_exact = theirs == 0 || std::isinf(theirs);
    const bool is_near = ours == theirs || (!is_exact && std::nextafter(ours, theirs) == theirs);
    EXPECT_TRUE(is_near && std::signbit(ours) == std::signbit(theirs))
        << std::hexfloat << x << ", " << y << " gives " << ours << ", and not " << theirs;
  }
};

TEST_P(PortableMath, IsWithinOneBitOfWiderArithmetic) {
  std::mt19937_64 random{1};
  const auto draw = [&] {
    const int powers = GetParam().most_power - GetParam().least_power + 1;
    const double fraction = static_cast<double>(random() >> 11) / 0x1p52 - 1;
    return std::ldexp(fraction, GetParam().least_power + static_cast<int>(random() % powers));
  };
  for (int count = 0; count < 20'000 && !HasFailure(); ++count) {
    const double x = draw();
    expect_as_in_c(x, count % 4 == 0 ? std::round(draw()) : draw());
  }
}

TEST_P(PortableMath, HasTheSpecialCasesOfC) {
  const double special[] = {0.0, -0.0, 1,    -1,     2,        -2,        3,
                            -3,  0.5,  -0.5, 5e-324, HUGE_VAL, -HUGE_VAL, kNan};
  for (const double x : special) {
    for (const double y : special) expect_as_in_c(x, y);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, PortableMath, testing::ValuesIn(kMathCases),
                         [](const auto& row) { return std::string{row.param.name}; });

TEST(PortablePowers, AreExactWhereTheResultIsADouble) {
  double power = 1;
  for (int exponent = 0; exponent <= 22; ++exponent, power *= 10) {
    EXPECT_EQ(pow(10, exponent), power);
    EXPECT_EQ(log10(power), exponent);
  }
  for (int exponent = -1074; exponent <= 1023; ++exponent) {
    EXPECT_EQ(pow(2, exponent), std::ldexp(1, exponent));
    EXPECT_EQ(log2(std::ldexp(1, exponent)), exponent);
  }
  EXPECT_EQ(pow(144, 0.5), 12);
  EXPECT_EQ(pow(-3, 3), -27);
}

}  // namespace
}  // namespace sidestep::script::portable
