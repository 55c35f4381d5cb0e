#pragma once

#include <string>
#include <variant>

#include "server/core/mailbox.hpp"
#include "server/simulation/room_facts.hpp"

namespace sidestep::server {

// What a room hands over to be written.

/// It has all that a new file must start with.
struct CheckpointEntry {
  RoomFacts facts;
  SavedRoom room;
  bool after_gap = false;  ///< Entries before it were dropped.
  bool last = false;
  /// The journal writer sets it to ask the room for another, once a disk that failed works again.
  std::shared_ptr<std::atomic<bool>> another_wanted;
};

struct StepsEntry {
  std::string steps;  ///< A serialised stored::Steps.
};

struct ScriptEntry {
  std::shared_ptr<const ScriptSource> script;
};

struct ClosingEntry {
  bool saved = false;  ///< The room is to come back when the server does.
};

/// From recovery, in place of all that the room would have sent.
struct UnrecoverableEntry {
  std::string why;
};

struct JournalEntry {
  std::uint64_t seed = 0;  ///< The room's.
  std::size_t bytes = 0;   ///< About how much memory it takes.
  std::variant<CheckpointEntry, StepsEntry, ScriptEntry, ClosingEntry, UnrecoverableEntry> content;
};

/// All that the journal writer shares with the workers. Nobody waits for it.
struct JournalQueue {
  explicit JournalQueue(const config::JournalSettings& chosen) : settings{chosen} {}

  void post(JournalEntry entry) {
    queued_bytes += entry.bytes;
    entries.post(std::move(entry));
  }

  const config::JournalSettings settings;
  Mailbox<JournalEntry> entries;
  std::atomic<std::size_t> queued_bytes{0};  ///< Posted, and not yet written.
  std::atomic<std::uint64_t> rounds{0};      ///< How often the writer has written all it took.
};

}  // namespace sidestep::server
