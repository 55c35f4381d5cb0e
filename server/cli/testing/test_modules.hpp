#pragma once

#include <deque>

#include "server/scripts/module_files.hpp"

namespace sidestep::cli {

/// What a game's tests can `require`: the game's own modules, by the names that its script uses,
/// and all that is under the folder that holds tests/.
class TestModules {
 public:
  /// Each is as `config::folder_of` gives it.
  TestModules(const std::string& home, std::vector<std::string> script_folders);

  /// It refers to this.
  [[nodiscard]] script::Modules modules();
  /// The whole path of a file that it has been asked for.
  [[nodiscard]] std::string path_of(const std::string& file) const;

 private:
  script::ModuleFile open(const std::string& file);

  std::string home_;
  std::vector<std::string> paths_;  ///< In the order in which they are searched.
  std::deque<server::ModuleFolder> folders_;
  std::map<std::string, std::string> found_in_;
};

}  // namespace sidestep::cli
