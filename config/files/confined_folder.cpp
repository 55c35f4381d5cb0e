#include "config/files/confined_folder.hpp"

#include <algorithm>

#include "config/files/embedded_file.hpp"
#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"

namespace sidestep::config {
namespace {

/// The script's own path may be in any letter case, as that of any built-in file may.
std::set<std::string> list_builtin(const std::string& folder) {
  std::set<std::string> names;
  for (const EmbeddedFile& file : builtin_files()) {
    const std::string path = std::string{kBuiltinPrefix}.append(file.name);
    if (!ascii_lower(path).starts_with(ascii_lower(folder))) continue;
    const std::string rest = path.substr(folder.size());
    names.insert(rest.substr(0, rest.find('/')));
  }
  return names;
}

}  // namespace

const std::set<std::string>& ConfinedFolder::names_in(const std::string& subfolder) {
  if (const auto known = listings_.find(subfolder); known != listings_.end()) return known->second;
  const std::string path = subfolder.empty() ? "" : subfolder.substr(0, subfolder.size() - 1);
  std::set<std::string> names;
  if (path.empty() || has(path)) {
    names = is_builtin(folder_) ? list_builtin(folder_ + subfolder) : list_on_disk(path);
  }
  return listings_[subfolder] = std::move(names);
}

// By the listing, since a disk that ignores letter case would open a file under another name.
bool ConfinedFolder::has(const std::string& file) {
  const std::size_t name = file.rfind('/') + 1;
  return names_in(file.substr(0, name)).contains(file.substr(name));
}

std::string ConfinedFolder::read(const std::string& file, std::size_t max_bytes) const {
  return read_text(is_builtin(folder_) ? folder_ + file : real_path(file), max_bytes);
}

std::set<std::string> ConfinedFolder::list_on_disk(const std::string& subfolder) const {
  std::set<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry{real_path(subfolder), failure}, end;
       !failure && entry != end; entry.increment(failure)) {
    names.insert(entry->path().filename());
  }
  if (failure && failure != std::errc::not_a_directory) {
    SourcePosition{folder_ + subfolder}.fail("cannot list its folder: {}", failure.message());
  }
  return names;
}

std::string ConfinedFolder::real_path(const std::string& path) const {
  std::error_code failure;
  const auto root = std::filesystem::canonical(folder_ + ".", failure);
  if (failure) SourcePosition{folder_}.fail("cannot read its folder: {}", failure.message());
  const auto real = std::filesystem::canonical(root / path, failure);
  if (!failure && std::ranges::mismatch(root, real).in1 == root.end()) return real;
  std::error_code unreadable;
  if (!is_symlink(root / path, unreadable) && failure) {
    SourcePosition{folder_ + path}.fail("cannot read it: {}", failure.message());
  }
  // One message for both, or it would tell which files exist outside.
  SourcePosition{folder_ + path}.fail(
      "'{}' is a link that leads out of the script's folder, or nowhere", path);
}

}  // namespace sidestep::config
