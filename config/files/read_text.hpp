#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace sidestep::config {

/// The whole file as UTF-8 with "\n" line ends and no byte-order mark, however it was saved.
/// "builtin:NAME" is a file of config/worlds/. Throws Error if it cannot be read, is not a regular
/// file, or is longer than `max_bytes` (a third of that, unless it is UTF-8).
std::string read_text(const std::filesystem::path& file, std::size_t max_bytes);

/// The two halves of `read_text`, for a file that may not be text.
std::string read_bytes(const std::filesystem::path& file, std::size_t max_bytes);
std::string text_of(std::string bytes, const std::filesystem::path& file, std::size_t max_bytes);

/// The file that `holder` means when it names `reference`; with no holder, the one that the user
/// means. Backslashes separate folders too. Where no file has that very name, one that differs in
/// letter case or in the encoding of its accents will do. Throws Error if several do, or for a URL.
std::filesystem::path resolve(const std::filesystem::path& holder, const std::string& reference);

bool is_builtin(const std::filesystem::path& file);
bool is_url(std::string_view reference);

}  // namespace sidestep::config
