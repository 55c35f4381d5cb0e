#include "protocol/snapshots/view.hpp"

#include <bit>
#include <cstdlib>

#include "protocol/snapshots/snapshot.hpp"
#include "sim/kernel/state.hpp"

namespace sidestep::protocol {
namespace {

bool is_in_range(sim::Point corner, int elevation) {
  return kCoordinates.holds(corner.x) && kCoordinates.holds(corner.y) &&
         kCoordinates.holds(elevation);
}

}  // namespace

View::Applied View::apply(const Snapshot& snapshot) {
  if (snapshot.tick <= tick_) return Applied::kStale;
  changed_.clear();
  former_properties_.clear();
  for (const std::uint32_t slot : snapshot.removed) {
    if (slot < slots_.size()) slots_[slot].id = 0;
  }
  if (!apply_entities(snapshot) || !apply_places(snapshot) || !apply_updates(snapshot) ||
      !apply_sectors(snapshot)) {
    return Applied::kMalformed;
  }
  return skim(snapshot);
}

View::Applied View::skim(const Snapshot& snapshot) {
  if (snapshot.tick <= tick_) return Applied::kStale;
  const std::uint32_t gap = snapshot.tick - tick_;
  const std::uint64_t applied = std::uint64_t{applied_before_} << 1 | 1;
  applied_before_ = tick_ == 0 || gap > 32 ? 0 : static_cast<std::uint32_t>(applied << (gap - 1));
  tick_ = snapshot.tick;
  level_ = snapshot.level;
  origin_ = snapshot.origin;
  elevation_ = snapshot.elevation;
  following_ = snapshot.following;
  return Applied::kYes;
}

bool View::apply_entities(const Snapshot& snapshot) {
  for (const std::string_view record : snapshot.entities) {
    EntityState entity;
    const std::optional<std::uint32_t> slot = read_entity(record, entity);
    if (!slot) return false;
    fill(*slot, std::move(entity));
  }
  for (const auto& [slot, entity] : snapshot.records) {
    if (!is_in_range(entity.place.corner, entity.stance.elevation)) return false;
    fill(slot, entity);
  }
  return true;
}

void View::fill(std::uint32_t slot, EntityState entity) {
  if (slot >= slots_.size()) slots_.resize(slot + 1);
  EntityState& held = slots_[slot];
  former_properties_.emplace_back();
  if (held.id == entity.id) former_properties_.back() = std::move(held.traits.properties);
  held = std::move(entity);
  changed_.push_back(slot);
}

bool View::apply_updates(const Snapshot& snapshot) {
  for (const auto& [slot, place, stance, status] : snapshot.updates) {
    if (slot >= slots_.size() || slots_[slot].id == 0) return false;
    if (!is_in_range(place.corner, stance.elevation)) return false;
    slots_[slot].place = place;
    slots_[slot].stance = stance;
    slots_[slot].status = status;
    changed_.push_back(slot);
  }
  return true;
}

bool View::apply_places(const Snapshot& snapshot) {
  const sim::Point origin = snapshot.origin;
  if (!is_in_range(origin, snapshot.elevation)) return false;
  std::size_t next = 0;
  std::size_t next_stance = 0;
  std::size_t next_status = 0;
  for (std::size_t byte = 0; byte < snapshot.moved.size(); ++byte) {
    for (unsigned bits = static_cast<std::uint8_t>(snapshot.moved[byte]); bits != 0;
         bits &= bits - 1) {
      const std::size_t slot = byte * 8 + std::countr_zero(bits);
      if (slot >= slots_.size() || slots_[slot].id == 0 || next == snapshot.places.size()) {
        return false;
      }
      const std::uint32_t place = snapshot.places[next++];
      slots_[slot].place = unpack(place, origin);
      changed_.push_back(static_cast<std::uint32_t>(slot));
      if ((place & kStanceFollows) == 0) continue;

      if (next_stance == snapshot.stances.size()) return false;
      const std::uint32_t stance = snapshot.stances[next_stance++];
      slots_[slot].stance = unpack_stance(stance);
      if ((stance & kStatusFollows) == 0) continue;

      if (next_status == snapshot.states.size()) return false;
      slots_[slot].status = unpack_status(snapshot.states[next_status++]);
    }
  }
  return next == snapshot.places.size() && next_stance == snapshot.stances.size() &&
         next_status == snapshot.states.size();
}

bool View::apply_sectors(const Snapshot& snapshot) {
  const auto is_height = [](std::int64_t raw) {
    return raw >= -sim::kHighestPlane.raw && raw <= sim::kHighestPlane.raw;
  };
  for (const SectorChange& change : snapshot.sectors) {
    const auto [ceiling, to, speed] = change.travel.value_or(SectorChange::Travel{});
    if (!is_height(change.floor) || !is_height(change.ceiling) || !is_height(to) ||
        !is_height(speed) || (change.travel && speed <= 0)) {
      return false;
    }
    sectors_[{change.level, change.sector}] = {
        snapshot.tick, {{change.floor}, {change.ceiling}}, ceiling, to, speed};
  }
  has_all_sectors_ = !snapshot.more_sectors;
  return true;
}

sim::sectors::Planes SectorReport::planes_at(std::uint32_t later_tick) const {
  if (speed == 0 || later_tick <= tick) return planes;
  sim::sectors::Planes moved = planes;
  std::int64_t& height = moves_ceiling ? moved.ceiling.raw : moved.floor.raw;
  const std::int64_t needed = std::abs(to - height) / speed + 1;
  const std::int64_t reach = speed * std::min<std::int64_t>(later_tick - tick, needed);
  height = std::clamp(to, height - reach, height + reach);
  return moved;
}

const SectorReport* View::report(sim::Sector sector) const {
  const auto found = sectors_.find({sector.level, sector.index});
  return found == sectors_.end() ? nullptr : &found->second;
}

std::optional<sim::sectors::Planes> View::planes(sim::Sector sector) const {
  const SectorReport* last = report(sector);
  return last ? std::optional{last->planes_at(tick_)} : std::nullopt;
}

const EntityState* View::find(std::uint32_t id) const {
  const auto found = std::ranges::find(slots_, id, &EntityState::id);
  return id == 0 || found == slots_.end() ? nullptr : &*found;
}

}  // namespace sidestep::protocol
