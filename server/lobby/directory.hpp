#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "protocol/ip_address.hpp"
#include "server/core/time.hpp"
#include "server/simulation/room_facts.hpp"

namespace sidestep::server {

class WorkerChannel;

/// The address that asked for something. Nothing if it is exempt from the limits for each address.
using Origin = std::optional<protocol::IpAddress>;

/// Counts the rooms or the seats that each address holds, so that none can take them all. An IPv6
/// /64 counts as one address.
class AddressQuota {
 public:
  /// However high `per_address` is, one address gets at most half of the `total`.
  AddressQuota(int per_address, int total) : most_{std::max(std::min(per_address, total / 2), 1)} {}

  [[nodiscard]] int most() const { return most_; }
  [[nodiscard]] bool is_used_up(const Origin& origin) const;
  /// Counts one for `to`, and no longer for `from`.
  void move(const Origin& from, const Origin& to);

 private:
  int most_;
  std::map<protocol::IpAddress, int> held_;
};

/// A room, as the I/O thread knows it.
struct RoomEntry : RoomFacts {
  RoomId id{};
  WorkerChannel* channel = nullptr;
  Time empty_since;
  bool crowded = false;  ///< It had no space for a newcomer, and no player has left since.
  bool slowed = false;   ///< It takes too much of its worker's time.
  bool behind = false;   ///< It will be closed unless its ticks get quicker.
  /// Its world is no longer hosted as it was when the room opened, so it is left to empty.
  bool outdated = false;
  bool listed_by_default = false;  ///< As its world's present settings have it.
  script::RoomStatus status;
  bool has_may_join = false;  ///< As the room last said.
  bool paused = false;        ///< It waits for the store.
  bool is_used =
      false;  ///< A player or a command has reached it, so it may hold what is worth keeping.
  /// The one whose join opened it, until that is granted. Meanwhile no list shows the room, and
  /// those who hold its other seats only wait to be placed again.
  std::optional<PlayerId> opener;
  std::set<PlayerId> seats;
  int spectators = 0;  ///< How many of the seats are theirs.
  Origin holder;  ///< Whose quota it counts towards: its oldest seat's, or else its last one's.

  [[nodiscard]] int players() const { return static_cast<int>(seats.size()) - spectators; }
  /// Whether the public list shows it.
  [[nodiscard]] bool is_listed() const {
    return !opener && !status.is_private && !status.closed &&
           status.listed.value_or(listed_by_default);
  }
};

struct Seat {
  enum class Stage {
    kApplying,  ///< The room, or the store, has yet to answer.
    kHeld,      ///< For one who is being transferred, and has yet to leave their room.
    kGranted,
  };

  Profile profile;
  RoomEntry* room = nullptr;
  Stage stage = Stage::kApplying;
  std::optional<Digest> ticket;  ///< Lets one connection in, until `ticket_ends`.
  Time ticket_ends;
  std::optional<ConnectionId> connection;
  bool entered = false;    ///< It has had a connection.
  Time lapses;             ///< Counts only while there is no connection.
  Time holds_drain_until;  ///< Set when it drops during a drain.
  Origin origin;
  // As in the JoinRequest, for when they are transferred.
  std::string former_user_id;
  std::string url;
};

/// Whether a seat of theirs in that world is the only one that they may have.
inline bool has_one_seat(const Profile& profile, const HostedWorld& world) {
  return !profile.user_id.empty() && !profile.spectator && world.settings.one_seat_per_user;
}

/// How things stand at one moment.
struct LobbyCounts {
  int rooms = 0;
  int slowed_rooms = 0;
  int paused_rooms = 0;
  int players = 0;     ///< Connected.
  int spectators = 0;  ///< Connected.
  int waiting = 0;     ///< Seats whose holders have yet to connect, or have dropped.
};

/// The open rooms and their seats, with all that must be kept in step with them: the secrets that
/// find a seat, and what each address holds. It decides nothing, and tells nobody.
class Directory {
 public:
  explicit Directory(const config::Limits& limits)
      : room_quota{limits.rooms_per_address, limits.rooms},
        seat_quota{limits.seats_per_address, limits.players} {}

  /// Each lasts until it is removed. A room must be empty by then.
  RoomEntry& add(RoomEntry room);
  Seat& add(Profile profile, RoomEntry& room);
  void remove(RoomEntry& room);
  void remove(Seat& seat);

  /// Counts the seat towards that address's quota.
  void charge(Seat& seat, const Origin& origin);
  void set_resume(Seat& seat, const Digest& resume);
  /// Makes the seat's only ticket.
  std::string issue_ticket(Seat& seat, Time ends);
  void void_ticket(Seat& seat);
  void void_all_tickets() { by_ticket_.clear(); }

  /// These give null if there is none.
  [[nodiscard]] Seat* find_resume(const Digest& resume);
  [[nodiscard]] const Seat* find_ticket(std::string_view ticket, Time now) const;

  /// The granted seats that count as that user's one seat.
  [[nodiscard]] std::vector<PlayerId> seats_of(const std::string& user_id) const;

  [[nodiscard]] LobbyCounts counts() const;

  // Only the directory itself may add to these or take from them.
  std::map<RoomId, RoomEntry> rooms;
  std::map<PlayerId, Seat> seats;
  AddressQuota room_quota;
  AddressQuota seat_quota;

  std::uint64_t revision = 0;  ///< `add` and `remove` raise it.

 private:
  void update_holder(RoomEntry& room);

  std::map<Digest, Seat*> by_resume_;
  std::map<Digest, Seat*> by_ticket_;
  std::set<std::pair<std::string, PlayerId>> by_user_;
};

}  // namespace sidestep::server
