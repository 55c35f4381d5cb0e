#include "client/core/sidestep_core.h"

#include <limits>
#include <utility>

#include "client/core/paced_session.hpp"
#include "client/core/state_mirror.hpp"
#include "sim/world/world.hpp"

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

const sim::Table* find_table(const SessionCore& session, protocol::Scope scope, std::uint32_t id) {
  if (scope != protocol::Scope::SCOPE_ENTITY) return table_in(session.state(), scope);
  const protocol::EntityState* entity = session.view().find(id);
  return entity != nullptr ? &entity->traits.properties : nullptr;
}

}  // namespace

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
                       .record = bytes_of(entity.record->bytes),
                       .provisional_id = entity.provisional_id});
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
  std::string table_bytes;
  SidestepTable last_table{};
  std::string last_team;
  std::string last_state_name;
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
  auto& [event, message, text, tiles] = client->last_event;
  event.size = core::count_of(message);
  event.data = core::bytes_of(message);
  event.tile_count = core::count_of(tiles);
  event.tiles = tiles.data();
  const bool ends = event.type == SIDESTEP_EVENT_END;
  event.code = ends ? client->ending()->code.c_str() : "";
  event.text = ends ? client->ending()->message.c_str() : text.c_str();
  event.url = ends ? client->ending()->url.c_str() : "";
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
                        .planes = client->frame_planes.data(),
                        .following = client->view().following()};
  return &client->last_frame;
}

const SidestepView* sidestep_client_view(SidestepClient* client) {
  const std::span<const core::ShownEntity> newest = client->frames.history().newest();
  client->last_view = {.tick = client->view().tick(),
                       .self_id = client->self_id(),
                       .entity_count = core::count_of(newest),
                       .entities = client->view_entities.assign({newest.begin(), newest.end()}),
                       .following = client->view().following()};
  return &client->last_view;
}

const SidestepStats* sidestep_client_stats(const SidestepClient* client) { return &client->stats; }

const SidestepTable* sidestep_client_table(SidestepClient* client, uint32_t scope,
                                           uint32_t entity) {
  namespace protocol = sidestep::protocol;
  const auto* table = core::find_table(*client, static_cast<protocol::Scope>(scope), entity);
  if (table == nullptr) return nullptr;
  std::string& bytes = client->table_bytes;
  bytes.clear();
  protocol::encode_value(*table, bytes, protocol::kMaxStateDepth);
  client->last_table = {core::bytes_of(bytes), core::count_of(bytes)};
  return &client->last_table;
}

const char* sidestep_client_team(SidestepClient* client) {
  client->last_team = client->state().team_name;
  return client->last_team.c_str();
}

uint32_t sidestep_client_is_predicting(const SidestepClient* client) {
  return client->predictor() != nullptr;
}

uint32_t sidestep_client_prediction_hash(const SidestepClient* client) {
  return client->predictor() ? static_cast<uint32_t>(client->predictor()->world().hash()) : 0;
}

uint32_t sidestep_client_script_state(const SidestepClient* client) {
  static_assert(static_cast<int>(core::ScriptState::kStopped) == SIDESTEP_SCRIPT_STOPPED &&
                static_cast<int>(core::ScriptState::kUnused) == SIDESTEP_SCRIPT_UNUSED);
  return static_cast<uint32_t>(client->script_status().state);
}

const char* sidestep_client_state_name(SidestepClient* client, uint32_t track, uint32_t state) {
  const std::vector<std::string>& names =
      track == SIDESTEP_TRACK_MOVE ? client->world().move_states : client->world().action_states;
  client->last_state_name = state < names.size() ? names[state] : "";
  return client->last_state_name.c_str();
}

uint32_t sidestep_client_is_paused(const SidestepClient* client) { return client->paused(); }

double sidestep_client_server_tick(const SidestepClient* client, double now_ms) {
  if (client->paused()) return client->view().tick();
  const core::Milliseconds one_way{client->stats.round_trip_ms / 2};
  const core::Time arrival = core::time_at(now_ms) + std::chrono::round<core::Duration>(one_way);
  return client->frames.clock().arriving_tick(arrival);
}
