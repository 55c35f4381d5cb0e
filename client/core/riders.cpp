#include "client/core/riders.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

namespace sidestep::client {
namespace {

/// How long one who steps on or off a platform takes to be drawn in its time, or in their own.
constexpr std::chrono::duration<double, std::milli> kEaseTime{200};

bool is_nil(const Spot& way) {
  return way.x * way.x + way.y * way.y + way.elevation * way.elevation < 1e-12;
}

bool are_apart(double start, int length, double other_start, int other_length) {
  return start + length <= other_start || other_start + other_length <= start;
}

/// From the top of `support` up to the rider's feet; nothing unless one is straight over the other.
std::optional<double> gap_above(const ShownEntity& support, const ShownEntity& rider,
                                sim::WorldKind kind) {
  const sim::Size top = support.traits().size;
  const sim::Size body = rider.traits().size;
  if (rider.level != support.level || are_apart(rider.at.x, body.width, support.at.x, top.width)) {
    return std::nullopt;
  }
  if (kind == sim::WorldKind::kSideView) return support.at.y - rider.at.y - body.height;
  // Seen from above there is no up, and platforms carry nobody.
  if (kind == sim::WorldKind::kTopDown ||
      are_apart(rider.at.y, body.height, support.at.y, top.height)) {
    return std::nullopt;
  }
  return rider.at.elevation - support.at.elevation - support.traits().depth;
}

bool is_platform(const ShownEntity& entity, const sim::Game& game) {
  return game.entity_kinds[entity.traits().kind].ready_made.platform.has_value();
}

/// As much of the simulation's `is_loose` as a snapshot tells.
bool may_be_loose(const ShownEntity& entity, const SessionCore& session) {
  return entity.traits().glide_ticks == 0 &&
         (session.traits_of_kind(entity.traits().kind) & sim::trait::kAnchored) == 0;
}

/// The same, of its `is_stopped_by`.
bool may_stop(const ShownEntity& support, const ShownEntity& rider, const sim::Game& game) {
  const bool is_blocked = support.solid && (support.traits().layers & rider.traits().mask) != 0;
  return is_blocked && (rider.solid || is_platform(support, game));
}

bool is_airborne(const ShownEntity& entity, const protocol::WorldData& world) {
  if (entity.status.move >= world.move_states.size()) return false;
  const std::string& state = world.move_states[entity.status.move];
  return state == "jump" || state == "fall";
}

}  // namespace

SpotsById Riders::place(std::span<const ShownEntity> past, const SpotsById& posed, Time now) {
  const protocol::WorldData& world = session_->world();
  const double step = std::max((now - std::exchange(last_at_, now)) / kEaseTime, 0.0);
  /// Each as it was, and where it is drawn.
  std::vector<std::pair<const ShownEntity*, Spot>> supports;
  std::vector<const ShownEntity*> loose;
  for (const ShownEntity& entity : past) {
    if (may_be_loose(entity, *session_)) loose.push_back(&entity);
    if (is_platform(entity, *world.game) && posed.contains(entity.id)) {
      supports.emplace_back(&entity, posed.at(entity.id));
    }
  }

  SpotsById places;
  std::map<std::uint32_t, Ride> rides;
  const auto carry = [&](const ShownEntity& rider, const Ride& ride, bool stands) {
    rides[rider.id] = ride;
    return places[rider.id] = carried(rider, ride, stands);
  };
  // It grows as it is walked, since a rider may have others on top.
  for (std::size_t next = 0; next < supports.size(); ++next) {
    const ShownEntity& support = *supports[next].first;
    const Spot lead = supports[next].second - support.at;
    std::erase_if(loose, [&](const ShownEntity* rider) {
      const std::optional<double> gap = gap_above(support, *rider, world.game->kind);
      if (!gap) return false;
      const Ride last = last_ride(*rider);
      const bool stands = std::abs(*gap) <= kFooting;
      const bool hops = last.support == support.id && *gap > 0 && is_airborne(*rider, world);
      if (!hops && !(stands && is_carried(*rider, support))) return false;
      const Ride ride{support.id, lead,
                      last_.contains(rider->id) ? std::min(last.share + step, 1.0) : 1};
      supports.emplace_back(
          rider, posed.contains(rider->id) ? posed.at(rider->id) : carry(*rider, ride, stands));
      return true;
    });
  }
  for (const ShownEntity* rider : loose) {
    const Ride last = last_ride(*rider);
    if (last.share > step) carry(*rider, {last.support, last.lead, last.share - step}, false);
  }
  remember(past, rides);
  return places;
}

void Riders::remember(std::span<const ShownEntity> past,
                      const std::map<std::uint32_t, Ride>& rides) {
  std::map<std::uint32_t, Memory> memories;
  for (const ShownEntity& entity : past) {
    auto known = last_.extract(entity.id);
    Memory& memory =
        known ? memories.insert(memories.end(), std::move(known))->second : memories[entity.id];
    memory.at = entity.at;
    memory.ride = rides.contains(entity.id) ? rides.at(entity.id) : Ride{};
  }
  last_ = std::move(memories);
}

Riders::Ride Riders::last_ride(const ShownEntity& rider) const {
  const auto found = last_.find(rider.id);
  return found == last_.end() ? Ride{} : found->second.ride;
}

// Snapshots do not say what is anchored or what falls, so that is told from how a thing moves.
bool Riders::is_carried(const ShownEntity& rider, const ShownEntity& support) {
  if (!may_stop(support, rider, *session_->world().game)) return false;
  // One who walks against the platform may well stay in one place.
  if (rider.traits().kind == sim::kPlayerKind && rider.solid) return true;
  if (!last_.contains(rider.id)) return rider.solid;
  Memory& memory = last_.at(rider.id);
  const Spot own = rider.at - memory.at;
  const Spot under = last_.contains(support.id) ? support.at - last_.at(support.id).at : Spot{};
  if (!is_nil(under) && (is_nil(own) || rider.solid || is_nil(own - under))) {
    memory.goes_along = !is_nil(own);
  }
  return memory.goes_along.value_or(rider.solid);
}

/// One who stands is raised in full at once, so as never to sink in.
Spot Riders::carried(const ShownEntity& rider, const Ride& ride, bool stands) const {
  const double up = stands ? 1 : ride.share;
  const bool up_is_y = session_->world().game->kind == sim::WorldKind::kSideView;
  return {rider.at.x + ride.lead.x * ride.share,
          rider.at.y + ride.lead.y * (up_is_y ? up : ride.share),
          rider.at.elevation + ride.lead.elevation * (up_is_y ? ride.share : up)};
}

}  // namespace sidestep::client
