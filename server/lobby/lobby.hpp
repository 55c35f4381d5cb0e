#pragma once

#include <list>
#include <vector>

#include "server/core/metrics.hpp"
#include "server/journal/room_keeping.hpp"
#include "server/lobby/matchmaking.hpp"
#include "server/lobby/pending_commands.hpp"
#include "server/lobby/retired_codes.hpp"
#include "sim/core/random.hpp"

namespace sidestep::server {

struct CommandAnswered;
struct JoinAnswered;
struct RoomListing;
struct RoomPace;
struct TransferAsked;
struct TransferEnded;

/// Ends a connection, without calling the lobby back.
using EndConnection = std::function<void(ConnectionId, const DisconnectNotice&)>;

struct Grant {
  const Seat* seat = nullptr;
  std::string ticket;
  std::string resume;
};

using JoinAnswer = std::variant<Grant, Refusal>;
using OnJoinAnswer = std::function<void(const JoinAnswer&, Time now)>;

/// The room, or the store, has yet to answer.
struct PendingJoin {
  std::shared_ptr<OnJoinAnswer> respond;
};

using JoinOutcome = std::variant<Grant, Refusal, PendingJoin>;

/// What the store has under a room's name.
struct Waking {
  RoomFacts facts;
  std::shared_ptr<SavedRoom> saved;  ///< Null if no room of that name sleeps.
  std::int64_t sleeping_rooms = 0;   ///< Counted only then.
};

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
  /// For before any room opens. The store's reports must go to the router.
  void keep_rooms_in(RoomKeeping keeping) { keeping_ = keeping; }
  /// Keeps the name of a room that is being recovered, and the ids of those who may be in it. Until
  /// it reopens, whoever asks for it or for one of their seats is told to try again.
  void await(const AwaitedRoom& room);
  /// Opens a recovered room, whatever the limits, and gives it its world's present script. Its
  /// seats wait for their players to resume. With null, it is only no longer awaited.
  void reopen(const RoomFacts& facts, const std::shared_ptr<SavedRoom>& saved, Time now);

  /// For one who was between two rooms when the server stopped.
  void expect(const Arrival& arrival);

  /// Reserves a seat, opening or waking a room if need be. Resuming ends the old connection, and so
  /// does joining as a user who has a seat.
  JoinOutcome join(const JoinRequest& request, Time now);
  /// For straight after `join`. Whatever happens, `respond` is called once, within a few seconds.
  static void when_answered(const PendingJoin& pending, OnJoinAnswer respond) {
    *pending.respond = std::move(respond);
  }
  void conclude_join(const JoinAnswered& answer, Time now);

  void transfer(const TransferAsked& transfer, Time now);
  void conclude_transfer(const TransferEnded& ending, Time now);
  /// Their room had no space. They are placed again in a while.
  void defer(const Arrival& arrival, Time now);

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
  /// A persistent room only falls asleep, unless its script has closed it.
  bool close_room(RoomId room, const DisconnectNotice& notice, Time now);
  void fail_room(RoomId room, const std::string& message, Time now);
  void conclude_closing(RoomId room, Time now);

  void set_pace(const RoomPace& pace);
  void set_listing(const RoomListing& listing);

  /// For a server that is stopping. With a store, rooms are saved with their players in them, who
  /// stay connected until they can be told how that went.
  void close_all(Time now);
  /// Makes `close_all` close them even with a store, so that every player leaves.
  void close_rooms_at_stop() { saves_rooms_ = false; }
  /// Whether any room's players have yet to be told.
  [[nodiscard]] bool saving() const { return saving_ && !rooms().empty(); }
  /// Whether a room failed while it was being saved.
  [[nodiscard]] bool has_failed_to_save() const { return has_failed_to_save_; }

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
  /// A join that has yet to be answered. A transfer makes two: one to hold a seat, and one to take
  /// it once they have left their room.
  struct Application {
    JoinRequest request;
    std::string resume;
    Time deadline;
    OnJoinAnswer respond;
    RoomId comes_from{};           ///< Set for the first of those.
    bool is_arrival = false;       ///< Set for the second.
    bool is_admitted = false;      ///< By its room, so that it waits only for its save.
    bool waits_for_claim = false;  ///< Another room has its save.
  };

  /// One who is between two rooms.
  struct Traveller {
    JoinRequest request;
    RoomId comes_from{};
    PlayerId held_seat{};  ///< It may have gone.
    Time next_try;         ///< The greatest while one is under way.
    Duration pause{};
    bool is_stuck = false;  ///< Their last try failed, for a reason that may last.
  };

  /// A room that has closed, until the store knows.
  struct ClosingRoom {
    RoomFacts facts;
    bool sleeps = false;
  };

  // In joining.cpp, as are the public calls about joins.
  void resume(const Application& application, Time now);
  /// `may_sleep` is false once the store has been asked for a room of that name.
  void place(const Application& application, Time now, bool may_sleep = true);
  [[nodiscard]] Standing standing_of(const Application& application) const;
  [[nodiscard]] std::optional<Refusal> find_lack_of_rooms(const Application& application) const;
  Match open_new_room(RoomFacts facts, const Application& application, Time now);
  void announce_opening(const RoomEntry& room);
  [[nodiscard]] bool must_ask(const RoomEntry& room) const;
  Grant grant(Seat& seat, const std::string& resume, Time now);
  /// Frees the seat that it held.
  Application withdraw(PlayerId player);
  /// Also discards any room that it opened.
  void refuse(PlayerId player, const Refusal& refusal, Time now);
  std::vector<Application> withdraw_all(const RoomEntry& room);
  void confirm(RoomEntry& room, Time now);
  void place_waiting(Time now);
  void refuse_overdue(Time now);
  void stop_admitting(Time now);

  // In seating.cpp: what follows once a room has admitted somebody.
  void seat_admitted(Seat& seat, Application application, Time now);
  void claim_save(const Seat& seat, Time now);
  void conclude_claim(PlayerId player, std::variant<sim::Table, Refusal>& outcome, Time now);
  void claim_again(Time now);
  void release_save(const std::string& user_id, std::uint64_t seed) const;
  void take_over(const std::string& user_id, Time now);
  void give_seat(PlayerId player, Time now);

  // In transfers.cpp, as are the public calls about transfers.
  void answer_transfer(PlayerId player, const JoinAnswer& answer, Time now);
  [[nodiscard]] bool is_elsewhere(const Traveller& traveller) const;
  [[nodiscard]] bool is_travelling(const std::string& user_id) const;
  void free_held_seat(PlayerId held);
  void place_travellers(Time now);
  void place_traveller(const Digest& resume, Traveller& traveller, Time now);

  // In closing.cpp, as are the public calls that close rooms.
  [[nodiscard]] bool is_persistent(const RoomFacts& room) const;
  void forget_closed(RoomId room, Time now);
  void dismiss_unsaved_rooms(Time now);
  void dismiss(RoomEntry& room, const DisconnectNotice& notice);

  // In waking.cpp.
  [[nodiscard]] bool may_be_asleep(const JoinRequest& request, const Match& match) const;
  void wake(const Application& application);
  void conclude_waking(const JoinRequest& asked, const std::variant<Waking, Refusal>& outcome,
                       Time now);

  RoomEntry& add_room(const RoomFacts& facts, Time now);
  void compare_with_present(RoomEntry& room) const;
  void send_present_script(const RoomEntry& room);
  [[nodiscard]] WorkerChannel* idlest_channel() const;
  void release(Seat& seat, const std::string& reason, Time now);

  const config::Settings* settings_;
  HostedWorlds worlds_;
  std::vector<WorkerChannel*> channels_;
  Metrics* metrics_;
  sim::Random seeds_;
  EndConnection disconnect_;
  RoomKeeping keeping_;
  bool draining_ = false;
  Directory directory_;
  bool saves_rooms_ = true;
  bool stopping_ = false;  ///< No room opens any more.
  bool saving_ = false;    ///< And every room has been told to save itself.
  bool has_failed_to_save_ = false;
  Time gives_up_on_store_;
  std::uint64_t rooms_opened_ = 0;
  std::uint64_t seats_given_ = 0;
  std::map<PlayerId, Application> applications_;  ///< By the seat that each holds.
  std::list<Application> waiting_;   ///< With no seat: for a room to wake, or a transfer to arrive.
  std::set<std::string> waking_;     ///< The names that are being looked up, as codes.
  std::int64_t sleeping_rooms_ = 0;  ///< As of the last of those.
  std::map<RoomId, ClosingRoom> closing_;
  std::map<PlayerId, Traveller>
      leaving_;  ///< By their seat, until its room says that they have left.
  std::map<Digest, Traveller> travellers_;  ///< From then on, by their resume secret.
  PendingCommands commands_;
  RetiredCodes retired_codes_;
  AwaitedRooms awaited_;
  std::map<Digest, std::uint64_t> awaited_resumes_;  ///< The seed of the room that may have each.
};

}  // namespace sidestep::server
