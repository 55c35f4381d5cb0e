#include <map>

#include "sim/kernel/ranked.hpp"
#include "sim/sectors/room/probe.hpp"

namespace sidestep::sim {
namespace {

/// The bodies that a change to one sector's planes may move: those over it, and those over them.
class PlaneRiders {
 public:
  /// Call it before the change.
  PlaneRiders(Kernel& kernel, Sector sector) : kernel_{kernel} {
    const sectors::Layout& layout = live_sectors(kernel).layout(sector.level);
    const Box extent = pixels_around(layout.extent_of(sector.index));
    kernel.for_each_near(extent, sector.level, [&](const Entity& entity, const Box&) {
      if (!limit_.is_spent() && is_over(entity, layout, sector.index)) add(entity);
    });
    for (std::size_t next = 0; next < line_.size() && !limit_.is_spent();) {
      const Entity& lower = kernel.at(line_[next++].id);
      for_each_stacked(lower, [&](const Entity& upper) {
        if (holds_up(lower, upper) && upper.position.elevation >= top_of(lower)) add(upper);
      });
    }
    std::ranges::sort(line_);
  }

  /// Whether there were too many to list, as in a pile of hundreds.
  [[nodiscard]] bool are_too_many() const { return limit_.was_cut_short(); }

  /// Works out where each goes, from the lowest up. False if one would be squeezed.
  [[nodiscard]] bool find_room() {
    for (const Ranked& next : line_) {
      const Entity& entity = kernel_.at(next.id);
      Rider& rider = riders_[next.id.slot];
      Probe probe{kernel_, entity, Probe::Sees::kWalls};
      const sectors::Place& place = probe.here();
      const Fixed lowest = std::max(place.floor, highest_top_under(entity));
      const Fixed highest = place.ceiling - probe.body().height;
      rider.to = rider.rests ? lowest : std::max(std::min(rider.from, highest), lowest);
      // One that was too tall for its place to begin with must not jam the door that frees it.
      if (entity.spec.solid && rider.to - highest > rider.squeeze) return false;
    }
    return true;
  }

  /// Whether those that have found room overlap more than one call can record and settle.
  [[nodiscard]] bool meet_too_many() const {
    Work cost = 0;
    for (const Ranked& next : line_) {
      const Rider& rider = riders_.at(next.id.slot);
      if (rider.to != rider.from) cost += kernel_.work_of_overlaps(kernel_.at(next.id));
    }
    return cost > kMaxWorkPerCall;
  }

  void move() {
    kernel_.work_of_despawns = 0;
    std::vector<EntityId> moved;
    for (const Ranked& next : line_) {
      Entity& entity = kernel_.at(next.id);
      Position to = entity.position;
      to.elevation = riders_[next.id.slot].to;
      if (to == entity.position) continue;
      sector_geometry(kernel_).shift(entity, to);
      moved.push_back(entity.id);
    }
    for (const EntityId id : moved) kernel_.settle(id);
  }

 private:
  struct Rider {
    Fixed from;
    Fixed to;
    bool rests = false;
    Fixed squeeze;  ///< How far its head was in the ceiling.
  };

  [[nodiscard]] bool is_over(const Entity& entity, const sectors::Layout& layout,
                             sectors::SectorId id) const {
    Probe probe{kernel_, entity, Probe::Sees::kWalls};
    const sectors::Place& place = probe.here();
    const auto borders = [&](sectors::LineId line) {
      return layout.line(line).front == id || layout.line(line).back == id;
    };
    return place.sector != sectors::kNoSector &&
           (place.sector == id || std::ranges::any_of(place.lines, borders));
  }

  void add(const Entity& entity) {
    if (limit_.is_spent() || riders_.contains(entity.id.slot)) return;
    Probe probe{kernel_, entity, Probe::Sees::kWalls};
    const sectors::Place& place = probe.here();
    if (place.sector == sectors::kNoSector) return;
    const Fixed z = entity.position.elevation;
    riders_[entity.id.slot] = {.from = z,
                               .to = z,
                               .rests = z <= std::max(place.floor, highest_top_under(entity)),
                               .squeeze = std::max(top_of(entity) - place.ceiling, Fixed{})};
    line_.push_back({z.raw, entity.born, entity.id});
  }

  [[nodiscard]] bool holds_up(const Entity& lower, const Entity& upper) const {
    return lower.spec.solid && is_blocked_by(upper.spec, lower.spec.layers) &&
           !is_endless_pair(*kernel_.game, lower.spec, upper.spec);
  }

  /// Calls `visit(other)` for each that is over it, under it or in it.
  template <class Visit>
  void for_each_stacked(const Entity& entity, Visit visit) const {
    const sectors::Body body = sector_body(entity);
    kernel_.for_each_touching(entity, [&](const Entity& other) {
      if (other.id != entity.id && share_ground(body, sector_body(other))) visit(other);
    });
  }

  /// Of the bodies that were under it, wherever they are going.
  [[nodiscard]] Fixed highest_top_under(const Entity& upper) const {
    Fixed highest = kBelowAllFloors;
    for_each_stacked(upper, [&](const Entity& lower) {
      if (!holds_up(lower, upper) || top_of(lower) > upper.position.elevation) return;
      const auto rider = riders_.find(lower.id.slot);
      const Fixed z = rider == riders_.end() ? lower.position.elevation : rider->second.to;
      highest = std::max(highest, z + Fixed::from_pixels(lower.spec.depth));
    });
    return highest;
  }

  Kernel& kernel_;
  WorkLimit limit_{kernel_.work, kMaxWorkPerShove};
  std::map<std::uint32_t, Rider> riders_;  ///< By slot.
  std::vector<Ranked> line_;               ///< From the lowest up, once all are listed.
};

}  // namespace

void SectorGeometry::move_plane_one_tick(Sector sector) {
  SectorState now = live_.state_of(sector);
  const SectorState next = after_a_tick(now);
  if (next.floor == now.floor && next.ceiling == now.ceiling) return live_.set(next);

  PlaneRiders riders{kernel_, sector};
  if (riders.are_too_many()) return;
  live_.try_out(next);
  if (riders.find_room()) {
    if (riders.meet_too_many()) return live_.try_out(now);
    live_.set(next);
    return riders.move();
  }
  using enum PlaneMove::Stage;
  if (now.move->returns) now.move->stage = now.move->stage == kOut ? kBack : kOut;
  live_.set(now);
}

}  // namespace sidestep::sim
