#pragma once

#include <filesystem>
#include <string>

namespace sidestep::server {

struct ScriptSource {
  std::filesystem::path file;
  std::string text;
};

/// The same however the file was saved. Throws config::Error.
ScriptSource read_script(const std::filesystem::path& file);

}  // namespace sidestep::server
