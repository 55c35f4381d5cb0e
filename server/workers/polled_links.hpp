#pragma once

#include <vector>

#include "server/rooms/room.hpp"
#include "server/sessions/packet_limiter.hpp"

namespace sidestep::server {

/// Those of a room's connections that it reads by itself, just before each tick.
class PolledLinks {
 public:
  /// The services must outlive it.
  explicit PolledLinks(WorkerServices& services) : services_{&services} {}

  /// The member's session must last until it is removed.
  void add(ConnectionId connection, Member& member, Time now) {
    links_.push_back(
        {connection, &member, PacketLimiter{services_->limits.packets_per_second}, now});
  }
  /// Gives the room the connection's last words first.
  void remove(ConnectionId connection, Room& room, const LinkOutputs& outputs, Time now);
  [[nodiscard]] bool empty() const { return links_.empty(); }

  /// Gives the room all that has arrived.
  void read(Room& room, const RoomThreads& threads, Time now);

 private:
  struct Polled {
    ConnectionId connection;
    Member* member;
    PacketLimiter packets;
    Time read_at;
    bool has_ended = false;
  };

  void read(Polled& polled, Room& room, const LinkOutputs& outputs, Time now) const;

  WorkerServices* services_;
  std::vector<Polled> links_;
};

}  // namespace sidestep::server
