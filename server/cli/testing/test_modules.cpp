#include "server/cli/testing/test_modules.hpp"

#include <algorithm>

namespace sidestep::cli {

// A game's modules require one another from the script's folder, so that comes first.
TestModules::TestModules(const std::string& home, std::vector<std::string> script_folders)
    : home_{home}, paths_{std::move(script_folders)} {
  const auto own = std::ranges::find(paths_, home);
  if (own == paths_.end()) {
    paths_.push_back(home);
  } else {
    std::rotate(paths_.begin(), own, own + 1);
  }
  for (const std::string& path : paths_) folders_.emplace_back(path);
}

script::Modules TestModules::modules() {
  const auto near_miss = [this](const std::string& path) {
    std::string meant;
    for (server::ModuleFolder& folder : folders_) {
      if (meant.empty()) meant = folder.modules().near_miss(path);
      if (meant.empty()) meant = folder.modules().near_miss("tests/" + path);
    }
    return meant;
  };
  return {.open = [this](const std::string& file) { return open(file); }, .near_miss = near_miss};
}

script::ModuleFile TestModules::open(const std::string& file) {
  for (std::size_t at = 0; at < paths_.size(); ++at) {
    if (file.starts_with("tests/") && paths_[at] != home_) continue;
    script::ModuleFile contents = folders_[at].modules().open(file);
    if (std::holds_alternative<std::monostate>(contents)) continue;
    found_in_[file] = paths_[at];
    return contents;
  }
  return {};
}

std::string TestModules::path_of(const std::string& file) const {
  const auto found = found_in_.find(file);
  return (found != found_in_.end() ? found->second : home_) + file;
}

}  // namespace sidestep::cli
