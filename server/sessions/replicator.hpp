#pragma once

#include <optional>
#include <string>

#include "server/sessions/tile_stream.hpp"
#include "server/sessions/viewer_messages.hpp"

namespace sidestep::server {

/// One client's share of a captured frame.
struct Viewpoint {
  sim::Cell cell;        ///< Of the camera's origin. It is captured only while tiles are owed.
  std::string_view own;  ///< For `Snapshot.own`. It lasts as long as the frame.
  /// Its origin is where its entity was last seen, or where a spectator has steered to.
  protocol::Camera camera;
};

/// One client's share of the captured state.
struct OwnTables {
  std::uint64_t stamp = 0;  ///< Its entity's `properties_stamp`, when it was last captured.
  SharedVersion team;
  TrackedTable private_state;
};

/// An entity that a message would name, with who may see it now.
struct Mention {
  std::uint32_t id = 0;  ///< 0 is nobody.
  protocol::Visibility visibility;
  bool needs_sight = false;      ///< The world has line of sight.
  std::uint32_t frame_tick = 0;  ///< Of the last frame.

  [[nodiscard]] bool is_public() const { return visibility.limits.empty() && !needs_sight; }
};

/// A player or a spectator, as replication sees them. It stays while its connection comes and goes.
struct Recipient {
  sim::EntityId entity;  ///< Null for a spectator.
  Viewpoint view;
  std::optional<Session> session;
  TileStream tiles;  ///< For its session.
  /// The team whose table it is sent; empty for none.
  std::string team;
  OwnTables tables;

  /// It must have a session, and its camera's `viewer` must be up to date.
  [[nodiscard]] bool may_know_of(const Mention& mention) const {
    const protocol::Viewer& viewer = view.camera.viewer;
    if (mention.id == 0) return false;
    if (mention.id == viewer.entity || viewer.sees_all) return true;
    if (!mention.visibility.admits(viewer)) return false;
    // A client that is too far behind to take snapshots may since have lost sight of anything.
    const protocol::SnapshotBuilder& snapshots = session->snapshots();
    return !mention.needs_sight ||
           (snapshots.tick() == mention.frame_tick && snapshots.shows(mention.id));
  }
};

struct CapturedHit {
  protocol::Frame::Entry place;  ///< The target, as it was in the last frame.
  Mention target;
  Mention attacker;
  SharedMessage message;
  SharedMessage without_attacker;
};

/// What one tick has done that clients are told in messages.
struct CapturedTick {
  std::uint32_t tick = 0;
  std::vector<CapturedHit> hits;
  std::vector<sim::Tile> tiles;        ///< Those that changed, with the kinds that clients know.
  std::vector<sim::Line> spent_lines;  ///< All that are spent, in order of level and then index.
  std::vector<SharedMessage> newly_spent;  ///< They tell of those that this tick spent.
};

/// The tables that clients see, as a step has left them. Each recipient's own are captured with it.
struct CapturedState {
  std::uint32_t tick = 0;
  SharedVersion room;
  bool is_used = false;  ///< Whether the room has ever had a table or a team for anyone.
};

/// How a run of ticks has left the world. Each recipient's viewpoint is captured with it.
struct CapturedFrame {
  std::uint32_t tick = 0;
  const protocol::Frame* frame = nullptr;  ///< Null if no snapshot is due.
  std::vector<AddressedMessage> move_chains;
  std::span<const SharedVersion> large_properties;  ///< By the frame's index. It may end early.
};

/// Sends a room's clients what has been captured of it. It never reads the world or the script, so
/// it need not run on their thread.
class Replicator {
 public:
  explicit Replicator(const config::Limits& limits)
      : queue_limit_{static_cast<std::size_t>(limits.queued_bytes)} {}

  /// It must last until it is removed.
  void add(Recipient& recipient) { recipients_.push_back(&recipient); }
  void remove(Recipient& recipient) { std::erase(recipients_, &recipient); }

  /// Welcomes a new session, and owes it all that has changed on the map. `entity` is its own.
  void greet(Recipient& recipient, std::uint32_t entity, const CapturedTick& last);

  /// Gives each message to the sessions that it is addressed to.
  void tell(std::span<const AddressedMessage> messages,
            void (Session::*how)(const SharedMessage&) = &Session::tell);

  /// Gives it, with the next snapshot, to those who then see the entity.
  void tell_viewers(std::uint32_t entity, SharedMessage message, Echo echo) {
    for_viewers_.add(entity, std::move(message), std::move(echo));
  }

  /// Has every client, from now on, keep this as the room's predicted script. Null is none.
  void share_script(const SharedVersion& script, std::uint32_t tick);
  /// Queues what has changed in the room's table, and in each client's own.
  void send_state(const CapturedState& captured);
  /// Queues a tick's messages.
  void announce(const CapturedTick& captured);
  /// Sends each client its snapshot, if one is due, and the messages that wait. A large room does
  /// that on several threads.
  void publish(const CapturedFrame& captured, const RoomThreads& threads, Time now);

 private:
  void announce_hit(const CapturedHit& hit);
  void announce_tiles(std::span<const sim::Tile> tiles, std::uint32_t tick);
  void stream_tiles(Recipient& recipient, std::uint32_t tick) const;
  StateStream& state_of(Session& session) const;
  void send_snapshot(Recipient& recipient, const CapturedFrame& captured, ChangeCache& changes,
                     const LinkOutputs& outputs, Time now) const;
  void update_send_order(std::uint32_t tick);

  std::size_t queue_limit_;
  std::vector<Recipient*> recipients_;     ///< Oldest first.
  std::vector<std::uint32_t> send_order_;  ///< Indexes into those.
  ChangedTiles changed_tiles_;
  ViewerMessages for_viewers_;
  SharedVersion script_;
  std::uint32_t snapshots_ = 0;
};

}  // namespace sidestep::server
