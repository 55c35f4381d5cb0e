#pragma once

#include <string>
#include <string_view>

namespace sidestep::config {

/// Text as UTF-8 with "\n" line ends and no byte-order mark. The bytes may be UTF-8, UTF-16 or
/// UTF-32; any that are none of those are read as Windows-1252, which covers Latin-1.
std::string decode_text(std::string bytes);

/// Whether `decode_text` would keep its characters as they are.
bool is_utf8(std::string_view bytes);

/// Keeps what is UTF-8 already, and reads any other byte as Windows-1252.
std::string to_valid_utf8(std::string_view bytes);

/// A form in which names are equal if they differ only in letter case, in how their accents are
/// encoded, or in the white space around them.
std::string fold(std::string_view name);

/// Appends it as UTF-8, or U+FFFD if it is not a character.
void append_code_point(std::string& text, char32_t code);

/// Without the white space at either end.
std::string_view trim(std::string_view text);

}  // namespace sidestep::config
