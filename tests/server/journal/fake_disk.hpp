#pragma once

#include <map>
#include <optional>

#include "server/journal/disk.hpp"

namespace sidestep::server {

/// A folder in memory, which can fill up, or end the server in the middle of any write.
class FakeDisk final : public Disk {
 public:
  /// No `std::exception`, so nothing in the server catches it.
  struct Crash {};

  struct Contents {
    std::string bytes;
    WallTime changed;
  };

  [[nodiscard]] std::vector<File> list() const override;
  [[nodiscard]] std::string read(const std::string& name, std::uint64_t offset,
                                 std::size_t bytes) const override;
  void write(const std::string& name, std::string_view bytes) override;
  void append(const std::string& name, std::string_view bytes) override;
  void truncate(const std::string& name, std::uint64_t bytes) override;
  void rename(const std::string& from, const std::string& to) override;
  void sync(const std::string& name) override;
  void remove(const std::string& name) override;
  [[nodiscard]] std::uint64_t space_left() const override { return free_bytes.value_or(SIZE_MAX); }
  [[nodiscard]] WallTime now() const override { return clock; }

  /// The names that end in ".journal", in order.
  [[nodiscard]] std::vector<std::string> journals() const;
  [[nodiscard]] std::size_t total_bytes() const;

  std::map<std::string, Contents> files;
  WallTime clock{std::chrono::hours{24 * 20'000}};
  std::optional<std::size_t> free_bytes;  ///< What is deleted or cut off adds to it.
  bool writes_fail = false;               ///< As on a broken disk, not a full one.
  bool syncs_fail = false;
  /// Each byte written is a moment, and so is each call that changes something.
  std::optional<std::size_t> moments_until_crash;

 private:
  void take_a_moment();
  void resize(const std::string& name, std::size_t bytes);
  [[nodiscard]] const Contents& existing(const std::string& name) const;
};

}  // namespace sidestep::server
