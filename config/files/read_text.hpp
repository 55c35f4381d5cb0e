#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace sidestep::config {

/// The whole file as UTF-8, without a byte-order mark. Throws Error if it cannot be read or is
/// longer than `max_bytes`.
std::string read_text(const std::filesystem::path& file, std::size_t max_bytes);

/// The file that `holder` means when it names `reference`.
std::filesystem::path resolve(const std::filesystem::path& holder, const std::string& reference);

}  // namespace sidestep::config
