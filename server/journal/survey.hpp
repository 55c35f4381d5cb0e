#pragma once

#include <memory>

#include "protocol/journal/journal.pb.h"
#include "protocol/journal/records.hpp"
#include "server/journal/retention.hpp"

namespace sidestep::server {

/// A journal that was in the data folder at the start.
struct FoundPart {
  struct Contents {
    std::string bytes;
    journal::Scan scan;
    std::string fault;  ///< What is wrong with it, if anything is, beyond a torn tail.
  };

  /// Reads all of it, the first time. Throws std::system_error and journal::TooNew.
  const Contents& read(const Disk& disk);
  /// As far as is known, which is only once it has been read.
  [[nodiscard]] bool is_damaged() const { return contents && !contents->fault.empty(); }

  Disk::File file;
  stored::Header header;  ///< If its own is lost, the best that can be had.
  bool has_end_mark = false;
  bool marked_closed = false;  ///< By the file beside it.
  bool unreadable = false;     ///< The disk failed, which has been logged.
  std::unique_ptr<Contents> contents;
};

/// One room's journals, newest first.
using FoundRoom = std::vector<FoundPart>;

/// Sorts the folder's journals by room, newest room first. It reads only the ends of sound files,
/// since a folder may hold gigabytes of finished ones. Those of a later format are set aside.
std::vector<FoundRoom> survey_folder(Disk& disk, JournalRetention& retention);

}  // namespace sidestep::server
