#include "script/runtime/portable_text.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "script/runtime/portable_math.hpp"

namespace sidestep::script::portable {

int format(char* out, std::size_t size, const char* form, double number) {
  const bool is_hexadecimal = lower(std::string_view{form}.back()) == 'a';
  if (!is_hexadecimal || std::fpclassify(number) != FP_SUBNORMAL) {
    return std::snprintf(out, size, form, canonical(number));
  }
  // Libraries disagree on the first digit of a subnormal. So this prints a normal number that has
  // its digits and an exponent as long, and then mends the exponent.
  int exponent = 0;
  const int length =
      std::snprintf(out, size, form, std::ldexp(std::frexp(number, &exponent), -999));
  std::ranges::copy(std::to_string(1 - exponent), out + std::string_view{out}.rfind("1000"));
  return length;
}

}  // namespace sidestep::script::portable
