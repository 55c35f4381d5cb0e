#pragma once

#include <functional>
#include <list>
#include <set>

#include "config/settings/settings.hpp"
#include "server/core/metrics.hpp"
#include "server/journal/disk.hpp"

namespace sidestep::server {

/// Keeps account of the folder's journals, finishes those that are done with, sets aside those that
/// are damaged, and deletes the finished ones that are past the settings' limits or in the way. It
/// logs its own failures, and does not throw them.
class JournalRetention {
 public:
  /// Files that a damaged room is recovered from, which a crash would make it need again.
  struct RecoveryFiles {
    std::map<std::string, std::string> damaged;  ///< What is wrong with each.
    std::vector<std::string> held;
  };

  /// A file that no more will be written to.
  struct Ending {
    std::string name;
    std::uint64_t sound_bytes = 0;
    RecoveryFiles recovery_files;  ///< They are disposed of first, and may include it.
    std::string successor;         ///< The room's next file, until it has been synced.
    bool has_failed = false;
  };

  /// The disk and the metrics must outlive it.
  JournalRetention(Disk& disk, const config::JournalSettings& settings, Metrics& metrics)
      : disk_{&disk}, settings_{settings}, metrics_{&metrics} {}

  /// A journal is there, and is this long.
  void put(const std::string& name, std::uint64_t bytes);
  void put_finished(const Disk::File& file);

  /// Cuts the file to its sound bytes, and marks it as one that no room is to be recovered from.
  /// If that fails, `tidy` tries again.
  void finish(Ending ending);
  /// The same for the last file of a room that has closed.
  void close(Ending last);
  /// The same, but in `tidy`, and only once its successor would outlast a power cut.
  void supersede(Ending ending) { endings_.push_back(std::move(ending)); }

  /// Renames the file, so that nothing reads, changes or deletes it again.
  void set_aside(const std::string& name, std::string_view why);
  /// Keeps the file from being deleted, until it is disposed of. Call it before it is finished.
  void hold(const std::string& name) { held_[name]; }
  /// Sets aside the damaged files, and lets the held ones be deleted in their turn.
  void dispose_of(const RecoveryFiles& recovery_files);

  /// Finishing waits for the disk, so at most so many files are tried.
  void tidy(std::size_t most_finishes);

  /// Each time that `write` finds the disk full, it deletes the oldest finished journal and calls
  /// it again. Throws what `write` does once that cannot help.
  void with_space(const std::function<void()>& write);

  [[nodiscard]] bool has(const std::string& name) const { return sizes_.contains(name); }
  /// Whether the disk has so much free, or would have once the files that are done with made way.
  bool reserve(std::uint64_t bytes);
  /// Whether open files take too much: the last `reserve` failed, or journal.keep_bytes is passed
  /// with nothing left to delete.
  [[nodiscard]] bool is_short_of_space() const;

 private:
  [[nodiscard]] bool make_way();
  void remove(const std::string& name);
  void forget(const std::string& name);
  [[nodiscard]] bool is_too_full() const;

  Disk* disk_;
  config::JournalSettings settings_;
  Metrics* metrics_;
  std::map<std::string, std::uint64_t> sizes_;
  std::uint64_t total_bytes_ = 0;
  bool has_reserve_ = true;
  std::set<std::pair<WallTime, std::string>> finished_;
  std::list<Ending> endings_;
  std::map<std::string, std::optional<WallTime>> held_;  ///< With when each was finished.
};

}  // namespace sidestep::server
