#pragma once

#include <filesystem>

#include "server/journal/disk.hpp"

namespace sidestep::server {

/// A real folder, which no other DataFolder can have while this one lasts.
class DataFolder final : public Disk {
 public:
  /// Makes it if need be. Throws config::Error if it cannot be written to, or is in use.
  explicit DataFolder(std::filesystem::path path);
  ~DataFolder() override;
  DataFolder(const DataFolder&) = delete;
  DataFolder& operator=(const DataFolder&) = delete;

  [[nodiscard]] std::vector<File> list() const override;
  [[nodiscard]] std::string read(const std::string& name, std::uint64_t offset,
                                 std::size_t bytes) const override;
  void write(const std::string& name, std::string_view bytes) override;
  void append(const std::string& name, std::string_view bytes) override;
  void truncate(const std::string& name, std::uint64_t bytes) override;
  void rename(const std::string& from, const std::string& to) override;
  void sync(const std::string& name) override;
  void remove(const std::string& name) override;
  [[nodiscard]] std::uint64_t space_left() const override;
  [[nodiscard]] WallTime now() const override { return std::chrono::system_clock::now(); }

 private:
  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace sidestep::server
