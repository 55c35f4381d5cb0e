#pragma once

#include <cstdint>
#include <span>

#include "client/native/session.hpp"

namespace sidestep::client {

/// Counts one session's violations: snapshots that do not decode, or that show a solid player
/// inside a wall, a floor or a ceiling of their own level. An entity is no wall, and a player in a
/// container is in none.
class Referee {
 public:
  /// Call it after each packet, with what the session made of it and the messages that it held.
  void watch(const Session& session, Session::Read read,
             std::span<const v1::ServerMessage> messages);

  [[nodiscard]] std::uint64_t violations() const { return proven_ + suspects_.size(); }

 private:
  /// Over UDP the news that a wall is gone can arrive after a snapshot of someone standing there,
  /// so the latest sightings can still be excused.
  struct Suspect {
    std::uint32_t tick = 0;
    std::vector<protocol::EntityState> players;
  };

  void inspect(const Session& session);
  void excuse(std::uint32_t changed_tick, const protocol::WorldData& world);

  std::uint64_t proven_ = 0;
  std::vector<Suspect> suspects_;
  std::vector<std::uint32_t> in_walls_;  ///< Slots to look at again, even if they do not move.
};

}  // namespace sidestep::client
