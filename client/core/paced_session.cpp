#include "client/core/paced_session.hpp"

#include <algorithm>
#include <utility>

#include "client/core/pacer.hpp"
#include "client/core/tile_changes.hpp"

namespace sidestep::client {
namespace {

/// With its tag and length it fills the server's default `limits.frame_bytes`, past which the
/// server would hang up without a word.
constexpr std::size_t kMostFramedMessageBytes = 65536 - 4;

bool has_same_states(const protocol::Status& a, const protocol::Status& b) {
  return a.move == b.move && a.action == b.action && a.stage == b.stage;
}

}  // namespace

PacedSession::PacedSession(Transport transport, protocol::WorldData world)
    : SessionCore{transport, std::move(world)}, transport_{transport} {
  pacer() = Pacer{tick_length(), Pacer::Reserve::kOneOrTwo};
}

void PacedSession::receive(std::span<const std::uint8_t> packet, Time now) {
  if (ending()) return;
  stats_.bytes_down += static_cast<double>(packet.size());
  // The history must have every snapshot that the view has had any part of.
  if (read_packet(packet, now) == Read::kMalformed) {
    end({"protocol_error", "the server sent a packet that this client cannot read"});
  }
  if (ending()) tell({.type = SIDESTEP_EVENT_END});
}

std::optional<PacedSession::Event> PacedSession::next_event() {
  if (events_.empty()) return std::nullopt;
  Event event = std::move(events_.front());
  events_.pop_front();
  return event;
}

bool PacedSession::on_message(std::string_view message) {
  events_.push_back({{.type = SIDESTEP_EVENT_MESSAGE}, std::string{message}});
  return true;
}

void PacedSession::on_tiles(const TileChanges& changes) {
  tell({.type = SIDESTEP_EVENT_TILES, .level = changes.level});
  for (const sim::Tile& tile : changes.tiles) {
    events_.back().tiles.push_back({tile.cell.column, tile.cell.row, tile.kind});
  }
}

void PacedSession::on_snapshot(const protocol::Snapshot& snapshot, Time now) {
  if (!knows_all_kinds()) {
    end({"protocol_error", "the server sent an entity of a kind that the world lacks"});
    return;
  }
  // The first input has company, so that the server's buffer starts with some slack.
  if (!pacer().started()) pacer().start(now - tick_length());
  const std::vector<ShownEntity> before{frames_.newest().begin(), frames_.newest().end()};
  frames_.add(snapshot, now);
  const bool late_input = meter_.measure(snapshot, now, stats_);
  stats_.interpolation_ms = frames_.clock().delay().count();

  tell_of_entities(before);
  for (const protocol::SectorChange& change : snapshot.sectors) {
    tell({.type = SIDESTEP_EVENT_SECTOR, .level = change.level, .sector = change.sector});
  }
  if (predictor() && predictor()->corrections() > stats_.corrections) {
    stats_.corrections = predictor()->corrections();
    tell({.type = SIDESTEP_EVENT_CORRECTION, .tick = snapshot.tick, .late_input = late_input});
  }
  tell({.type = SIDESTEP_EVENT_SNAPSHOT, .tick = snapshot.tick});
}

bool PacedSession::knows_all_kinds() const {
  return std::ranges::all_of(view().filled(), [&](std::uint32_t slot) {
    return view().slots()[slot].traits.kind < world().game->entity_kinds.size();
  });
}

void PacedSession::tell_of_entities(std::span<const ShownEntity> before) {
  for (const ShownEntity& was : before) {
    if (!find_shown(frames_.newest(), was.id))
      tell({.type = SIDESTEP_EVENT_VANISH, .entity = was.id});
  }
  for (const ShownEntity& entity : frames_.newest()) {
    const ShownEntity* was = find_shown(before, entity.id);
    if (was && has_same_states(was->status, entity.status)) continue;
    tell({.type = was ? SIDESTEP_EVENT_STATE : SIDESTEP_EVENT_APPEAR, .entity = entity.id});
  }
}

void PacedSession::hold(const Input& input, Time now) {
  if (held_.set(input)) pacer().hurry(now);
}

SidestepSent PacedSession::send(std::string_view message) {
  if (message.size() > kMostFramedMessageBytes) return SIDESTEP_SENT_TOO_LARGE;
  const bool is_queued = send_bytes(message) == protocol::reliable::Status::kOk;
  return is_queued ? SIDESTEP_SENT_OK : SIDESTEP_SENT_QUEUE_FULL;
}

bool PacedSession::next_packet(Time now, std::vector<std::uint8_t>& out) {
  // A message may fill a WebSocket's frame, so inputs wait for the next one.
  if (!ending() && (transport_ == Transport::kUdp || !sending())) add_due_inputs(now);
  if (!has_news(now)) return false;
  write_packet(now, out);
  stats_.bytes_up += static_cast<double>(out.size());
  return !out.empty();
}

void PacedSession::add_due_inputs(Time now) {
  while (pacer().due() <= now) {
    const Time due = pacer().advance(now, held_.is_idle());
    Input input = held_.take();
    input.shown_tick = frames_.tick_on_screen(now);
    meter_.input_sent(add_input(input, due), now);
  }
}

double PacedSession::server_tick(Time now) const {
  const Milliseconds one_way{stats_.round_trip_ms / 2};
  return frames_.clock().arriving_tick(now + std::chrono::round<Duration>(one_way));
}

}  // namespace sidestep::client
