#pragma once

#include <span>
#include <string_view>

namespace sidestep::config {

/// A file that `sidestep_embed` (embed.cmake) compiled into the program.
struct EmbeddedFile {
  std::string_view name;  ///< Its path from the root that it was given, with slashes.
  std::string_view bytes;
};

/// Everything in config/worlds/. The path "builtin:NAME" names one.
std::span<const EmbeddedFile> builtin_files();

}  // namespace sidestep::config
