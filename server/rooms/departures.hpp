#pragma once

#include "server/rooms/members.hpp"
#include "server/rooms/script_output.hpp"

namespace sidestep::server {

/// Those whom a room's script has removed. They have left its world, but each keeps their
/// connection until the messages that were waiting for them have arrived, or for a second at most.
/// Only then is the I/O thread told.
class Departures {
 public:
  /// The context must outlive it.
  explicit Departures(const RoomContext& room) : room_{&room} {}

  /// With no `kick_reason`, they go because the room is closing. The member lasts until `remove`.
  Member& add(std::unique_ptr<Member> member, std::optional<std::string> kick_reason);
  void remove(PlayerId player) { departures_.erase(player); }
  /// Null if they are not here.
  [[nodiscard]] Member* find(PlayerId player) const;

  /// The room is reported as closed once nobody's messages are still on their way.
  void close_room(const std::string& reason) { close_reason_ = reason; }

  /// Once a tick.
  void publish(Time now);

 private:
  struct Departure {
    std::unique_ptr<Member> member;
    std::optional<std::string> kick_reason;  ///< Until it is reported.
    std::optional<Time> deadline;
  };

  const RoomContext* room_;
  std::map<PlayerId, Departure> departures_;
  std::optional<std::string> close_reason_;
  bool reported_closed_ = false;
};

}  // namespace sidestep::server
