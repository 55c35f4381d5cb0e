#include "config/files/unicode.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

namespace sidestep::config {
namespace {

constexpr utf8proc_int32_t kNoCharacter = -1;

const utf8proc_uint8_t* as_utf8(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

/// Takes a character from the front, or else one byte.
utf8proc_int32_t take_character(std::string_view& bytes) {
  utf8proc_int32_t code = static_cast<unsigned char>(bytes[0]);
  const auto length = code < 0x80 ? 1 : utf8proc_iterate(as_utf8(bytes), std::ssize(bytes), &code);
  bytes.remove_prefix(length > 0 ? length : 1);
  return length > 0 ? code : kNoCharacter;
}

/// Control characters, Unicode's line breaks, and the marks that reverse the text after them.
bool steers_display(utf8proc_int32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

void append_escaped(std::string& out, std::string_view bytes, bool as_json) {
  constexpr std::string_view kLetters = "\\n\"bfrt";
  const std::string_view have_letters = as_json ? "\\\n\"\b\f\r\t" : "\\\n";
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  const std::string_view plain{bytes.begin(), std::ranges::find_if_not(bytes, is_plain)};
  out += plain;
  for (bytes.remove_prefix(plain.size()); !bytes.empty();) {
    const std::string_view from = bytes;
    const utf8proc_int32_t code = take_character(bytes);
    if (code == kNoCharacter) {
      out += as_json ? "\\ufffd" : fmt::format("\\x{:02x}", static_cast<unsigned char>(from[0]));
    } else if (const std::size_t at = have_letters.find(from[0]); at != std::string_view::npos) {
      out += {'\\', kLetters[at]};
    } else if (steers_display(code)) {
      out += fmt::format("\\u{:04x}", code);
    } else {
      out += from.substr(0, from.size() - bytes.size());
    }
  }
}

}  // namespace

std::size_t utf8_length(std::string_view bytes) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t sound = bytes.size() - rest.size();
    if (take_character(rest) == kNoCharacter) return sound;
  }
  return bytes.size();
}

std::string to_valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) append_code_point(text, take_character(bytes));
  return text;
}

std::string escape_for_terminal(std::string_view bytes) {
  std::string text;
  append_escaped(text, bytes, false);
  return text;
}

void append_json_quoted(std::string& out, std::string_view bytes) {
  out += '"';
  append_escaped(out, bytes, true);
  out += '"';
}

std::string json_quoted(std::string_view bytes) {
  std::string text;
  append_json_quoted(text, bytes);
  return text;
}

std::string fold(std::string_view name) {
  std::string text = ascii_lower(trim(name));
  // Ordering accents takes quadratic time, and no file's name is longer than this.
  constexpr std::size_t kLongestName = 255;
  if (text.size() > kLongestName || std::ranges::all_of(text, is_ascii)) return text;
  utf8proc_uint8_t* folded = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE);
  const auto length = utf8proc_map(as_utf8(text), std::ssize(text), &folded, options);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner{folded, std::free};
  return length < 0 ? text : std::string(folded, folded + length);
}

std::string ascii_lower(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

void append_code_point(std::string& text, char32_t code) {
  auto point = static_cast<utf8proc_int32_t>(code);
  if (!utf8proc_codepoint_valid(point)) point = 0xFFFD;
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(point, bytes.data());
  for (int i = 0; i < length; ++i) text += static_cast<char>(bytes[i]);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\n\r";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace sidestep::config
