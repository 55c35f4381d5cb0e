#pragma once

#include <memory>
#include <string>

#include "server/journal/room_keeping.hpp"
#include "server/rooms/capturer.hpp"
#include "server/rooms/departures.hpp"
#include "server/rooms/message_handler.hpp"

namespace sidestep::server {

class Recorder;

/// One world and those in it. One thread at a time uses it, but for `receive`, and it has no clock
/// or socket. What its script decides, it reports: see `RoomListing`, `PlayerKicked`,
/// `TransferAsked` and `RoomClosed`.
class Room {
 public:
  /// Throws if the script does not load.
  Room(RoomId id, const RoomFacts& facts, const RoomOrigin& origin, RoomKeeping keeping,
       WorkerServices& services);
  ~Room();

  /// Whether they may have a seat. One who may is counted until they connect or are removed. A
  /// provisional room is asked only about its opener.
  std::optional<Refusal> ask_to_join(const Profile& profile);
  /// Ends a provisional opening.
  void confirm();

  /// Gives a newcomer an entity, or a player who has dropped their old one. The member lasts until
  /// it is removed.
  Member& connect(const Profile& profile, ConnectionId connection,
                  std::unique_ptr<ClientLink> link);
  /// For one who was transferred here and will never connect. The script still gets their data.
  void admit_absent(const Profile& profile);
  /// Ends their session, if they have one. They keep their seat.
  void drop(PlayerId player);
  void remove(PlayerId player, const std::string& reason, Time now);

  /// The two answers to a TransferAsked. The first is answered in turn, with a TransferEnded.
  void move_out(PlayerId player, const Arrival& arrival, Time now = {});
  void refuse_transfer(PlayerId player, const script::TransferRefusal& refusal);

  CommandAnswer command(const Command& command);
  /// Tells the I/O thread, once the room as it now is would outlast a crash.
  void let_out(Report report);
  /// For a game's tests: a step of the caller's own. No journal records it.
  void intervene(const std::function<void(Simulation&)>& step) {
    step(simulation_);
    settle();
  }

  /// Takes a ClientPacket from a member who has a session. It changes nothing but that member, so
  /// several threads may call it at once, each for other members.
  void receive(Member& member, std::string_view packet, Time arrived) {
    messages_.receive(member, packet, arrived);
  }

  /// Changes the script, unless the new one does not suit this room's map.
  void reload(std::shared_ptr<const ScriptSource> script);

  /// Runs one tick, unless the room is provisional or paused, or its script has closed it.
  void simulate(Time now);
  /// Sends everybody what the ticks since the last call have done.
  void publish(const RoomThreads& threads, Time now);

  /// For its journal, if it has one.
  void note(const std::string& text);
  /// Lets the script hear what has been said, and records how the room ends. Not for one that
  /// failed.
  void wind_up(Time now);
  /// The last call. A room that is `saved` comes back with the server.
  void close(const std::string& reason, bool saved);

  [[nodiscard]] const std::string& name() const { return context_.name; }
  [[nodiscard]] std::uint32_t tick() const { return context_.tick; }
  [[nodiscard]] std::uint64_t seed() const { return context_.seed; }
  [[nodiscard]] const sim::World& world() const { return simulation_.world(); }

 private:
  struct Replay;

  void start(Opening opening);
  void restore(const SavedRoom& saved);
  void start_recording();
  sim::TickReport play_live(TakenInputs& taken, Time now);
  void announce_chat(const Profile& speaker, sim::EntityId entity, const script::Chat& chat);
  /// Follows every step: sends what the script has said, and acts on what it has decided.
  void settle();
  void send_script_messages();
  void send_events();
  void report_listing();
  void report_refused_moves();
  void set_paused(bool paused, Time now);

  // In room_seats.cpp, as are the public calls about seats.
  [[nodiscard]] SeatCounts count_seats(const Profile& applicant) const;
  std::optional<std::string> ask_script(const Profile& applicant);
  void admit(Member& member);
  void set_connected(Member& member, bool connected);
  void take_leave(Member& member, const std::string& reason, std::optional<Time> last_words);
  /// Removes those whom the script has kicked. If it has closed the room, that is everybody whom it
  /// has not transferred.
  void dismiss_members();
  void ask_for_transfers();
  void dismiss(Member& member, const std::optional<std::string>& kick_reason);

  [[nodiscard]] bool is_closed() const { return listing_.status.closed.has_value(); }

  RoomContext context_;
  ScriptOutput output_{context_};
  Simulation simulation_;
  Capturer capturer_{simulation_.world(), *context_.world};
  Replicator replicator_{context_.limits};
  Members members_{world(), replicator_};
  MessageHandler messages_;
  Departures departures_{context_, [this](Report report) { let_out(std::move(report)); }};
  std::map<PlayerId, Profile> expected_;  ///< Admitted, and yet to connect.
  RoomListing listing_;                   ///< As it was last reported.
  bool provisional_ = false;
  Time pause_told_;
  RoomKeeping keeping_;
  std::unique_ptr<Recorder> recorder_;  ///< Null if it is not recorded.
  std::unique_ptr<Replay> replay_;      ///< Null unless it shows a recording.
  std::uint64_t moves_refused_ = 0;
};

}  // namespace sidestep::server
