#include "client/core/sidestep_core.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "client/core/paced_session.hpp"
#include "client/core/pacer.hpp"

namespace sidestep::client {
namespace {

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
                       .record = bytes_of(entity.record->bytes)});
    }
    return flat_.data();
  }

 private:
  std::vector<ShownEntity> owners_;
  std::vector<SidestepEntity> flat_;
};

/// What the last of each call returned.
struct CallResults {
  std::optional<PacedSession::Event> event;
  std::vector<std::uint8_t> packet_bytes;
  SidestepPacket packet{};
  EntityArray view_entities;
  SidestepView view{};
  EntityArray frame_entities;
  std::vector<SidestepPlanes> frame_planes;
  SidestepFrame frame{};
};

}  // namespace sidestep::client

namespace core = sidestep::client;

struct SidestepClient {
  core::PacedSession session;
  core::CallResults last;
};

SidestepClient* sidestep_client_new(const uint8_t* world, uint32_t size, uint32_t options) {
  auto data = sidestep::protocol::decode_world(core::chars_of(world, size));
  if (!data) return nullptr;
  const auto transport =
      options & SIDESTEP_OPTION_UDP ? core::Transport::kUdp : core::Transport::kWebSocket;
  auto* client = new SidestepClient{{transport, std::move(*data)}};
  if (options & SIDESTEP_OPTION_PREDICT) client->session.predict();
  return client;
}

void sidestep_client_delete(SidestepClient* client) { delete client; }

void sidestep_client_receive(SidestepClient* client, const uint8_t* packet, uint32_t size,
                             double now_ms) {
  client->session.receive({packet, size}, core::time_at(now_ms));
}

const SidestepEvent* sidestep_client_next_event(SidestepClient* client) {
  client->last.event = client->session.next_event();
  if (!client->last.event) return nullptr;
  auto& [event, message, tiles] = *client->last.event;
  event.size = core::count_of(message);
  event.data = core::bytes_of(message);
  event.tile_count = core::count_of(tiles);
  event.tiles = tiles.data();
  const bool ends = event.type == SIDESTEP_EVENT_END;
  event.code = ends ? client->session.ending()->code.c_str() : "";
  event.text = ends ? client->session.ending()->message.c_str() : "";
  return &event;
}

void sidestep_client_set_input(SidestepClient* client, double stick_x, double stick_y,
                               uint32_t buttons, double aim, double now_ms) {
  client->session.hold(core::quantise_input(stick_x, stick_y, buttons, aim), core::time_at(now_ms));
}

uint32_t sidestep_client_send(SidestepClient* client, const uint8_t* message, uint32_t size) {
  return client->session.send(core::chars_of(message, size));
}

const SidestepPacket* sidestep_client_next_packet(SidestepClient* client, double now_ms) {
  std::vector<std::uint8_t>& bytes = client->last.packet_bytes;
  if (!client->session.next_packet(core::time_at(now_ms), bytes)) return nullptr;
  client->last.packet = {bytes.data(), core::count_of(bytes)};
  return &client->last.packet;
}

double sidestep_client_input_due(SidestepClient* client) {
  const core::Pacer& pacer = client->session.pacer();
  if (!pacer.started() || client->session.ending()) return std::numeric_limits<double>::infinity();
  return core::Milliseconds{pacer.due().time_since_epoch()}.count();
}

const SidestepFrame* sidestep_client_frame(SidestepClient* client, double now_ms) {
  core::DrawnFrame frame = client->session.frames().compose(core::time_at(now_ms));
  core::CallResults& last = client->last;
  last.frame_planes.clear();
  for (const auto& [sector, heights] : frame.planes) {
    last.frame_planes.push_back({heights.floor, heights.ceiling, sector});
  }
  const core::Spot predicted = frame.predicted.value_or(core::Spot{});
  last.frame = {.tick = frame.tick,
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
                .entities = last.frame_entities.assign(std::move(frame.entities)),
                .planes = last.frame_planes.data()};
  return &last.frame;
}

const SidestepView* sidestep_client_view(SidestepClient* client) {
  const std::span<const core::ShownEntity> newest = client->session.frames().newest();
  client->last.view = {
      .tick = client->session.view().tick(),
      .self_id = client->session.self_id(),
      .entity_count = core::count_of(newest),
      .entities = client->last.view_entities.assign({newest.begin(), newest.end()})};
  return &client->last.view;
}

const SidestepStats* sidestep_client_stats(const SidestepClient* client) {
  return &client->session.stats();
}

uint32_t sidestep_client_is_predicting(const SidestepClient* client) {
  return client->session.predictor() != nullptr;
}

double sidestep_client_server_tick(const SidestepClient* client, double now_ms) {
  return client->session.server_tick(core::time_at(now_ms));
}
