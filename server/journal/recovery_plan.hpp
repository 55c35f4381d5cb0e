#pragma once

#include <list>
#include <variant>

#include "protocol/journal/journal.pb.h"
#include "protocol/journal/records.hpp"
#include "server/journal/journal_writer.hpp"

namespace sidestep::server {

/// All that a room is recovered from: its newest sound checkpoint, and what was written after it.
struct RecoveryPlan {
  struct Record {
    journal::RecordKind kind{};
    std::size_t offset = 0;
    std::string packed;
  };
  /// Records are lost here.
  struct Gap {
    std::optional<journal::RecordKind> kind;  ///< If it is known to be one record.
  };

  enum class Source { kJournal, kStore, kSleep };

  Source source = Source::kJournal;
  stored::Header header;
  config::Limits limits;  ///< For playing it again.
  RoomFacts facts;
  std::shared_ptr<const ScriptSource> script;          ///< The checkpoint's.
  std::shared_ptr<const ScriptSource> present_script;  ///< What stands in for one that is lost.
  std::vector<std::variant<Record, Gap>> entries;      ///< The checkpoint is the first.
  sim::Table saves;  ///< Those that the checkpoint has left out, by user_id.

  std::string file;  ///< That has the checkpoint.
  std::uint64_t checkpoint_tick = 0;
  std::uint64_t ticks = 0;      ///< In all the sound steps.
  std::vector<Profile> people;  ///< All who may have a seat by its end.
  bool damaged = false;         ///< Something that was read for it is.
  bool in_doubt = false;        ///< The world or the script may not be the recorded one.
  bool closes = false;          ///< Its steps say that the room closed.
};

/// Decides which of the folder's rooms come back from their journals, without playing any of them,
/// and tells the journal writer of every file. The oldest room is first. `stored` are those that
/// the store brings back. The limits are for a room whose own are lost.
std::list<RecoveryPlan> plan_recoveries(JournalWriter& writer, const HostedWorlds& worlds,
                                        const config::Limits& limits,
                                        const std::list<RecoveryPlan>& stored);

}  // namespace sidestep::server
