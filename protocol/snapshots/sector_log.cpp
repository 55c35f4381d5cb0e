#include "protocol/snapshots/sector_log.hpp"

#include <optional>

#include "protocol/proto/schema.hpp"
#include "protocol/snapshots/snapshot.hpp"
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
  const sim::SectorState& state = entry.state;
  const std::string packed = sim::pack_plane(state);
  SectorChange change{.level = state.sector.level,
                      .sector = state.sector.index,
                      .floor = state.floor.raw,
                      .ceiling = state.ceiling.raw,
                      .state = packed};
  if (const std::optional<sim::Fixed> goal = goal_of(state)) {
    change.travel = {state.move->plane == sim::Plane::kCeiling, goal->raw, state.move->speed.raw};
  }
  entry.message.clear();
  write_sector_change(change, entry.message);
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

std::size_t PendingSectors::write(const SectorLog& log, const Ticks& ticks,
                                  std::size_t budget_bytes, std::string& out) {
  constexpr std::size_t kTagAndLength = 3;
  wire::Writer writer{out};
  bool more = false;
  pending_.resize(log.entries().size());
  std::size_t spent = 0;
  const std::size_t first = first_;
  for (std::size_t count = 0; count < pending_.size(); ++count) {
    const std::size_t at = (first + count) % pending_.size();
    const SectorLog::Entry& entry = log.entries()[at];
    Pending& pending = pending_[at];
    if ((pending.carried & ticks.acked) != 0) pending = {};
    pending.carried &= ~ticks.expired;
    if (entry.changed_tick > ticks.previous) pending = {.owed = true};
    if (!pending.owed) continue;

    const std::size_t bytes = entry.message.size() + kTagAndLength;
    if (spent + bytes <= budget_bytes) {
      spent += bytes;
      pending.carried |= ticks.present;
      writer.write(schema::Snapshot::sectors, entry.message);
    } else if (!more) {
      more = true;
      first_ = at;
    }
  }
  writer.write(schema::Snapshot::more_sectors, more);
  return spent;
}

}  // namespace sidestep::protocol
