#include "protocol/snapshots/sector_log.hpp"

#include <optional>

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
  constexpr std::size_t kTagAndLength = 3;
  const sim::SectorState& state = entry.state;
  v1::SectorChange& out = entry.message;
  out.Clear();
  out.set_level(state.sector.level);
  out.set_sector(state.sector.index);
  out.set_floor(state.floor.raw);
  out.set_ceiling(state.ceiling.raw);
  if (const std::optional<sim::Fixed> goal = goal_of(state)) {
    out.mutable_travel()->set_ceiling(state.move->plane == sim::Plane::kCeiling);
    out.mutable_travel()->set_to(goal->raw);
    out.mutable_travel()->set_speed(state.move->speed.raw);
  }
  out.set_state(sim::pack_plane(state));
  entry.bytes = out.ByteSizeLong() + kTagAndLength;
}

}  // namespace

void SectorLog::update(const sim::World& world, std::uint32_t tick) {
  for (Entry& entry : entries_) {
    const sim::SectorState now = *world.sector(entry.state.sector);
    const bool changed = now != entry.state;
    const bool turned = goal_of(now) != goal_of(entry.state);
    for (std::uint32_t at = tick_; at < tick; ++at) entry.state = sim::after_a_tick(entry.state);
    if (turned || now != entry.state) entry.news_tick = tick;
    entry.state = now;
    if (changed) describe_sector(entry);
  }
  for (const sim::SectorState& state : world.sector_overlay()) {
    if (!logged_.emplace(state.sector.level, state.sector.index).second) continue;
    describe_sector(entries_.emplace_back(Entry{.state = state, .news_tick = tick}));
  }
  tick_ = tick;
}

std::size_t SectorDebts::write(const SectorLog& log, const Ticks& ticks, std::size_t budget_bytes,
                               v1::Snapshot& out) {
  debts_.resize(log.entries().size());
  std::size_t spent = 0;
  const std::size_t first = first_;
  for (std::size_t count = 0; count < debts_.size(); ++count) {
    const std::size_t at = (first + count) % debts_.size();
    const SectorLog::Entry& entry = log.entries()[at];
    Debt& debt = debts_[at];
    if ((debt.carried & ticks.acked) != 0) debt = {};
    debt.carried &= ~ticks.expired;
    if (entry.news_tick > ticks.previous) debt = {.owed = true};
    if (!debt.owed) continue;

    if (spent + entry.bytes <= budget_bytes) {
      spent += entry.bytes;
      debt.carried |= ticks.present;
      *out.add_sectors() = entry.message;
    } else if (!out.more_sectors()) {
      out.set_more_sectors(true);
      first_ = at;
    }
  }
  return spent;
}

}  // namespace sidestep::protocol
