#include "protocol/snapshots/frame.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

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

std::string record_without_name(Traits traits) {
  traits.name.clear();
  std::string record;
  write_entity_parts(0, {1, {.facing = {}}, traits, {}, {}}, record);
  return record;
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

void Frame::put(std::uint32_t index, std::uint32_t id, const Place& place, const Traits& traits,
                std::uint32_t carrier) {
  if (index >= entries_.size()) {
    entries_.resize(index + 1);
    alterations_.resize(index + 1);
    details_.resize(index + 1);
    trackers_.resize(index + 1);
  }
  Entry& entry = entries_[index];
  Details& details = details_[index];
  if (entry.id != id || details.traits != traits) {
    if (entry.id != id) alterations_[index] = {};
    // A velocity that was measured across a teleport would tell where the entity had been.
    if (entry.id != id || traits.jumps != details.traits.jumps) trackers_[index] = {};
    entry.id = id;
    entry.size = traits.size;
    entry.level = traits.level;
    entry.depth = static_cast<std::uint16_t>(std::min<int>(traits.depth, UINT16_MAX));
    entry.altered_tick = alterations_[index].traits_tick = tick_;
    details.traits = traits;
    details.record_bytes = most_record_bytes(traits);
    details.shared_traits = record_without_name(traits);
  }
  keep(index, place, carrier);
}

void Frame::keep(std::uint32_t index, const Place& place, std::uint32_t carrier) {
  Entry& entry = entries_[index];
  entry.carrier = carrier;
  if (entry.place != place) {
    entry.place = place;
    entry.moved_tick = tick_;
  }
  details_[index].put_tick = tick_;
}

void Frame::alter(std::uint32_t index, Stance stance, Status status) {
  Alteration& alteration = alterations_[index];
  if (alteration.stance.aim != stance.aim) alteration.aim_tick = tick_;
  if (alteration.status != status) alteration.status_tick = tick_;
  if (!can_pack(stance)) alteration.traits_tick = tick_;
  alteration.stance = stance;
  alteration.status = status;
  entries_[index].altered_tick = tick_;
}

void Frame::track(std::uint32_t index) {
  Entry& entry = entries_[index];
  const Alteration& alteration = alterations_[index];
  const auto [x, y] = entry.place.corner;
  if (trackers_[index].follow({{x, y, alteration.stance.elevation},
                               static_cast<sim::Facing>(entry.place.facing),
                               alteration.traits_tick == tick_},
                              tick_)) {
    entry.steered_tick = tick_;
  }
}

// The loops work on copies of members, which the compiler knows that no write to a list can change.
void Frame::end() {
  constexpr int kFar = std::numeric_limits<int>::max();
  sim::Box corners{kFar, kFar, -kFar, -kFar};
  sim::Size largest;
  std::size_t count = 0;
  const Details* details = details_.data();
  for (const std::uint32_t tick = tick_; Entry & entry : entries_) {
    if (details++->put_tick != tick && entry.id != 0) {
      entry.id = 0;
      set_visibility(static_cast<std::uint32_t>(&entry - entries_.data()), {});
    }
    if (entry.id == 0) continue;
    track(static_cast<std::uint32_t>(&entry - entries_.data()));
    const auto [x, y] = entry.place.corner;
    corners = {std::min(corners.left, x), std::min(corners.top, y), std::max(corners.right, x + 1),
               std::max(corners.bottom, y + 1)};
    largest = {std::max(largest.width, entry.size.width),
               std::max(largest.height, entry.size.height)};
    ++count;
  }
  visibilities_.index_audiences();
  corners_ = corners;
  largest_ = largest;
  fit_grid(count);
  const auto cell_at = [corners, shift = cell_shift_, columns = columns_](sim::Point corner) {
    return ((corner.y - corners.top) >> shift) * columns + ((corner.x - corners.left) >> shift);
  };

  // A counting sort. Each cell's start is its end at first, and is walked back as the cell fills.
  cell_starts_.assign(static_cast<std::size_t>(columns_) * rows_ + 1, 0);
  for (const Entry& entry : entries_) {
    if (entry.id != 0) ++cell_starts_[cell_at(entry.place.corner)];
  }
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  binned_.resize(count);
  boxes_.resize(count);
  for (Entry& entry : entries_) {
    if (entry.id == 0) continue;
    entry.bin = --cell_starts_[cell_at(entry.place.corner)];
    binned_[entry.bin] = static_cast<std::uint32_t>(&entry - entries_.data());
    boxes_.set(entry.bin, entry.box());
  }
}

// Cells grow until there are few enough, so the grid costs by the entity and not by the map.
void Frame::fit_grid(std::size_t count) {
  constexpr int kSmallestCellShift = 7;
  if (count == 0) corners_ = {0, 0, 1, 1};
  for (cell_shift_ = kSmallestCellShift;; ++cell_shift_) {
    columns_ = ((corners_.right - 1 - corners_.left) >> cell_shift_) + 1;
    rows_ = ((corners_.bottom - 1 - corners_.top) >> cell_shift_) + 1;
    if (static_cast<std::size_t>(columns_) * rows_ <= 2 * count + 4) return;
  }
}

sim::Box Frame::cells_near(const sim::Box& area) const {
  const auto column = [&](int x) { return (x - corners_.left) >> cell_shift_; };
  const auto row = [&](int y) { return (y - corners_.top) >> cell_shift_; };
  return {std::clamp(column(area.left - largest_.width), 0, columns_),
          std::clamp(row(area.top - largest_.height), 0, rows_),
          std::clamp(column(area.right) + 1, 0, columns_),
          std::clamp(row(area.bottom) + 1, 0, rows_)};
}

}  // namespace sidestep::protocol
