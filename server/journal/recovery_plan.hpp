#pragma once

#include <span>
#include <variant>

#include "server/journal/survey.hpp"
#include "server/simulation/hosted_world.hpp"
#include "server/simulation/saved_room.hpp"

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

  stored::Header header;
  std::shared_ptr<const HostedWorld> world;
  std::shared_ptr<const ScriptSource> script;          ///< The checkpoint's.
  std::shared_ptr<const ScriptSource> present_script;  ///< What stands in for one that is lost.
  std::vector<std::variant<Record, Gap>> entries;      ///< The checkpoint is the first.

  std::string file;  ///< That has the checkpoint.
  std::uint64_t checkpoint_tick = 0;
  std::uint64_t ticks = 0;      ///< In all the sound steps.
  std::vector<Profile> people;  ///< All who may have a seat by its end.
  bool damaged = false;         ///< Something that was read for it is.
  bool in_doubt = false;        ///< The world or the script may not be the recorded one.
  bool closes = false;          ///< Its steps say that the room closed.
};

/// Finds rooms' recovery plans. Rooms with the same map and settings share one world, which is one
/// of those that are hosted if it can be.
class RecoveryPlanner {
 public:
  /// Both must outlive it.
  RecoveryPlanner(const Disk& disk, const HostedWorlds& hosted) : disk_{&disk}, hosted_{&hosted} {}

  /// Reads only as many parts as it must. Throws journal::Unreadable if too little is left of them,
  /// and std::system_error.
  RecoveryPlan find(FoundRoom& room);

 private:
  std::shared_ptr<const HostedWorld> find_world(FoundRoom& room, RecoveryPlan& plan);
  std::shared_ptr<const HostedWorld> decode_world(const journal::Record& record);
  std::shared_ptr<const ScriptSource> find_script(std::span<FoundPart> parts,
                                                  std::size_t checkpoint, RecoveryPlan& plan);

  const Disk* disk_;
  const HostedWorlds* hosted_;
  std::map<std::string, std::shared_ptr<const HostedWorld>> worlds_;  ///< By their record.
};

}  // namespace sidestep::server
