#include "server/scripts/script_source.hpp"

#include "config/files/read_text.hpp"

namespace sidestep::server {

ScriptSource read_script(const std::filesystem::path& file) {
  constexpr std::size_t kMostScriptBytes = 4 << 20;
  return {file, config::read_text(file, kMostScriptBytes)};
}

}  // namespace sidestep::server
