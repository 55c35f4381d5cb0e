// The client core's flat interface; see docs/client-core.md. It turns a server's packets into
// frames to draw and events, and a player's input and messages into packets. The caller brings
// HTTP, a socket and a clock.
//
// Times are milliseconds, from 0 up, on any one steady clock. Places are in pixels; x grows east
// and y grows south. Names with capitals, such as ServerMessage, are messages of protocol/proto.
// One thread uses a client at a time. No call keeps a pointer that it is given. What a call returns
// belongs to the client, and lasts until that same call is next made or the client is deleted.
//
// As WebAssembly, call `_initialize` first, and get memory for the bytes that you pass from
// `sidestep_alloc` of sim/predict/predict.h. The module uses its imports only as it aborts, but
// that the one with Lua needs `clock_time_get`.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One for each connection.
struct SidestepClient;

/// Bits, for `sidestep_client_new`.
enum SidestepOption {
  SIDESTEP_OPTION_PREDICT = 1,  ///< Predict the player's moves, if the server's rules are ours.
  SIDESTEP_OPTION_UDP = 2,      ///< Packets are netcode's payloads, and not WebSocket frames.
};

enum SidestepSent {
  SIDESTEP_SENT_OK = 0,
  SIDESTEP_SENT_TOO_LARGE = 1,   ///< Past 65,532 bytes, so that its packet is within 64 KiB.
  SIDESTEP_SENT_QUEUE_FULL = 2,  ///< 256 KiB of messages are waiting.
};

/// How the room's predicted script fares in this client.
enum SidestepScript {
  SIDESTEP_SCRIPT_NONE = 0,  ///< The room has none, or it has yet to arrive.
  SIDESTEP_SCRIPT_RUNNING = 1,
  SIDESTEP_SCRIPT_STOPPED = 2,  ///< It did not load, or has passed a limit. Play goes on.
  SIDESTEP_SCRIPT_UNUSED = 3,   ///< The client is not predicting, or this core has no Lua.
};

/// A character is in one state of each.
enum SidestepTrack {
  SIDESTEP_TRACK_MOVE = 0,
  SIDESTEP_TRACK_ACTION = 1,
};

/// Each says which fields of SidestepEvent it fills in. A packet's messages come first.
enum SidestepEventType {
  SIDESTEP_EVENT_MESSAGE = 1,  ///< `data` and `size`: a ServerMessage. Skip any that you like.
  SIDESTEP_EVENT_TILES = 2,    ///< `level`, `tiles` and `tile_count`: those have changed.
  SIDESTEP_EVENT_VANISH = 3,   ///< `entity` has left the view.
  SIDESTEP_EVENT_APPEAR = 4,   ///< `entity` has come into it.
  SIDESTEP_EVENT_STATE = 5,    ///< `entity` has another move state, action state or stage.
  SIDESTEP_EVENT_SECTOR = 6,   ///< `level` and `sector`: it started, turned, paused or stopped.
  /// `tick`, `late_input` and `text`: the prediction was wrong. The text says which of the
  /// player's fields differed, and is empty if it was something around them.
  SIDESTEP_EVENT_CORRECTION = 7,
  SIDESTEP_EVENT_SNAPSHOT = 8,  ///< `tick`: the view has moved on.
  SIDESTEP_EVENT_END = 9,       ///< `code`, `text` and `url`: close the socket. It is the last.
  /// `data` and `size`: a StateChange, with each edit's whole path in its `keys`. There is one for
  /// every change to a table, or to the properties of an entity in view. An entity's large
  /// properties start empty when it appears, and come this way.
  SIDESTEP_EVENT_CHANGE = 10,
  /// `text`: the predicted script has come, gone, failed or stopped. The text is its last failure,
  /// or empty. The names of the states may have changed.
  SIDESTEP_EVENT_SCRIPT = 11,
};

struct SidestepPacket {
  const uint8_t* data;
  uint32_t size;
};

struct SidestepTable {
  const uint8_t* data;  ///< A Value.
  uint32_t size;
};

struct SidestepTile {
  int32_t column;
  int32_t row;
  uint32_t kind;  ///< An index into that level's TileMap.kinds.
};

struct SidestepEvent {
  uint32_t type;  ///< A SidestepEventType. Skip any that you do not know.
  uint32_t tick;
  uint32_t entity;
  uint32_t level;
  uint32_t sector;
  uint32_t late_input;  ///< 1 if the server had to repeat or drop an input just then.
  uint32_t size;
  uint32_t tile_count;
  const uint8_t* data;
  const struct SidestepTile* tiles;
  const char* code;  ///< Stable, such as "kicked" or "protocol_error".
  const char* text;  ///< For developers, in UTF-8.
  /// With the code "moved", join this server with the same resume secret. Empty: the same server.
  const char* url;
};

/// What changes often, or is predicted. These stand in place of the same fields of its record.
struct SidestepEntity {
  double x;  ///< Of its box's top-left corner.
  double y;
  double elevation;
  double aim;  ///< In radians, clockwise from east. At 0 it aims the way that it faces.
  uint32_t id;
  uint32_t facing;
  uint32_t move_state;
  uint32_t action_state;
  uint32_t stage;
  uint32_t health;
  uint32_t level;
  uint32_t solid;
  uint32_t changed_tick;  ///< Of the last snapshot that mentioned it.
  uint32_t revision;      ///< The same number is the same record, so decode each only once.
  uint32_t record_size;
  const uint8_t* record;  ///< An Entity, for all the rest: its kind, size, name, small properties.
  /// Only in a frame, and 0 unless the player has spawned it. It stays the same while the entity
  /// is in view, and is its `id` too until the server has given it one.
  uint32_t provisional_id;
};

/// The newest snapshot, neither predicted nor interpolated.
struct SidestepView {
  uint32_t tick;     ///< 0 before the first.
  uint32_t self_id;  ///< The player's own entity; 0 for a spectator.
  uint32_t entity_count;
  const struct SidestepEntity* entities;  ///< By rising id.
  uint32_t following;                     ///< The entity that a spectator's camera follows, or 0.
};

struct SidestepPlanes {
  double floor;
  double ceiling;
  uint32_t sector;
};

/// What to draw at one moment.
struct SidestepFrame {
  double tick;      ///< With a fraction: when other entities are shown. Hits are judged by it.
  double camera_x;  ///< The centre of the player, or of a spectator's view.
  double camera_y;
  double camera_elevation;
  double predicted_x;  ///< Where the newest input leaves the player's corner, unsmoothed.
  double predicted_y;
  double predicted_elevation;
  uint32_t is_predicted;  ///< 0 if those three say nothing.
  uint32_t level;
  uint32_t entity_count;
  uint32_t planes_count;
  const struct SidestepEntity* entities;  ///< All that stand on that level, by rising id.
  const struct SidestepPlanes* planes;    ///< A sector that is missing is as it started.
  uint32_t following;                     ///< As in the view.
};

struct SidestepStats {
  /// From sending an input to hearing that the server has it, with up to a tick's wait there. 0
  /// until that has happened.
  double round_trip_ms;
  double interpolation_ms;  ///< How far behind the snapshots other entities are shown.
  double bytes_down;        ///< Of packets, in all, without the transport's headers.
  double bytes_up;
  uint32_t input_depth;  ///< Inputs waiting at the server.
  uint32_t snapshots;
  uint32_t corrections;  ///< Snapshots that showed the prediction to be wrong.
  uint32_t late_inputs;  ///< Ticks for which the server repeated or dropped an input.
};

/// Takes the body of `GET /v1/maps/HASH`, and any of SidestepOption. Null if that is damaged.
struct SidestepClient* sidestep_client_new(const uint8_t* world, uint32_t size, uint32_t options);
void sidestep_client_delete(struct SidestepClient* client);

/// Takes one packet from the server. One that cannot be read ends the client.
void sidestep_client_receive(struct SidestepClient* client, const uint8_t* packet, uint32_t size,
                             double now_ms);

/// The oldest event that has not been given yet, or null. They are kept until they are asked for.
const struct SidestepEvent* sidestep_client_next_event(struct SidestepClient* client);

/// Holds this input until the next call; a press shorter than a tick still counts. Sticks run from
/// -1 to 1. `buttons` has a bit for each of WorldData.buttons. `aim` is in radians, or NaN for
/// none.
void sidestep_client_set_input(struct SidestepClient* client, double stick_x, double stick_y,
                               uint32_t buttons, double aim, double now_ms);

/// Queues a ClientMessage, which arrives once and in order. Returns a SidestepSent.
uint32_t sidestep_client_send(struct SidestepClient* client, const uint8_t* message, uint32_t size);

/// The next packet to send, or null. The inputs in it have just been predicted, which may have made
/// events. Call it until it
/// gives null: every frame, and after each of the three calls that give the client something.
const struct SidestepPacket* sidestep_client_next_packet(struct SidestepClient* client,
                                                         double now_ms);

/// When the next input is due, for a caller that sleeps. Infinity before the first snapshot.
double sidestep_client_input_due(struct SidestepClient* client);

/// Call it for every frame that is drawn, since inputs tell the server what the player was shown.
const struct SidestepFrame* sidestep_client_frame(struct SidestepClient* client, double now_ms);

const struct SidestepView* sidestep_client_view(struct SidestepClient* client);
const struct SidestepStats* sidestep_client_stats(const struct SidestepClient* client);

/// A whole table, as the last packet has left it. `scope` is a StateChange.Scope, and `entity`
/// counts only for an entity's properties. Null if there is no such scope, or no such entity in
/// view.
const struct SidestepTable* sidestep_client_table(struct SidestepClient* client, uint32_t scope,
                                                  uint32_t entity);

/// The name of the client's team, in UTF-8. Empty if it is in none.
const char* sidestep_client_team(struct SidestepClient* client);

/// 0 if prediction was not asked for, or if the server's rules are of another release.
uint32_t sidestep_client_is_predicting(const struct SidestepClient* client);

/// Of the predicted world. After the same calls it is the same on every machine, so it can test a
/// binding. 0 unless predicting.
uint32_t sidestep_client_prediction_hash(const struct SidestepClient* client);

/// Returns a SidestepScript.
uint32_t sidestep_client_script_state(const struct SidestepClient* client);

/// The name of a state, in UTF-8, given a SidestepTrack and its number in an entity. Unlike
/// WorldData, it knows those of the predicted script. Empty past the last.
const char* sidestep_client_state_name(struct SidestepClient* client, uint32_t track,
                                       uint32_t state);

/// 1 from a Pause message until the one that ends it. No input is sent or predicted meanwhile.
uint32_t sidestep_client_is_paused(const struct SidestepClient* client);

/// An estimate of the tick, with a fraction, that the room is in.
double sidestep_client_server_tick(const struct SidestepClient* client, double now_ms);

#ifdef __cplusplus
}
#endif
