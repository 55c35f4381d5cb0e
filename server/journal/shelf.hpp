#pragma once

#include <deque>
#include <map>
#include <set>

#include "config/settings/settings.hpp"
#include "server/journal/disk.hpp"

namespace sidestep::server {

/// Keeps account of the folder's journals, finishes those that are done with, and deletes the
/// finished ones that are past the settings' limits. It logs failures, and throws nothing.
class Shelf {
 public:
  /// The disk must outlive it.
  Shelf(Disk& disk, const config::JournalSettings& settings);

  /// A journal is there, and is this long.
  void put(const std::string& name, std::uint64_t bytes);
  void put_finished(const Disk::File& file);

  /// Cuts the file to its sound bytes, and marks it as one that no room is to be recovered from.
  /// If that fails, `tidy` tries again.
  void finish(const std::string& name, std::uint64_t sound_bytes);
  /// The same, but in `tidy`, and only once its successor would outlast a power cut.
  void supersede(const std::string& name, std::uint64_t sound_bytes, const std::string& successor);

  /// Finishing waits for the disk, so at most so many files are tried.
  void tidy(std::size_t most_finishes);

  [[nodiscard]] bool has(const std::string& name) const { return sizes_.contains(name); }
  /// Whether journal.keep_bytes is passed, with nothing left to delete.
  [[nodiscard]] bool overflows() const;

 private:
  struct Ending {
    std::string name;
    std::uint64_t sound_bytes = 0;
    std::string successor;
    bool has_failed = false;
  };

  void try_to_finish(Ending ending);
  void forget(const std::string& name);
  [[nodiscard]] bool is_too_full() const;

  Disk* disk_;
  config::JournalSettings settings_;
  std::map<std::string, std::uint64_t> sizes_;
  std::uint64_t total_bytes_ = 0;
  std::set<std::pair<WallTime, std::string>> finished_;
  std::deque<Ending> endings_;
};

}  // namespace sidestep::server
