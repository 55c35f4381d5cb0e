#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sidestep::server {

using WallTime = std::chrono::system_clock::time_point;

/// The data folder, and the clock that dates its files. Names have no folder. A failure is a
/// std::system_error, and a write that fails may have been made in part.
class Disk {
 public:
  struct File {
    std::string name;
    std::uint64_t bytes = 0;
    WallTime changed;
  };

  virtual ~Disk() = default;

  [[nodiscard]] virtual std::vector<File> list() const = 0;
  /// Gives less if the file ends sooner.
  [[nodiscard]] virtual std::string read(const std::string& name, std::uint64_t offset,
                                         std::size_t bytes) const = 0;

  /// Makes the file, or replaces it.
  virtual void write(const std::string& name, std::string_view bytes) = 0;
  /// The file must be there for these three.
  virtual void append(const std::string& name, std::string_view bytes) = 0;
  virtual void truncate(const std::string& name, std::uint64_t bytes) = 0;
  /// Fails rather than replace a file.
  virtual void rename(const std::string& from, const std::string& to) = 0;

  /// A file that is not there is no failure for these two. `sync` makes one outlast a power cut.
  virtual void sync(const std::string& name) = 0;
  virtual void remove(const std::string& name) = 0;

  /// In bytes. It never fails, and gives the most that it can if it cannot tell.
  [[nodiscard]] virtual std::uint64_t space_left() const = 0;
  [[nodiscard]] virtual WallTime now() const = 0;
};

/// A real folder, which nobody else can open while this lasts. Makes it if need be. Throws
/// config::Error if it cannot be written to, or is in use.
[[nodiscard]] std::unique_ptr<Disk> open_data_folder(const std::string& path);

}  // namespace sidestep::server
