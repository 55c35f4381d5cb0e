#include "tests/support/paths.hpp"

namespace sidestep::test {

std::filesystem::path source_dir() { return SOURCE_DIR; }

std::filesystem::path program() { return BINARY_DIR "/bin/sidestep"; }

std::optional<std::filesystem::path> outside_data() {
  std::filesystem::path folder{OUTSIDE_DIR};
  if (!std::filesystem::is_directory(folder)) return std::nullopt;
  return folder;
}

std::optional<std::filesystem::path> predictor_wasm() {
  const std::filesystem::path module = PREDICTOR_WASM;
  return module.empty() ? std::nullopt : std::optional{module};
}

}  // namespace sidestep::test
