#include "protocol/snapshots/sector_log.hpp"

#include <optional>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/writer.hpp"
#include "sim/predict/payloads.hpp"
#include "sim/world/world.hpp"

namespace sidestep::protocol {
namespace {

/// Where a plane is heading, unless it is at rest or pausing.
std::optional<sim::Fixed> goal_of(const sim::SectorState& state) {
  using Stage = sim::PlaneMove::Stage;
  if (!state.move || state.move->stage == Stage::kPause) return std::nullopt;
  return state.move->stage == Stage::kOut ? state.move->to : state.move->home;
}

void describe_sector(SectorLog::Entry& entry) {
  using Fields = schema::SectorChange;
  const sim::SectorState& state = entry.state;
  entry.message.clear();
  wire::Writer writer{entry.message};
  writer.write(Fields::level, state.sector.level);
  writer.write(Fields::sector, state.sector.index);
  writer.write(Fields::floor, state.floor.raw);
  writer.write(Fields::ceiling, state.ceiling.raw);
  if (const std::optional<sim::Fixed> goal = goal_of(state)) {
    writer.nest(Fields::travel, [&] {
      writer.write(Fields::Travel::ceiling, state.move->plane == sim::Plane::kCeiling);
      writer.write(Fields::Travel::to, goal->raw);
      writer.write(Fields::Travel::speed, state.move->speed.raw);
    });
  }
  writer.write(Fields::state, sim::pack_plane(state));
}

}  // namespace

void SectorLog::update(const sim::World& world, std::uint32_t tick) {
  for (Entry& entry : entries_) {
    const sim::SectorState now = *world.sector(entry.state.sector);
    const bool changed = now != entry.state;
    const bool turned = goal_of(now) != goal_of(entry.state);
    for (std::uint32_t at = tick_; at < tick; ++at) entry.state = sim::after_a_tick(entry.state);
    if (turned || now != entry.state) entry.changed_tick = tick;
    entry.state = now;
    if (changed) describe_sector(entry);
  }
  for (const sim::SectorState& state : world.sector_overlay()) {
    if (!logged_.emplace(state.sector.level, state.sector.index).second) continue;
    describe_sector(entries_.emplace_back(Entry{.state = state, .changed_tick = tick}));
  }
  tick_ = tick;
}

}  // namespace sidestep::protocol
