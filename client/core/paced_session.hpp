#pragma once

#include <deque>
#include <utility>

#include "client/core/frame_composer.hpp"
#include "client/core/held_input.hpp"
#include "client/core/pacer.hpp"
#include "client/core/stats_meter.hpp"

namespace sidestep::client {

inline bool has_same_states(const protocol::Status& a, const protocol::Status& b) {
  return a.move == b.move && a.action == b.action && a.stage == b.stage;
}

/// A session that keeps what it takes to compose frames, and tells what happens as events.
struct PacedSession : SessionCore {
  /// A `SidestepEvent` with no pointers yet, and what they will point to.
  struct Event {
    SidestepEvent numbers{};
    std::string message;
    std::string text;
    std::vector<SidestepTile> tiles;
  };

  PacedSession(Transport transport, protocol::WorldData world)
      : SessionCore{transport, std::move(world)} {
    pacer() = Pacer{tick_length(), Pacer::Reserve::kOneOrTwo};
  }

  void tell(const SidestepEvent& event) { events.push_back({event}); }

  bool on_message(std::string_view message) override {
    events.push_back({{.type = SIDESTEP_EVENT_MESSAGE}, std::string{message}});
    if (std::exchange(was_paused, paused()) && !paused()) frames.restart_clock();
    return true;
  }

  void on_change(std::string_view change) override {
    events.push_back({{.type = SIDESTEP_EVENT_CHANGE}, std::string{change}});
  }

  void on_script() override {
    events.push_back({.numbers = {.type = SIDESTEP_EVENT_SCRIPT}, .text = script_status().problem});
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
      events.back().text = predictor()->difference();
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
      if (paused()) continue;
      input.shown_tick = frames.tick_on_screen(now);
      meter.input_sent(add_input(input, due), now);
    }
  }

  FrameComposer frames{*this};
  HeldInput held;
  StatsMeter meter;
  SidestepStats stats{};
  std::deque<Event> events;
  bool was_paused = false;
};

}  // namespace sidestep::client
