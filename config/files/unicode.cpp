#include "config/files/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <optional>

namespace sidestep::config {
namespace {

using namespace std::string_view_literals;

const utf8proc_uint8_t* as_utf8(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// An encoding of more than one byte a unit.
struct WideEncoding {
  std::size_t unit_bytes;
  bool big_endian;

  [[nodiscard]] char32_t unit_at(std::string_view bytes, std::size_t at) const {
    char32_t unit = 0;
    for (std::size_t i = 0; i < unit_bytes; ++i) {
      unit = unit << 8 | as_utf8(bytes)[at + (big_endian ? i : unit_bytes - 1 - i)];
    }
    return unit;
  }
};

/// Every format that we read starts with ASCII, so the zero bytes tell when there is no mark.
std::optional<WideEncoding> wide_encoding_of(std::string_view bytes) {
  for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    if (bytes.size() < encoding.unit_bytes) continue;
    const char32_t first = encoding.unit_at(bytes, 0);
    if (first == 0xFEFF || (first > 0 && first < 0x80)) return encoding;
  }
  return std::nullopt;
}

std::string from_wide(std::string_view bytes, WideEncoding encoding) {
  std::string text;
  const std::size_t step = encoding.unit_bytes;
  text.reserve(bytes.size() / step * 4);
  for (std::size_t at = 0; at + step <= bytes.size(); at += step) {
    char32_t code = encoding.unit_at(bytes, at);
    if (code >> 10 == 0xD800 >> 10 && at + 2 * step <= bytes.size()) {
      const char32_t low = encoding.unit_at(bytes, at + step);
      if (low >> 10 == 0xDC00 >> 10) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
        at += step;
      }
    }
    append_code_point(text, code);
  }
  return text;
}

/// How many of the first bytes are sound UTF-8.
std::size_t utf8_length(std::string_view bytes) {
  std::size_t at = 0;
  while (at < bytes.size()) {
    utf8proc_int32_t code = 0;
    const auto length = is_ascii(bytes[at]) ? 1
                                            : utf8proc_iterate(as_utf8(bytes) + at,
                                                               std::ssize(bytes.substr(at)), &code);
    if (length <= 0) break;
    at += length;
  }
  return at;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = c == '\r' ? '\n' : c;
  }
  text.resize(kept);
}

}  // namespace

void append_code_point(std::string& text, char32_t code) {
  auto point = static_cast<utf8proc_int32_t>(code);
  if (!utf8proc_codepoint_valid(point)) point = 0xFFFD;
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(point, bytes.data());
  for (int i = 0; i < length; ++i) text += static_cast<char>(bytes[i]);
}

// A file that several editors have saved can mix the two encodings.
std::string to_valid_utf8(std::string_view bytes) {
  constexpr auto kFrom0x80 = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ"sv;
  std::string text;
  text.reserve(bytes.size() + 2 * (bytes.size() - std::ranges::count_if(bytes, is_ascii)));
  while (true) {
    const std::size_t sound = utf8_length(bytes);
    text += bytes.substr(0, sound);
    if (sound == bytes.size()) return text;
    const char32_t byte = as_utf8(bytes)[sound];
    append_code_point(text, byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte);
    bytes.remove_prefix(sound + 1);
  }
}

bool is_utf8(std::string_view bytes) {
  return !wide_encoding_of(bytes) && utf8_length(bytes) == bytes.size();
}

std::string decode_text(std::string bytes) {
  if (const auto encoding = wide_encoding_of(bytes)) {
    bytes = from_wide(bytes, *encoding);
  } else if (utf8_length(bytes) < bytes.size()) {
    bytes = to_valid_utf8(bytes);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
  unify_line_ends(bytes);
  return bytes;
}

std::string fold(std::string_view name) {
  std::string text{trim(name)};
  // Ordering accents takes quadratic time, and no file's name is longer than this.
  constexpr std::size_t kLongestName = 255;
  if (text.size() > kLongestName || std::ranges::all_of(text, is_ascii)) {
    for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return text;
  }
  text = to_valid_utf8(text);
  utf8proc_uint8_t* folded = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE);
  const auto length = utf8proc_map(as_utf8(text), std::ssize(text), &folded, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner{folded, std::free};
  return length < 0 ? text : std::string(folded, folded + length);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\n\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace sidestep::config
