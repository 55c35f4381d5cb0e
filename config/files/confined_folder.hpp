#pragma once

#include <map>
#include <set>
#include <string>

namespace sidestep::config {

/// The files under one folder, on the disk or built in, and no others. Paths are from the folder,
/// with slashes, and names match exactly on every system. A symbolic link is followed if it ends
/// inside; for one that does not, each method throws Error, and shows nothing of what is there.
class ConfinedFolder {
 public:
  /// Takes what `folder_of` gives. The folder itself may be reached through links.
  explicit ConfinedFolder(std::string folder) : folder_{std::move(folder)} {}

  /// What is in a subfolder such as "rules/", or in "", as of the first time that it was asked.
  /// Nothing if there is no such subfolder.
  const std::set<std::string>& names_in(const std::string& subfolder);
  bool has(const std::string& file);
  /// As `read_text`, for a file that it has.
  [[nodiscard]] std::string read(const std::string& file, std::size_t max_bytes) const;

 private:
  [[nodiscard]] std::set<std::string> list_on_disk(const std::string& subfolder) const;
  [[nodiscard]] std::string real_path(const std::string& path) const;

  std::string folder_;
  std::map<std::string, std::set<std::string>> listings_;
};

}  // namespace sidestep::config
