#pragma once

#include <memory>
#include <string>

#include "server/rooms/capturer.hpp"
#include "server/rooms/message_handler.hpp"

namespace sidestep::server {

class InputSource;
class Recorder;
struct JournalQueue;
struct SavedRoom;

/// One world and those in it. One thread at a time uses it, and it has no clock or socket.
class Room {
 public:
  /// `saved` is null for a new room, and `journal` for one that is not to be recorded. Throws if
  /// the script does not load.
  Room(RoomFacts facts, const SavedRoom* saved, JournalQueue* journal, WorkerServices& services);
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

  [[nodiscard]] const std::string& name() const { return facts_.name; }
  [[nodiscard]] std::uint32_t tick() const { return tick_; }
  [[nodiscard]] std::uint64_t seed() const { return facts_.seed; }
  [[nodiscard]] const sim::World& world() const { return simulation_.world(); }

 private:
  void restore(const SavedRoom& saved);
  [[nodiscard]] std::optional<DisconnectNotice> spawn(Member& member);
  void announce_chat(const Profile& speaker, sim::EntityId entity, const std::string& text);
  void send_script_messages() { replicator_.tell(output_.take_messages()); }
  void report_refused_moves();

  RoomFacts facts_;
  WorkerServices* services_;
  std::uint32_t tick_ = 0;
  ScriptOutput output_;
  Simulation simulation_;
  Capturer capturer_;
  Replicator replicator_;
  Members members_;
  MessageHandler messages_;
  std::unique_ptr<Recorder> recorder_;  ///< Null if it is not recorded.
  std::unique_ptr<InputSource> input_;
  std::uint64_t moves_refused_ = 0;
};

}  // namespace sidestep::server
