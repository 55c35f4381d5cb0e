#pragma once

#include <filesystem>
#include <string_view>

namespace sidestep::test {

/// A fresh folder that is removed with everything in it.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Writes the bytes as they are, making folders as needed, and returns the full path.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

/// The bytes of a file, or nothing if it is missing.
std::string read_file(const std::filesystem::path& file);

}  // namespace sidestep::test
