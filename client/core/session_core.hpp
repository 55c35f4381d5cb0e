#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/reliable/channel.hpp"
#include "protocol/snapshots/view.hpp"
#include "protocol/time.hpp"
#include "protocol/worlds/world_data.hpp"
#include "sim/predict/predictor.hpp"

namespace sidestep::client {

/// The tables that a client sees, apart from entities' properties.
struct SharedState {
  sim::Table room;
  sim::Table team;  ///< That of the client's own team.
  sim::Table private_state;
  std::string team_name;  ///< Empty if it is in none.
};

using protocol::Duration;
using protocol::Time;

class Pacer;
class ScriptRunner;

enum class Transport : std::uint8_t { kUdp, kWebSocket };

/// What the player wants during one tick.
struct Input {
  int stick_x = 0;               ///< From -127 (west) to 127.
  int stick_y = 0;               ///< From -127 (north) to 127.
  std::uint32_t buttons = 0;     ///< See `sim::Button`.
  std::uint16_t aim = 0;         ///< In 65536ths of a turn, clockwise from east. 0 is no aim.
  std::uint32_t shown_tick = 0;  ///< The tick that others are drawn at; 0 stands for the view's.
};

enum class ScriptState : std::uint8_t {
  kNone,  ///< The room has no predicted script, or it has yet to arrive.
  kRunning,
  kStopped,  ///< It did not load or has passed a limit, so its rules are seen as corrections.
  kUnused,   ///< This client is not predicting, or has no Lua.
};

/// How the room's predicted script fares in this client.
struct ScriptStatus {
  ScriptState state = ScriptState::kNone;
  std::string problem;  ///< Its last failure since it was loaded, or empty.
  friend bool operator==(const ScriptStatus&, const ScriptStatus&) = default;
};

/// Why a session is over.
struct Ending {
  std::string code;  ///< Stable, such as "kicked". docs/client.md lists them.
  std::string message;
  std::string url;  ///< With "moved", the server that has the player's seat. Empty: the same one.
};

/// The ending that a server means by `reason`, which may be one that this client does not know.
Ending ending_for(int reason, std::string_view message);

/// One player's side of the game protocol, from packet bytes to a view and back. It has no socket
/// and no clock, and one thread owns it. It carries messages as bytes: `Session` gives them
/// libprotobuf's types, and sidestep_core.h hands them to another language.
class SessionCore {
 public:
  enum class Read : std::uint8_t {
    kSnapshot,  ///< The view moved on to a later tick.
    kOther,     ///< The packet held no snapshot, or an old one.
    kMalformed,
  };

  /// Takes one UDP payload or one WebSocket frame.
  Read read_packet(std::span<const std::uint8_t> bytes, Time now);

  /// Whether a packet should be written: there is something new, or the server needs to hear.
  [[nodiscard]] bool has_news(Time now) const;
  /// Overwrites `out` with the next packet, which must then be sent.
  void write_packet(Time now, std::vector<std::uint8_t>& out);

  /// Starts to predict; call it before the first packet. False if the server's rules are of a
  /// release that this client cannot run.
  bool predict();
  /// Null unless predicting.
  [[nodiscard]] const sim::Predictor* predictor() const { return predictor_.get(); }
  /// Where to draw the player, or something that they are moving. Nothing for any other entity,
  /// and unless predicting: then draw it from the view.
  [[nodiscard]] std::optional<sim::Pose> pose(std::uint32_t entity, Time now) const;
  [[nodiscard]] const ScriptStatus& script_status() const { return script_status_; }

  /// Queues the next tick's input, and returns its sequence. Only prediction needs the time. While
  /// the room is paused it drops the input, and returns the last sequence again.
  std::uint32_t add_input(const Input& input, Time now = {});
  /// How long to wait between inputs: a tick, stretched or shrunk a little to keep about one input
  /// waiting at the server.
  [[nodiscard]] Duration input_interval() const;
  /// How many inputs were waiting at the server, as of the last snapshot.
  [[nodiscard]] std::uint32_t input_depth() const { return input_depth_; }
  [[nodiscard]] Duration tick_length() const { return tick_; }
  /// The sequence of the last input that the view reflects.
  [[nodiscard]] std::uint32_t last_applied_input() const { return last_applied_input_; }

  /// Whether some message is still unwritten or, over UDP, unacknowledged.
  [[nodiscard]] bool sending() const { return channel_.queued_bytes() > 0 || outbox_bytes_ > 0; }

  [[nodiscard]] const protocol::View& view() const { return view_; }
  /// As of the last change that has arrived, which may be a little before or after the view's tick.
  [[nodiscard]] const SharedState& state() const;
  /// Its maps have the tile changes up to the view's tick. They are valid until the next packet.
  [[nodiscard]] const protocol::WorldData& world() const { return world_; }
  /// That of the view's level.
  [[nodiscard]] const sim::TileMap& map() const { return *world_.game->levels[view_.level()].map; }
  /// A sector's floor and ceiling at the view's tick. The world must have that sector.
  [[nodiscard]] sim::sectors::Planes planes(sim::Sector sector) const;
  /// The names of an entity's states, such as "jump" and "attack". Empty if it is no character.
  [[nodiscard]] std::string_view move_state(const protocol::EntityState& entity) const;
  [[nodiscard]] std::string_view action_state(const protocol::EntityState& entity) const;
  /// Whether the server's first message has arrived.
  [[nodiscard]] bool welcomed() const { return entity_.has_value(); }
  /// Whether the room has stopped ticking until the server's store is back.
  [[nodiscard]] bool paused() const { return paused_; }
  /// The player's own entity. Null for a spectator, and until it is in view.
  [[nodiscard]] const protocol::EntityState* self() const { return view_.find(self_id()); }

  [[nodiscard]] const std::optional<Ending>& ending() const { return ending_; }
  /// The first ending stands.
  void end(Ending ending);

  // For Sidestep's own code, and free to change

  /// Acknowledges snapshots without keeping their entities, and ignores state, for a bot that
  /// need not see. Unless it `needs_origin`, the view has only its tick. Call it before the first
  /// packet.
  void skim(bool needs_origin = true) {
    skims_ = true;
    needs_origin_ = needs_origin;
  }
  /// For a little before it is used, by a thread that has thousands.
  void prefetch() const;
  /// Does not ask for compact snapshots. Call it before the first packet.
  void keep_plain() { asks_for_compact_ = false; }
  /// 0 for a spectator, and before the welcome.
  [[nodiscard]] std::uint32_t self_id() const { return entity_.value_or(0); }
  [[nodiscard]] Transport transport() const { return transport_; }
  [[nodiscard]] Pacer& pacer();
  /// What the behaviours of a kind of entity declare. Only the predictor's rules name them all.
  [[nodiscard]] sim::Traits traits_of_kind(std::uint32_t kind) const;
  /// Queues the bytes of a ClientMessage, unless it says why not.
  [[nodiscard]] protocol::reliable::Status send_bytes(std::string_view message);

 protected:
  SessionCore(Transport transport, protocol::WorldData world);
  SessionCore(SessionCore&&) noexcept;
  SessionCore& operator=(SessionCore&&) noexcept;
  ~SessionCore();

  // `read_packet` calls these, in this order.

  /// Takes the bytes of each ServerMessage but those of state. False if they cannot be read, which
  /// ends the session. `add_input` calls it too, with what the predicted script sends.
  virtual bool on_message(std::string_view message) = 0;
  /// Takes a StateChange, with all its keys in `keys`, for each change to `state` or to the
  /// properties of an entity in view. Those that messages make come in their place among them.
  virtual void on_change(std::string_view /*change*/) {}
  /// That level's map has just had these changes.
  virtual void on_tiles(sim::LevelId /*level*/, std::span<const sim::Tile> /*tiles*/) {}
  /// `script_status` has changed, or the names of the states.
  virtual void on_script() {}
  /// The view and the predictor have just had this snapshot.
  virtual void on_snapshot(const protocol::Snapshot& /*snapshot*/, Time /*now*/) {}

 private:
  /// Whatever this header, which is installed, need not show.
  struct Parts;

  static constexpr protocol::reliable::Limits kMessageLimits{.max_receive_bytes = 16 << 20};

  bool read_reliable();
  bool read_message(std::string_view message);
  bool read_welcome(std::string_view bytes);
  bool read_pause(std::string_view bytes);
  bool read_tile_changes(std::string_view bytes);
  bool read_spent_lines(std::string_view bytes);
  void tell_of_changes();
  void apply_due_tile_changes();
  Read read_compact_snapshot(Time now);
  Read apply_snapshot(const protocol::Snapshot& snapshot, Time now);
  bool reconcile(const protocol::Snapshot& snapshot, Time now);
  void pass_tables_to_script();
  bool read_custom(std::string_view message, std::string_view custom);
  void hear_from_script();
  void write_inputs();
  void write_frame_fields();
  void write_datagram_fields(Time now);

  Transport transport_;
  protocol::WorldData world_;
  Duration tick_;
  protocol::View view_;
  bool skims_ = false;
  bool needs_origin_ = true;
  bool asks_for_compact_ = true;  ///< Until one has come.
  std::unique_ptr<Parts> parts_;
  std::unique_ptr<sim::Predictor> predictor_;
  std::unique_ptr<ScriptRunner> runner_;  ///< Null until there is a script to run.
  std::optional<std::uint32_t> entity_;
  std::optional<Ending> ending_;
  bool paused_ = false;

  std::string outgoing_;  ///< The last packet that was written. It is kept for its memory.
  Time last_written_;
  Time snapshot_arrived_;
  bool snapshot_unacknowledged_ = false;
  bool has_had_state_part_ = false;

  std::vector<Input> inputs_;  ///< The newest that may still be sent, ending with `last_input_`.
  std::uint32_t last_input_ = 0;
  std::uint32_t last_written_input_ = 0;
  std::uint32_t last_applied_input_ = 0;
  std::uint32_t input_depth_ = 0;

  protocol::reliable::Channel channel_{kMessageLimits};  ///< UDP only.
  std::vector<std::string> outbox_;                      ///< WebSocket only.
  std::size_t outbox_bytes_ = 0;

  ScriptStatus script_status_;
};

/// As the predictor counts time.
inline sim::Microseconds microseconds_of(Time time) {
  return std::chrono::floor<std::chrono::microseconds>(time.time_since_epoch()).count();
}

}  // namespace sidestep::client
