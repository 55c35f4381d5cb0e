#include "client/core/sidestep_core.h"

#include <array>
#include <deque>
#include <limits>
#include <utility>

#include "client/core/frame_composer.hpp"
#include "client/core/held_input.hpp"
#include "client/core/pacer.hpp"
#include "protocol/snapshots/snapshot.hpp"

namespace sidestep::client {
namespace {

/// With its tag and length it fills the server's default `limits.frame_bytes`, past which the
/// server would hang up without a word.
constexpr std::size_t kMostFramedMessageBytes = 65536 - 4;

std::string_view chars_of(const std::uint8_t* bytes, std::uint32_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

const std::uint8_t* bytes_of(const std::string& text) {
  return reinterpret_cast<const std::uint8_t*>(text.data());
}

std::uint32_t count_of(const auto& list) { return static_cast<std::uint32_t>(list.size()); }

Time time_at(double milliseconds) {
  // Unix time fits for a century, and no sum of two overflows. It is written so that NaN gives 0.
  constexpr double kLatest = 4e12;
  const Milliseconds sane{milliseconds > 0 ? std::min(milliseconds, kLatest) : 0};
  return Time{std::chrono::round<Duration>(sane)};
}

bool has_same_states(const protocol::Status& a, const protocol::Status& b) {
  return a.move == b.move && a.action == b.action && a.stage == b.stage;
}

}  // namespace

/// Works out the round trip and the late inputs from what snapshots say of inputs.
class StatsMeter {
 public:
  void input_sent(std::uint32_t sequence, Time now) { sent_at_[sequence % sent_at_.size()] = now; }

  /// Returns whether the server applied anything but one fresh input a tick.
  bool measure(const protocol::Snapshot& snapshot, Time now, SidestepStats& stats) {
    ++stats.snapshots;
    stats.input_depth = snapshot.input_depth;
    const std::uint32_t received = snapshot.last_input + snapshot.input_depth;
    if (received > received_) {
      const double weight = std::exchange(received_, received) == 0 ? 1 : 1.0 / 8;
      const Milliseconds took = now - sent_at_[received % sent_at_.size()].value_or(now);
      stats.round_trip_ms += (took.count() - stats.round_trip_ms) * weight;
    }
    const std::uint32_t ticks = snapshot.tick - std::exchange(last_tick_, snapshot.tick);
    const std::uint32_t applied_before = std::exchange(last_applied_, snapshot.last_input);
    if (applied_before == 0) return false;
    const std::uint32_t inputs = snapshot.last_input - applied_before;
    stats.late_inputs += std::max(ticks, inputs) - std::min(ticks, inputs);
    return ticks != inputs;
  }

 private:
  std::array<std::optional<Time>, 512> sent_at_;
  std::uint32_t received_ = 0;  ///< The newest input that the server is known to have.
  std::uint32_t last_tick_ = 0;
  std::uint32_t last_applied_ = 0;
};

/// A session that keeps what it takes to compose frames, and tells what happens as events.
struct PacedSession : SessionCore {
  /// A `SidestepEvent` with no pointers yet, and what they will point to.
  struct Event {
    SidestepEvent numbers{};
    std::string message;
    std::vector<SidestepTile> tiles;
  };

  PacedSession(Transport transport, protocol::WorldData world)
      : SessionCore{transport, std::move(world)} {
    pacer() = Pacer{tick_length(), Pacer::Reserve::kOneOrTwo};
  }

  void tell(const SidestepEvent& event) { events.push_back({event}); }

  bool on_message(std::string_view message) override {
    events.push_back({{.type = SIDESTEP_EVENT_MESSAGE}, std::string{message}});
    return true;
  }

  void on_tiles(sim::LevelId level, std::span<const sim::Tile> tiles) override {
    tell({.type = SIDESTEP_EVENT_TILES, .level = level});
    for (const sim::Tile& tile : tiles) {
      events.back().tiles.push_back({tile.cell.column, tile.cell.row, tile.kind});
    }
  }

  void on_snapshot(const protocol::Snapshot& snapshot, Time now) override {
    for (const std::uint32_t slot : view().filled()) {
      if (view().slots()[slot].traits.kind < world().game->entity_kinds.size()) continue;
      return end({"protocol_error", "the server sent an entity of a kind that the world lacks"});
    }
    // The first input has company, so that the server's buffer starts with some slack.
    if (!pacer().started()) pacer().start(now - tick_length());
    frames.add(snapshot, now);
    const bool late_input = meter.measure(snapshot, now, stats);
    stats.interpolation_ms = frames.clock().delay().count();

    tell_of_entities(frames.history().previous(), frames.history().newest());
    for (const protocol::SectorChange& change : snapshot.sectors) {
      tell({.type = SIDESTEP_EVENT_SECTOR, .level = change.level, .sector = change.sector});
    }
    if (predictor() && predictor()->corrections() > stats.corrections) {
      stats.corrections = predictor()->corrections();
      tell({.type = SIDESTEP_EVENT_CORRECTION, .tick = snapshot.tick, .late_input = late_input});
    }
    tell({.type = SIDESTEP_EVENT_SNAPSHOT, .tick = snapshot.tick});
  }

  void tell_of_entities(std::span<const ShownEntity> before, std::span<const ShownEntity> after) {
    for (const ShownEntity& was : before) {
      if (!find_shown(after, was.id)) tell({.type = SIDESTEP_EVENT_VANISH, .entity = was.id});
    }
    for (const ShownEntity& entity : after) {
      const ShownEntity* was = find_shown(before, entity.id);
      if (was && has_same_states(was->status, entity.status)) continue;
      tell({.type = was ? SIDESTEP_EVENT_STATE : SIDESTEP_EVENT_APPEAR, .entity = entity.id});
    }
  }

  void add_due_inputs(Time now) {
    while (pacer().due() <= now) {
      const Time due = pacer().advance(now, held.is_idle());
      Input input = held.take();
      input.shown_tick = frames.tick_on_screen(now);
      meter.input_sent(add_input(input, due), now);
    }
  }

  FrameComposer frames{*this};
  HeldInput held;
  StatsMeter meter;
  SidestepStats stats{};
  std::deque<Event> events;
};

/// Entities as C sees them, with the records that they point into.
class EntityArray {
 public:
  const SidestepEntity* assign(std::vector<ShownEntity> entities) {
    owners_ = std::move(entities);
    flat_.clear();
    for (const ShownEntity& entity : owners_) {
      flat_.push_back({.x = entity.at.x,
                       .y = entity.at.y,
                       .elevation = entity.at.elevation,
                       .aim = entity.aim,
                       .id = entity.id,
                       .facing = static_cast<std::uint32_t>(entity.facing),
                       .move_state = entity.status.move,
                       .action_state = entity.status.action,
                       .stage = static_cast<std::uint32_t>(entity.status.stage),
                       .health = static_cast<std::uint32_t>(entity.status.health),
                       .level = entity.level,
                       .solid = entity.solid,
                       .changed_tick = entity.changed_tick,
                       .revision = entity.record->revision,
                       .record_size = count_of(entity.record->bytes),
                       .record = bytes_of(entity.record->bytes)});
    }
    return flat_.data();
  }

 private:
  std::vector<ShownEntity> owners_;
  std::vector<SidestepEntity> flat_;
};

}  // namespace sidestep::client

namespace core = sidestep::client;

struct SidestepClient final : core::PacedSession {
  using PacedSession::PacedSession;

  // What the last of each call returned.
  Event last_event;
  std::vector<std::uint8_t> packet_bytes;
  SidestepPacket last_packet{};
  core::EntityArray view_entities;
  SidestepView last_view{};
  core::EntityArray frame_entities;
  std::vector<SidestepPlanes> frame_planes;
  SidestepFrame last_frame{};
};

SidestepClient* sidestep_client_new(const uint8_t* world, uint32_t size, uint32_t options) {
  auto data = sidestep::protocol::decode_world(core::chars_of(world, size));
  if (!data) return nullptr;
  const auto transport =
      options & SIDESTEP_OPTION_UDP ? core::Transport::kUdp : core::Transport::kWebSocket;
  auto* client = new SidestepClient{transport, std::move(*data)};
  if (options & SIDESTEP_OPTION_PREDICT) client->predict();
  return client;
}

void sidestep_client_delete(SidestepClient* client) { delete client; }

void sidestep_client_receive(SidestepClient* client, const uint8_t* packet, uint32_t size,
                             double now_ms) {
  if (client->ending()) return;
  client->stats.bytes_down += size;
  // The history must have every snapshot that the view has had any part of.
  if (client->read_packet({packet, size}, core::time_at(now_ms)) ==
      SidestepClient::Read::kMalformed) {
    client->end({"protocol_error", "the server sent a packet that this client cannot read"});
  }
  if (client->ending()) client->tell({.type = SIDESTEP_EVENT_END});
}

const SidestepEvent* sidestep_client_next_event(SidestepClient* client) {
  if (client->events.empty()) return nullptr;
  client->last_event = std::move(client->events.front());
  client->events.pop_front();
  auto& [event, message, tiles] = client->last_event;
  event.size = core::count_of(message);
  event.data = core::bytes_of(message);
  event.tile_count = core::count_of(tiles);
  event.tiles = tiles.data();
  const bool ends = event.type == SIDESTEP_EVENT_END;
  event.code = ends ? client->ending()->code.c_str() : "";
  event.text = ends ? client->ending()->message.c_str() : "";
  return &event;
}

void sidestep_client_set_input(SidestepClient* client, double stick_x, double stick_y,
                               uint32_t buttons, double aim, double now_ms) {
  const bool is_urgent = client->held.set(core::quantise_input(stick_x, stick_y, buttons, aim));
  if (is_urgent) client->pacer().hurry(core::time_at(now_ms));
}

uint32_t sidestep_client_send(SidestepClient* client, const uint8_t* message, uint32_t size) {
  if (size > core::kMostFramedMessageBytes) return SIDESTEP_SENT_TOO_LARGE;
  using sidestep::protocol::reliable::Status;
  const Status status = client->send_bytes(core::chars_of(message, size));
  return status == Status::kOk ? SIDESTEP_SENT_OK : SIDESTEP_SENT_QUEUE_FULL;
}

const SidestepPacket* sidestep_client_next_packet(SidestepClient* client, double now_ms) {
  const core::Time now = core::time_at(now_ms);
  // A message may fill a WebSocket's frame, so inputs wait for the next one.
  const bool has_room = client->transport() == core::Transport::kUdp || !client->sending();
  if (has_room && !client->ending()) client->add_due_inputs(now);
  if (!client->has_news(now)) return nullptr;
  std::vector<std::uint8_t>& bytes = client->packet_bytes;
  client->write_packet(now, bytes);
  client->stats.bytes_up += core::count_of(bytes);
  client->last_packet = {bytes.data(), core::count_of(bytes)};
  return bytes.empty() ? nullptr : &client->last_packet;
}

double sidestep_client_input_due(SidestepClient* client) {
  const core::Pacer& pacer = client->pacer();
  if (!pacer.started() || client->ending()) return std::numeric_limits<double>::infinity();
  return core::Milliseconds{pacer.due().time_since_epoch()}.count();
}

const SidestepFrame* sidestep_client_frame(SidestepClient* client, double now_ms) {
  core::DrawnFrame frame = client->frames.compose(core::time_at(now_ms));
  client->frame_planes.clear();
  for (const auto& [sector, heights] : frame.planes) {
    client->frame_planes.push_back({heights.floor, heights.ceiling, sector});
  }
  const core::Spot predicted = frame.predicted.value_or(core::Spot{});
  client->last_frame = {.tick = frame.tick,
                        .camera_x = frame.camera.x,
                        .camera_y = frame.camera.y,
                        .camera_elevation = frame.camera.elevation,
                        .predicted_x = predicted.x,
                        .predicted_y = predicted.y,
                        .predicted_elevation = predicted.elevation,
                        .is_predicted = frame.predicted.has_value(),
                        .level = frame.level,
                        .entity_count = core::count_of(frame.entities),
                        .planes_count = core::count_of(frame.planes),
                        .entities = client->frame_entities.assign(std::move(frame.entities)),
                        .planes = client->frame_planes.data()};
  return &client->last_frame;
}

const SidestepView* sidestep_client_view(SidestepClient* client) {
  const std::span<const core::ShownEntity> newest = client->frames.history().newest();
  client->last_view = {.tick = client->view().tick(),
                       .self_id = client->self_id(),
                       .entity_count = core::count_of(newest),
                       .entities = client->view_entities.assign({newest.begin(), newest.end()})};
  return &client->last_view;
}

const SidestepStats* sidestep_client_stats(const SidestepClient* client) { return &client->stats; }

uint32_t sidestep_client_is_predicting(const SidestepClient* client) {
  return client->predictor() != nullptr;
}

double sidestep_client_server_tick(const SidestepClient* client, double now_ms) {
  const core::Milliseconds one_way{client->stats.round_trip_ms / 2};
  const core::Time arrival = core::time_at(now_ms) + std::chrono::round<core::Duration>(one_way);
  return client->frames.clock().arriving_tick(arrival);
}
