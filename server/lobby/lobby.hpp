#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <variant>
#include <vector>

#include "server/core/metrics.hpp"
#include "server/core/secret.hpp"
#include "server/lobby/address_quotas.hpp"
#include "server/workers/worker_channel.hpp"
#include "sim/core/random.hpp"

namespace sidestep::server {

/// A room, as the I/O thread knows it.
struct RoomEntry {
  RoomId id{};
  std::string name;  ///< Unique within its world.
  std::shared_ptr<const HostedWorld> world;
  WorkerChannel* channel = nullptr;
  bool named = false;    ///< Somebody asked for it by name, so nobody is sent there without asking.
  bool crowded = false;  ///< It had no space for a newcomer, and no player has left since.
  bool slowed = false;   ///< It takes too much of its worker's time.
  bool behind = false;   ///< It will be closed unless its ticks get quicker.
  /// Its world is no longer hosted as it was when the room opened, so it is left to empty.
  bool outdated = false;
  bool listed = false;  ///< The public list shows it.
  std::set<PlayerId> seats;
  int spectators = 0;  ///< How many of the seats are theirs.
  Time empty_since;
  std::uint64_t seed = 0;
  Origin holder;  ///< Whose quota it counts towards: its oldest seat's, or else its last one's.

  [[nodiscard]] int players() const { return static_cast<int>(seats.size()) - spectators; }
};

/// A room whose journal is being played again.
struct AwaitedRoom {
  std::string world;
  std::string name;
};

struct Seat {
  Profile profile;
  RoomEntry* room = nullptr;
  std::optional<Digest> ticket;  ///< Lets one connection in, until `ticket_ends`.
  Time ticket_ends;
  std::optional<ConnectionId> connection;
  bool entered = false;    ///< It has had a connection.
  Time lapses;             ///< Counts only while there is no connection.
  Time holds_drain_until;  ///< Set when it drops during a drain.
  Origin origin;
};

struct JoinRequest {
  std::string world;   ///< Empty: the first, or whichever has the named room.
  std::string room;    ///< Empty: the fullest with a free seat.
  std::string resume;  ///< If given, the rest is ignored.
  Profile profile;     ///< The lobby fills in the id, and the name if it is empty.
  Origin origin;
};

struct Grant {
  const Seat* seat = nullptr;
  std::string ticket;
  std::string resume;
};

/// Who has a seat in which room. Only the I/O thread uses it, which makes each claim atomic.
class Lobby {
 public:
  /// Ends a connection, without calling the lobby back.
  using EndConnection = std::function<void(ConnectionId, const DisconnectNotice&)>;

  /// There is a channel for each worker. They, the settings and the metrics must outlive the lobby.
  /// Each room's seed is drawn from `seed`.
  Lobby(const config::Settings& settings, HostedWorlds worlds, std::vector<WorkerChannel*> channels,
        Metrics& metrics, std::uint64_t seed, EndConnection disconnect);

  /// Rooms that open from now on are recorded. The queue must outlive the workers.
  void record_to(JournalQueue& journal) { journal_ = &journal; }
  /// Keeps the name of a room that is being recovered, and the ids of those who may be in it. Until
  /// it reopens, whoever asks for it or for one of their seats is told to try again.
  void await(const RoomFacts& facts, const std::vector<Profile>& people);
  /// Opens a recovered room, whatever the limits, and gives it its world's present script. Its
  /// seats wait for their players to resume. With nothing saved, it is only no longer awaited.
  void reopen(const RoomFacts& facts, std::optional<SavedRoom> saved, Time now);

  /// Reserves a seat, opening a room if need be. Resuming hangs up on the old connection.
  std::variant<Grant, Refusal> join(JoinRequest request, Time now);

  /// The seat that the ticket is good for, or null.
  [[nodiscard]] const Seat* find_ticket(std::string_view ticket, Time now) const;
  /// Uses up the seat's ticket.
  void connected(PlayerId player, ConnectionId connection);
  /// The connection has ended, and the seat waits for its player to resume.
  void dropped(PlayerId player, Time now);
  /// The connection has ended, and the seat is given up.
  void left(PlayerId player, Time now);

  /// These two return false if there is no such thing.
  bool kick(PlayerId player, const DisconnectNotice& notice, Time now);
  bool close_room(RoomId room, const DisconnectNotice& notice, Time now);

  void set_slowed(RoomId room, bool slowed);
  void set_behind(RoomId room, bool behind);

  /// For a server that is stopping. Recorded rooms are saved with their players in them, who stay
  /// connected until `expire` can tell them how that went.
  void close_all(Time now);
  /// Whether any room's players have yet to be told.
  [[nodiscard]] bool saving() const { return stopped_ && !rooms_.empty(); }

  /// Frees the seats and closes the empty rooms whose time is up. Call it ten times a second.
  void expire(Time now);

  /// From now on only those who are playing already may connect.
  void drain(Time deadline, Time now);
  [[nodiscard]] bool draining() const { return draining_; }

  /// For rooms that open from now on. Those that are open take only the new script.
  void replace_worlds(HostedWorlds worlds);

  [[nodiscard]] const HostedWorlds& worlds() const { return worlds_; }
  [[nodiscard]] const std::map<RoomId, RoomEntry>& rooms() const { return rooms_; }
  [[nodiscard]] std::size_t rooms_awaited() const { return awaited_.size(); }
  [[nodiscard]] const std::map<PlayerId, Seat>& seats() const { return seats_; }
  /// Changes whenever a room or a seat comes or goes, and with each reload.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  [[nodiscard]] LobbyCounts counts() const;
  /// Whether any player is connected, holds a ticket to connect with, or has just dropped during
  /// the drain. Spectators do not count.
  [[nodiscard]] bool in_play(Time now) const;

 private:
  std::variant<Grant, Refusal> resume(const JoinRequest& request, Time now);
  std::variant<RoomEntry*, Refusal> choose_room(const JoinRequest& request, Time now);
  RoomEntry& open_room(const RoomFacts& facts, std::shared_ptr<const SavedRoom> saved, Time now);
  Seat& add_seat(Profile profile, RoomEntry& room);
  void charge(Seat& seat, const Origin& origin);
  void update_holder(RoomEntry& room);
  [[nodiscard]] const HostedWorld* present_world(const RoomEntry& room) const;
  void compare_with_present(RoomEntry& room) const;
  void send_present_script(const RoomEntry& room);
  void save_rooms(Time now);
  void hear_of_saves(Time now);
  void dismiss(RoomEntry& room, const DisconnectNotice& notice);
  [[nodiscard]] WorkerChannel* idlest_channel() const;
  std::string issue_ticket(Seat& seat, Time now);
  void release(Seat& seat, const std::string& reason, Time now);
  void forget(Seat& seat);
  void forget(RoomEntry& room);

  const config::Settings* settings_;
  HostedWorlds worlds_;
  std::vector<WorkerChannel*> channels_;
  Metrics* metrics_;
  sim::Random seeds_;
  EndConnection disconnect_;
  JournalQueue* journal_ = nullptr;
  bool draining_ = false;
  bool stopped_ = false;  ///< Its rooms have been told to save themselves.
  Time gives_up_on_disk_;
  AddressQuotas quotas_;
  std::uint64_t rooms_opened_ = 0;
  std::uint64_t seats_given_ = 0;
  std::uint64_t revision_ = 0;
  std::map<RoomId, RoomEntry> rooms_;
  std::map<PlayerId, Seat> seats_;
  std::map<Digest, PlayerId> by_resume_;
  std::map<Digest, PlayerId> by_ticket_;
  std::map<std::uint64_t, AwaitedRoom> awaited_;     ///< By seed.
  std::map<Digest, std::uint64_t> awaited_resumes_;  ///< The seed of the room that may have each.
};

}  // namespace sidestep::server
