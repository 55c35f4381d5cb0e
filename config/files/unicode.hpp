#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace sidestep::config {

/// How many of the first bytes are sound UTF-8.
std::size_t utf8_length(std::string_view bytes);

/// Each byte that is not part of a UTF-8 character becomes U+FFFD.
std::string to_valid_utf8(std::string_view bytes);

/// Any bytes as one line of valid UTF-8 that cannot steer a terminal.
std::string escape_for_terminal(std::string_view bytes);

/// The same, as a JSON string with its quotes. Invalid UTF-8 becomes U+FFFD.
std::string json_quoted(std::string_view bytes);
void append_json_quoted(std::string& out, std::string_view bytes);

/// A form in which names are equal if they differ only in letter case, in how their accents are
/// encoded, or in the white space around them.
std::string fold(std::string_view name);

/// The same in every locale. Bytes outside ASCII stay as they are.
std::string ascii_lower(std::string_view text);

/// Appends it as UTF-8, or U+FFFD if it is not a character.
void append_code_point(std::string& text, char32_t code);

/// Without the white space at either end.
std::string_view trim(std::string_view text);

constexpr bool starts_a_character(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace sidestep::config
