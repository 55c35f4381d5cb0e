#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

#include "config/error.hpp"

namespace sidestep::config {

inline constexpr std::string_view kBuiltinPrefix = "builtin:";

/// The whole file, with "\n" line ends and no byte-order mark. "builtin:NAME" is a file of
/// config/worlds/. Throws Error if it cannot be read, is not a regular file, is longer than
/// `max_bytes` or is not UTF-8.
std::string read_text(const std::filesystem::path& file, std::size_t max_bytes);

/// The steps of `read_text`, for a file that may not be text. `check_text` throws unless `is_text`.
std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes);
bool is_text(std::string_view bytes);
void check_text(std::string_view bytes, const std::filesystem::path& file);
std::string tidy_text(std::string text);

/// Where the text of a file stands that follows `start`.
SourcePosition position_after(std::string_view start, const std::filesystem::path& file);

/// The file that `holder` means when it names `reference`; with no holder, the one that the user
/// means. Backslashes separate folders too. Where no file has that very name, one that differs in
/// letter case or in the encoding of its accents will do. Throws Error if several do, or for a URL.
std::filesystem::path resolve(const std::filesystem::path& holder, const std::string& reference);

/// What goes before a name to make the path of a file beside this one: "games/", "builtin:" or "".
std::string folder_of(const std::filesystem::path& file);

bool is_builtin(const std::filesystem::path& file);
bool is_url(std::string_view reference);

}  // namespace sidestep::config
