#include "server/core/escape.hpp"

#include <fmt/core.h>

#include <cstdint>
#include <optional>

namespace sidestep::server {
namespace {

struct CodePoint {
  std::uint32_t value = 0;
  std::size_t bytes = 1;
};

std::optional<CodePoint> first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return CodePoint{lead, 1};
  const std::size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < bytes) return std::nullopt;
  std::uint32_t value = lead & (0x7FU >> bytes);
  for (const char next : text.substr(1, bytes - 1)) {
    if ((next & 0xC0) != 0x80) return std::nullopt;
    value = value << 6 | (next & 0x3F);
  }
  constexpr std::uint32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = value >= 0xD800 && value <= 0xDFFF;
  if (value < kLeastOfLength[bytes] || value > 0x10FFFF || surrogate) return std::nullopt;
  return CodePoint{value, bytes};
}

/// Control characters, Unicode's line breaks, and the marks that reverse the text after them.
bool steers_display(std::uint32_t value) {
  return value < 0x20 || (value >= 0x7F && value <= 0x9F) || (value >= 0x2028 && value <= 0x202E) ||
         (value >= 0x2066 && value <= 0x2069);
}

std::string escape_text(std::string_view text, bool as_json) {
  std::string out;
  while (!text.empty()) {
    const std::optional<CodePoint> point = first_code_point(text);
    const std::size_t bytes = point ? point->bytes : 1;
    if (!point) {
      out +=
          as_json ? "\\ufffd" : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (point->value == '\n') {
      out += "\\n";
    } else if (steers_display(point->value)) {
      out += fmt::format("\\u{:04x}", point->value);
    } else {
      if (point->value == '\\' || (as_json && point->value == '"')) out += '\\';
      out += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return out;
}

}  // namespace

std::string escape_for_terminal(std::string_view text) { return escape_text(text, false); }

std::string json_quoted(std::string_view text) { return '"' + escape_text(text, true) + '"'; }

}  // namespace sidestep::server
