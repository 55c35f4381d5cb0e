#include "protocol/snapshots/view.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include "sim/sectors/room/sector_state.hpp"

namespace sidestep::protocol {

View::Applied View::apply(const v1::Snapshot& snapshot) {
  if (snapshot.tick() <= tick_) return Applied::kStale;
  changed_.clear();
  for (const std::uint32_t slot : snapshot.removed()) {
    if (slot < slots_.size()) slots_[slot].id = 0;
  }
  if (!apply_entities(snapshot) || !apply_places(snapshot) || !apply_sectors(snapshot)) {
    return Applied::kMalformed;
  }
  return skim(snapshot);
}

View::Applied View::skim(const v1::Snapshot& snapshot) {
  if (snapshot.tick() <= tick_) return Applied::kStale;
  const std::uint32_t gap = snapshot.tick() - tick_;
  const std::uint64_t applied = std::uint64_t{applied_before_} << 1 | 1;
  applied_before_ = tick_ == 0 || gap > 32 ? 0 : static_cast<std::uint32_t>(applied << (gap - 1));
  tick_ = snapshot.tick();
  level_ = snapshot.level();
  origin_ = {snapshot.x(), snapshot.y()};
  elevation_ = snapshot.elevation();
  return Applied::kYes;
}

bool View::apply_entities(const v1::Snapshot& snapshot) {
  for (const v1::Entity& entity : snapshot.entities()) {
    if (entity.slot() >= kViewSlots) return false;
    if (entity.slot() >= slots_.size()) slots_.resize(entity.slot() + 1);
    if (!read_entity(entity, slots_[entity.slot()])) return false;
    changed_.push_back(entity.slot());
  }
  return true;
}

bool View::apply_places(const v1::Snapshot& snapshot) {
  const sim::Point origin{snapshot.x(), snapshot.y()};
  if (!in_world(origin) || !in_world({snapshot.elevation(), 0})) return false;
  int next = 0;
  int next_stance = 0;
  int next_status = 0;
  for (std::size_t byte = 0; byte < snapshot.moved().size(); ++byte) {
    for (unsigned bits = static_cast<std::uint8_t>(snapshot.moved()[byte]); bits != 0;
         bits &= bits - 1) {
      const std::size_t slot = byte * 8 + std::countr_zero(bits);
      if (slot >= slots_.size() || slots_[slot].id == 0 || next == snapshot.places_size()) {
        return false;
      }
      const std::uint32_t place = snapshot.places(next++);
      slots_[slot].place = unpack(place, origin);
      changed_.push_back(static_cast<std::uint32_t>(slot));
      if ((place & kStanceFollows) == 0) continue;

      if (next_stance == snapshot.stances_size()) return false;
      const std::uint32_t stance = snapshot.stances(next_stance++);
      slots_[slot].stance = unpack_stance(stance);
      if ((stance & kStatusFollows) == 0) continue;

      if (next_status == snapshot.states_size()) return false;
      slots_[slot].status = unpack_status(snapshot.states(next_status++));
    }
  }
  return next == snapshot.places_size() && next_stance == snapshot.stances_size() &&
         next_status == snapshot.states_size();
}

bool View::apply_sectors(const v1::Snapshot& snapshot) {
  const auto is_height = [](std::int64_t raw) {
    return raw >= -sim::kHighestPlane.raw && raw <= sim::kHighestPlane.raw;
  };
  for (const v1::SectorChange& change : snapshot.sectors()) {
    const v1::SectorChange::Travel& travel = change.travel();
    if (!is_height(change.floor()) || !is_height(change.ceiling()) || !is_height(travel.to()) ||
        !is_height(travel.speed()) || (change.has_travel() && travel.speed() <= 0)) {
      return false;
    }
    sectors_[{change.level(), change.sector()}] = {snapshot.tick(), change};
  }
  has_all_sectors_ = !snapshot.more_sectors();
  return true;
}

std::optional<sim::sectors::Planes> View::planes(sim::Sector sector) const {
  const auto found = sectors_.find({sector.level, sector.index});
  if (found == sectors_.end()) return std::nullopt;
  const auto& [tick, change] = found->second;
  sim::sectors::Planes planes{{change.floor()}, {change.ceiling()}};
  if (!change.has_travel() || tick >= tick_) return planes;

  const v1::SectorChange::Travel& travel = change.travel();
  std::int64_t& height = travel.ceiling() ? planes.ceiling.raw : planes.floor.raw;
  const std::int64_t needed = std::abs(travel.to() - height) / travel.speed() + 1;
  const std::int64_t reach = travel.speed() * std::min<std::int64_t>(tick_ - tick, needed);
  height = std::clamp(travel.to(), height - reach, height + reach);
  return planes;
}

void View::acknowledge(v1::ClientPacket& packet) const {
  packet.set_acked_tick(tick_);
  packet.set_acked_before(applied_before_);
}

const EntityState* View::find(std::uint32_t id) const {
  const auto found = std::ranges::find(slots_, id, &EntityState::id);
  return id == 0 || found == slots_.end() ? nullptr : &*found;
}

}  // namespace sidestep::protocol
