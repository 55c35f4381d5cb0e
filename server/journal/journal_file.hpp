#pragma once

#include "protocol/journal/journal.pb.h"
#include "protocol/journal/records.hpp"

namespace sidestep::server {

/// No file is read that is longer than this.
inline constexpr std::size_t kMostJournalBytes = std::size_t{2} << 30;

/// A journal in memory, with its checksums checked. Every member may throw journal::Unreadable.
class JournalFile {
 public:
  explicit JournalFile(std::string bytes);
  JournalFile(const JournalFile&) = delete;
  JournalFile& operator=(const JournalFile&) = delete;

  [[nodiscard]] const stored::Header& header() const { return header_; }
  [[nodiscard]] const journal::Record& world() const { return scan_.records[1]; }
  [[nodiscard]] const std::vector<journal::Record>& records() const { return scan_.records; }

  /// Places in `records()`, in order. There is at least one.
  [[nodiscard]] const std::vector<std::size_t>& checkpoints() const { return checkpoints_; }
  /// The last at or before the tick, or else the first.
  [[nodiscard]] std::size_t checkpoint_at(std::uint64_t tick) const;

  [[nodiscard]] bool has_our_rules() const {
    return header_.rules_version() == journal::kRulesVersion;
  }
  [[nodiscard]] bool is_finished() const {
    return records().back().kind == journal::RecordKind::kEnd;
  }
  [[nodiscard]] std::size_t sound_bytes() const { return scan_.sound_bytes; }
  [[nodiscard]] std::size_t torn_bytes() const { return bytes_.size() - scan_.sound_bytes; }

 private:
  std::string bytes_;
  journal::Scan scan_;
  stored::Header header_;
  std::vector<std::size_t> checkpoints_;
};

/// Throws journal::Unreadable unless it starts with a header, a world, a script and a checkpoint.
void insist_on_opening(const journal::Scan& scan);

/// From the first few kilobytes of a file. Throws journal::Unreadable.
stored::Header read_journal_header(std::string_view start);

/// A match for spectators to watch.
struct Recording {
  std::shared_ptr<const JournalFile> file;
  std::size_t checkpoint = 0;  ///< Where they come in.
};

}  // namespace sidestep::server
