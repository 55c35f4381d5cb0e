#pragma once

#include <filesystem>
#include <string>

namespace sidestep::server {

struct ScriptSource {
  std::filesystem::path file;
  std::string text;
};

}  // namespace sidestep::server
