#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/journal/playback.hpp"
#include "server/journal/recorder.hpp"
#include "server/rooms/inbox.hpp"
#include "server/rooms/message_admission.hpp"
#include "server/rooms/press_throttle.hpp"
#include "server/rooms/script_output.hpp"
#include "server/rooms/tile_stream.hpp"
#include "server/sessions/session.hpp"
#include "server/simulation/frame_builder.hpp"
#include "server/simulation/simulation.hpp"

namespace sidestep::server {

/// A player or a spectator. It stays while its connection comes and goes.
struct Member {
  Profile profile;
  sim::EntityId entity;  ///< Null for a spectator.
  /// Its origin is where its entity was last seen, or where a spectator has steered to.
  protocol::Camera camera;
  std::optional<Session> session;
  TileStream tiles;  ///< For its session.
  Inbox inbox;
  PressThrottle presses;  ///< For its session.
};

/// One world and those in it. One thread at a time uses it, and it has no clock or socket.
class Room final : PlaybackObserver {
 public:
  /// Throws if the script does not load.
  Room(const OpenRoom& order, WorkerServices& services);

  /// Gives a newcomer an entity, or a player who has dropped their old one. The member lasts until
  /// it is removed.
  Member& connect(const Profile& profile, ConnectionId connection,
                  std::unique_ptr<ClientLink> link);
  void remove(PlayerId player, const std::string& reason, Time now);

  /// Takes a ClientPacket from a member who has a session.
  void receive(Member& member, std::string_view packet, Time arrived);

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

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::uint32_t tick() const { return tick_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] const sim::World& world() const { return world_; }

 private:
  void take_up(const SavedRoom& saved);
  Member& add_member(const Profile& profile);
  /// Gives whether any inbox needs this tick.
  bool take_inputs();
  void play_tick(Time now);
  void play_back_tick();
  void seated(const SavedSeat& seat) override;
  void chatted(const SavedSeat& seat, const std::string& text) override;
  void ticked(const sim::TickReport& report) override;

  [[nodiscard]] std::optional<DisconnectNotice> spawn(Member& member);
  void greet(Member& member);
  void pan_camera(Member& spectator, sim::Stick stick);

  // What members say is in room_messages.cpp.
  struct Hearing;
  [[nodiscard]] std::vector<PlayerMessage> hear_all(const DeliverMessage& deliver, Time now);
  [[nodiscard]] std::vector<PlayerMessage> hear_last_words(Member& member,
                                                           const DeliverMessage& deliver, Time now);
  void share_credit(std::span<Inbox* const> inboxes) const;
  void report_unheard(const Member& member) const;
  void hear(Member& member, Hearing& hearing);
  /// Gives how much that makes the room send to another member.
  std::size_t act_on(Member& member, const std::string& bytes, Hearing& hearing);
  void throttle_presses();
  [[nodiscard]] std::size_t longest_backlog(bool (Outbox::*counts)() const) const;
  [[nodiscard]] bool is_congested_by(std::size_t backlog_bytes) const;

  // What members are told is in room_news.cpp.
  void announce_chat(const std::string& name, sim::EntityId speaker, const std::string& text);
  void send_letters();
  void announce_tile_changes();
  void stream_tiles(Member& member);
  void announce_map_changes();
  void announce_hit(const sim::Hit& hit);
  void report_refused_moves();
  void update_send_order();
  void send_move_chains();
  void aim_camera(Member& member);

  std::string name_;
  std::shared_ptr<const HostedWorld> hosted_;
  std::uint64_t seed_;
  WorkerServices* services_;
  std::uint32_t tick_ = 0;
  ScriptOutput output_;
  Simulation simulation_;
  sim::World& world_ = simulation_.world();
  FrameBuilder frames_;
  std::vector<sim::PlayerIntent> inputs_;  ///< Kept for its capacity.
  std::vector<Member*> input_owners_;      ///< One for each of those, during a tick.
  MessageAdmission admission_{services_->limits, hosted_->data.tick_rate};
  ChangedTiles changed_tiles_;
  std::uint32_t snapshots_ = 0;
  bool winding_up_ = false;
  std::vector<sim::Line> spent_lines_;  ///< Those that have been announced.
  std::uint64_t moves_refused_ = 0;
  std::vector<std::unique_ptr<Member>> members_;  ///< Oldest first.
  std::vector<std::uint32_t> send_order_;         ///< Indexes into `members_`.
  std::optional<Recorder> recorder_;
  std::optional<Playback> playback_;  ///< In place of players, until the recording ends.
};

}  // namespace sidestep::server
