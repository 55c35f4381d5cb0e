#pragma once

#include <vector>

#include "config/files/confined_folder.hpp"
#include "script/modules.hpp"

namespace sidestep::server {

/// By each file's path from the script's folder.
using ModuleTexts = std::map<std::string, std::string>;
using ModuleData = std::map<std::string, sim::Value>;

/// Only these files, which must outlive the result. A data file that is not in `data` is parsed.
script::Modules stored_modules(const ModuleTexts& texts, const ModuleData& data);

/// Reads modules from the disk or the built-in files as they are required, and keeps them.
class ModuleFolder {
 public:
  /// Takes what `config::folder_of` gives.
  explicit ModuleFolder(const std::string& folder) : path_{folder}, folder_{folder} {}

  /// It refers to this.
  [[nodiscard]] script::Modules modules();

  [[nodiscard]] const ModuleTexts& texts() const { return texts_; }
  [[nodiscard]] const ModuleData& data() const { return data_; }
  /// The whole path of each file that was looked for, whether or not it was there.
  [[nodiscard]] const std::set<std::string>& looked_for() const { return looked_for_; }

 private:
  script::ModuleFile open(const std::string& file);
  void read(const std::string& file);
  std::string near_miss(const std::string& path);
  std::vector<std::string> stems_in(const std::string& subfolder);

  std::string path_;
  config::ConfinedFolder folder_;
  ModuleTexts texts_;
  ModuleData data_;
  std::size_t bytes_ = 0;
  std::set<std::string> looked_for_;
};

}  // namespace sidestep::server
