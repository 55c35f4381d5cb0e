#include "sim/core/utf8.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace sidestep::sim {

bool is_utf8(std::string_view text) {
  constexpr std::array<std::uint32_t, 5> kLeastOfLength{0, 0, 0x80, 0x800, 0x10000};
  while (!text.empty()) {
    const auto lead = static_cast<std::uint8_t>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 1 || length > 4 || length > text.size()) return false;
    std::uint32_t code = lead & 0x7FU >> length;
    for (std::size_t at = 1; at < length; ++at) {
      if ((text[at] & 0xC0) != 0x80) return false;
      code = code << 6 | (text[at] & 0x3F);
    }
    if (code < kLeastOfLength[length] || code > 0x10FFFF || code >> 11 == 0xD800 >> 11) {
      return false;
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return true;
}

}  // namespace sidestep::sim
