#pragma once

#include <memory>
#include <string>

#include "server/rooms/capturer.hpp"
#include "server/rooms/message_handler.hpp"

namespace sidestep::server {

class Recorder;
struct JournalQueue;

/// One world and those in it. One thread at a time uses it, and it has no clock or socket.
class Room {
 public:
  /// `saved` is null for a new room, and `journal` for one that is not to be recorded. Throws if
  /// the script does not load.
  Room(const RoomFacts& facts, const SavedRoom* saved, JournalQueue* journal,
       WorkerServices& services);
  ~Room();

  /// Gives a newcomer an entity, or a player who has dropped their old one. The member lasts until
  /// it is removed.
  Member& connect(const Profile& profile, ConnectionId connection,
                  std::unique_ptr<ClientLink> link);
  void remove(PlayerId player, const std::string& reason, Time now);

  /// Takes a ClientPacket from a member who has a session.
  void receive(Member& member, std::string_view packet, Time arrived) {
    messages_.receive(member, packet, arrived);
  }

  /// Changes the script, unless the new one does not suit this room's map.
  void reload(std::shared_ptr<const ScriptSource> script);

  /// Runs one tick.
  void simulate(Time now);
  /// Sends everybody what the ticks since the last call have done.
  void publish(Time now);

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

  void restore(const SavedRoom& saved);
  void spawn(Member& member);
  sim::TickReport play_live(TakenInputs& taken, Time now);
  void announce_chat(const Profile& speaker, sim::EntityId entity, const std::string& text);
  /// State goes first, so that whoever hears a message has the state that went with it.
  void send_script_messages() {
    replicator_.send_state(capturer_.capture_state(context_.tick, members_));
    replicator_.tell(output_.take_messages());
  }
  void report_refused_moves();

  RoomContext context_;
  ScriptOutput output_{context_};
  Simulation simulation_;
  Capturer capturer_{simulation_.world(), *context_.world};
  Replicator replicator_{context_.limits};
  Members members_{world(), replicator_};
  MessageHandler messages_;
  std::unique_ptr<Recorder> recorder_;  ///< Null if it is not recorded.
  std::unique_ptr<Replay> replay_;      ///< Null unless it shows a recording.
  std::uint64_t moves_refused_ = 0;
};

}  // namespace sidestep::server
