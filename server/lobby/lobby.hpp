#pragma once

#include <vector>

#include "server/core/metrics.hpp"
#include "server/lobby/matchmaking.hpp"
#include "server/lobby/pending_commands.hpp"
#include "server/lobby/retired_codes.hpp"
#include "sim/core/random.hpp"

namespace sidestep::server {

struct CommandAnswered;
struct JoinAnswered;
struct JournalQueue;
struct RoomListing;
struct RoomPace;

/// Ends a connection, without calling the lobby back.
using EndConnection = std::function<void(ConnectionId, const DisconnectNotice&)>;

struct Grant {
  const Seat* seat = nullptr;
  std::string ticket;
  std::string resume;
};

/// A seat is held while its room starts, or is asked.
struct PendingJoin {
  PlayerId player{};
};

using JoinOutcome = std::variant<Grant, Refusal, PendingJoin>;
using JoinAnswer = std::variant<Grant, Refusal>;
using OnJoinAnswer = std::function<void(const JoinAnswer&, Time now)>;

/// Who has a seat in which room. Only the I/O thread uses it, which makes each claim atomic.
class Lobby {
 public:
  /// The settings and the metrics must outlive the lobby. Each room's seed is drawn from `seed`.
  Lobby(const config::Settings& settings, HostedWorlds worlds, Metrics& metrics, std::uint64_t seed,
        EndConnection disconnect)
      : settings_{&settings},
        worlds_{std::move(worlds)},
        metrics_{&metrics},
        seeds_{seed},
        disconnect_{std::move(disconnect)},
        directory_{settings.limits} {}

  /// It needs at least one before any room opens. The channel must last while the lobby is used.
  void add_worker(WorkerChannel& channel) { channels_.push_back(&channel); }
  /// Rooms that open from now on are recorded. The queue must outlive the workers.
  void record_to(JournalQueue& journal) { journal_ = &journal; }
  /// Keeps the name of a room that is being recovered, and the ids of those who may be in it. Until
  /// it reopens, whoever asks for it or for one of their seats is told to try again.
  void await(const AwaitedRoom& room);
  /// Opens a recovered room, whatever the limits, and gives it its world's present script. Its
  /// seats wait for their players to resume. With null, it is only no longer awaited.
  void reopen(const RoomFacts& facts, const std::shared_ptr<SavedRoom>& saved, Time now);

  /// Reserves a seat, opening a room if need be. Resuming ends the old connection.
  JoinOutcome join(const JoinRequest& request, Time now);
  /// For straight after `join`. Whatever happens, `respond` is called once, within a few seconds.
  void when_answered(PendingJoin pending, OnJoinAnswer respond);
  void conclude_join(const JoinAnswered& answer, Time now);

  /// Whatever happens, `respond` is called once: perhaps at once, and within a few seconds.
  void command(RoomId room, Command command, OnCommandAnswer respond, Time now);
  void conclude_command(const CommandAnswered& answer);

  /// The seat that the ticket is good for, or null.
  [[nodiscard]] const Seat* find_ticket(std::string_view ticket, Time now) const {
    return directory_.find_ticket(ticket, now);
  }
  /// Uses up the seat's ticket.
  void connected(PlayerId player, ConnectionId connection);
  /// The connection has ended, and the seat waits for its player to resume.
  void dropped(PlayerId player, Time now);
  /// The connection has ended, and the seat is given up.
  void left(PlayerId player, Time now);

  /// These two return false if there is no such thing.
  bool kick(PlayerId player, const DisconnectNotice& notice, Time now);
  bool close_room(RoomId room, const DisconnectNotice& notice, Time now);

  void set_pace(const RoomPace& pace);
  void set_listing(const RoomListing& listing);

  /// For a server that is stopping. Recorded rooms are saved with their players in them, who stay
  /// connected until `expire` can tell them how that went.
  void close_all(Time now);
  /// Whether any room's players have yet to be told.
  [[nodiscard]] bool saving() const { return saving_ && !rooms().empty(); }

  /// Frees the seats and closes the empty rooms whose time is up. Call it ten times a second.
  void expire(Time now);

  /// From now on only those who are playing already may connect.
  void drain(Time deadline, Time now);
  [[nodiscard]] bool draining() const { return draining_; }

  /// For rooms that open from now on. Those that are open take only the new script.
  void replace_worlds(HostedWorlds worlds);

  [[nodiscard]] const HostedWorlds& worlds() const { return worlds_; }
  [[nodiscard]] const std::map<RoomId, RoomEntry>& rooms() const { return directory_.rooms; }
  [[nodiscard]] std::size_t rooms_awaited() const { return awaited_.size(); }
  [[nodiscard]] const std::map<PlayerId, Seat>& seats() const { return directory_.seats; }
  /// Changes whenever a room or a seat comes or goes, and with each reload or listing.
  [[nodiscard]] std::uint64_t revision() const { return directory_.revision; }
  [[nodiscard]] LobbyCounts counts() const { return directory_.counts(); }
  /// Whether any player is connected, holds a ticket to connect with, or has just dropped during
  /// the drain. Spectators do not count.
  [[nodiscard]] bool in_play(Time now) const;

 private:
  /// A join that has yet to be answered.
  struct Application {
    JoinRequest request;
    std::string resume;
    Time deadline;
    OnJoinAnswer respond = [](const JoinAnswer&, Time) {};
  };

  // In joining.cpp, as are the public calls about joins.
  JoinOutcome resume(const JoinRequest& request, Time now);
  JoinOutcome place(const Application& application, Time now);
  Match open_new_room(RoomFacts facts, const JoinRequest& request, Time now);
  void announce_opening(const RoomEntry& room);
  [[nodiscard]] bool must_ask(const RoomEntry& room) const;
  Grant grant(Seat& seat, const std::string& resume, Time now);
  /// Frees the seat that it held.
  Application withdraw(PlayerId player);
  /// Also discards any room that it opened.
  void refuse(PlayerId player, const Refusal& refusal, Time now);
  void place_again(const Application& application, Time now);
  std::vector<Application> withdraw_all(const RoomEntry& room);
  void confirm(RoomEntry& room, Time now);
  void refuse_overdue(Time now);
  void stop_admitting(Time now);

  RoomEntry& add_room(const RoomFacts& facts, Time now);
  void compare_with_present(RoomEntry& room) const;
  void send_present_script(const RoomEntry& room);
  [[nodiscard]] WorkerChannel* idlest_channel() const;
  void release(Seat& seat, const std::string& reason, Time now);
  /// Removes the rooms that the disk has answered for, or has taken too long over.
  void dismiss_saved_rooms(Time now);
  void dismiss(RoomEntry& room, const DisconnectNotice& notice);

  const config::Settings* settings_;
  HostedWorlds worlds_;
  std::vector<WorkerChannel*> channels_;
  Metrics* metrics_;
  sim::Random seeds_;
  EndConnection disconnect_;
  JournalQueue* journal_ = nullptr;
  bool draining_ = false;
  Directory directory_;
  bool saving_ = false;  ///< The server is stopping, and every room has been told to save itself.
  Time gives_up_on_disk_;
  std::uint64_t rooms_opened_ = 0;
  std::uint64_t seats_given_ = 0;
  std::map<PlayerId, Application> applications_;  ///< By the seat that each holds.
  PendingCommands commands_;
  RetiredCodes retired_codes_;
  AwaitedRooms awaited_;
  std::map<Digest, std::uint64_t> awaited_resumes_;  ///< The seed of the room that may have each.
};

}  // namespace sidestep::server
