#include "protocol/snapshots/view.hpp"

#include <algorithm>
#include <bit>

namespace sidestep::protocol {

View::Applied View::apply(const v1::Snapshot& snapshot) {
  if (snapshot.tick() <= tick_) return Applied::kStale;
  changed_.clear();
  for (const std::uint32_t slot : snapshot.removed()) {
    if (slot < slots_.size()) slots_[slot].id = 0;
  }
  if (!apply_entities(snapshot) || !apply_places(snapshot)) return Applied::kMalformed;

  const std::uint32_t gap = snapshot.tick() - tick_;
  const std::uint64_t applied = std::uint64_t{applied_before_} << 1 | 1;
  applied_before_ = tick_ == 0 || gap > 32 ? 0 : static_cast<std::uint32_t>(applied << (gap - 1));
  tick_ = snapshot.tick();
  level_ = snapshot.level();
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
  if (!in_world(origin)) return false;
  int next = 0;
  for (std::size_t byte = 0; byte < snapshot.moved().size(); ++byte) {
    for (unsigned bits = static_cast<std::uint8_t>(snapshot.moved()[byte]); bits != 0;
         bits &= bits - 1) {
      const std::size_t slot = byte * 8 + std::countr_zero(bits);
      if (slot >= slots_.size() || slots_[slot].id == 0 || next == snapshot.places_size()) {
        return false;
      }
      slots_[slot].place = unpack(snapshot.places(next++), origin);
      changed_.push_back(static_cast<std::uint32_t>(slot));
    }
  }
  return next == snapshot.places_size();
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
