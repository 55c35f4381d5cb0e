#include "sim/sectors/room/line_actions.hpp"

#include <algorithm>

#include "sim/sectors/room/probe.hpp"

namespace sidestep::sim {
namespace {

constexpr int kDoorPauseTics = 150;
constexpr int kLiftPauseTics = 105;
constexpr int kShutPauseTics = 30 * kTicsPerSecond;

/// The heights around a sector. One with no neighbours has only its own.
struct NeighbourHeights {
  Fixed lowest_floor;
  Fixed highest_floor;
  Fixed lowest_ceiling;
  std::optional<Fixed> next_floor;  ///< The lowest above its own.
};

NeighbourHeights heights_around(const sectors::Space& space, sectors::SectorId id) {
  const auto neighbours = space.layout.neighbours(id);
  const sectors::Planes first = space.planes[neighbours.empty() ? id : neighbours.front()];
  NeighbourHeights around{first.floor, first.floor, first.ceiling};
  for (const sectors::SectorId neighbour : neighbours) {
    const auto [floor, ceiling] = space.planes[neighbour];
    around.lowest_floor = std::min(around.lowest_floor, floor);
    around.highest_floor = std::max(around.highest_floor, floor);
    around.lowest_ceiling = std::min(around.lowest_ceiling, ceiling);
    if (floor > space.planes[id].floor) {
      around.next_floor = std::min(around.next_floor.value_or(floor), floor);
    }
  }
  return around;
}

/// Its speed and its pause are per tic.
PlaneMove plan_of(const Special& special, const SectorState& now, const NeighbourHeights& around) {
  using enum Plane;
  const Fixed speed = Fixed::from_pixels(special.speed);
  const Fixed open = std::max(around.lowest_ceiling - Fixed::from_pixels(4), now.floor);
  const Fixed lowest = std::min(around.lowest_floor, now.floor);
  // Maps send a floor "down" to a greater height, or "up" to a lesser, to move it in an instant.
  const auto floor_to = [&](Fixed to, bool up) {
    return PlaneMove{kFloor, to, to == now.floor || (to > now.floor) == up ? speed : kHighestPlane};
  };
  switch (special.effect) {
    case Effect::kOpenAndClose:
      return {kCeiling, open, speed, true, now.floor, kDoorPauseTics};
    case Effect::kOpen:
      return {kCeiling, open, speed};
    case Effect::kClose:
      return {kCeiling, now.floor, speed};
    case Effect::kCloseAndOpen:
      return {kCeiling, now.floor, speed, true, now.ceiling, kShutPauseTics};
    case Effect::kLift:
      return {kFloor, lowest, speed, true, now.floor, kLiftPauseTics};
    case Effect::kDownToHighest:
      return floor_to(around.highest_floor, false);
    case Effect::kDownToAboveHighest:
      if (around.highest_floor == now.floor) return floor_to(now.floor, false);
      return floor_to(std::min(around.highest_floor + Fixed::from_pixels(8), kHighestPlane), false);
    case Effect::kUpToNext:
      return floor_to(around.next_floor.value_or(now.floor), true);
    case Effect::kUpToCeiling:
      return floor_to(std::min(around.lowest_ceiling, now.ceiling), true);
    default:
      return floor_to(lowest, false);
  }
}

/// Starts the door, lift or floor that the special describes. False if the sector is moving
/// already.
bool start_plane(Kernel& kernel, Sector sector, const Special& special) {
  LiveSectors& live = live_sectors(kernel);
  SectorState state = live.state_of(sector);
  if (state.move) return false;
  PlaneMove move = plan_of(special, state, heights_around(live.space(sector.level), sector.index));
  const int rate = kernel.game->tick_rate;
  // Rounding up keeps a last sliver of the way from taking a tick of its own.
  move.speed = std::min(Fixed{(move.speed.raw * kTicsPerSecond + rate - 1) / rate}, kHighestPlane);
  move.pause_ticks = (move.pause_ticks * rate + kTicsPerSecond / 2) / kTicsPerSecond;
  state.move = move;
  live.set(state);
  return true;
}

bool is_player(const Kernel& kernel, EntityId id) {
  return kernel.entities.alive(id) && kernel.at(id).spec.kind == kPlayerKind;
}

bool has_key_for(const Kernel& kernel, EntityId id, const Special& special) {
  if (!id || special.key.empty()) return true;
  const Value& key = kernel.extras_of(id).properties.get(special.key);
  if (key.boolean()) return *key.boolean();
  // Only the sign is read, on which every machine agrees.
  if (key.real()) return static_cast<std::int64_t>(key.real()->bits) > 0;
  return key.integer() && *key.integer() > 0;
}

/// A door that shuts by itself turns round when it is used again, but only a player can shut one.
bool work_door(Kernel& kernel, Sector door, const Special& special, EntityId by) {
  using enum PlaneMove::Stage;
  LiveSectors& live = live_sectors(kernel);
  SectorState state = live.state_of(door);
  if (!state.move) return start_plane(kernel, door, special);
  PlaneMove& move = *state.move;
  if (special.once || move.plane != Plane::kCeiling || !move.returns || move.to < move.home) {
    return false;
  }
  if (move.stage != kBack && by && !is_player(kernel, by)) return false;
  move.stage = move.stage == kBack ? kOut : kBack;
  move.wait_ticks = 0;
  live.set(state);
  return true;
}

bool reach_exit(Kernel& kernel, Line line, EntityId by, bool secret) {
  if (!kernel.entities.alive(by)) return false;
  kernel.tell_both({by, line}, [&](Behaviour& behaviour, const Contact& contact) {
    behaviour.exit_reached(*kernel.world, contact, secret);
  });
  return true;
}

}  // namespace

bool run_special(Kernel& kernel, const Special& special, int tag, LevelId level, EntityId by) {
  // Nearly every sector has tag 0, so a line that has it is a slip, and must not move them all.
  if (tag <= 0 || tag > UINT16_MAX || !has_key_for(kernel, by, special)) return false;
  if (special.effect == Effect::kTeleport) return teleport_to_tag(kernel, by, tag, level);
  if (special.speed == 0) return false;
  bool started = false;
  const sectors::Layout& layout = live_sectors(kernel).layout(level);
  for (const sectors::SectorId id : layout.tagged(static_cast<std::uint16_t>(tag))) {
    started |= start_plane(kernel, {id, level}, special);
  }
  return started;
}

bool run_line(Kernel& kernel, Line line, EntityId by) {
  LiveSectors& live = live_sectors(kernel);
  const std::optional<Special> special = find_special(live.special_of(line));
  if (!special) return false;
  const sectors::MapLine& drawn = live.line(line);
  bool started = false;
  if (special->effect == Effect::kExit || special->effect == Effect::kSecretExit) {
    started = reach_exit(kernel, line, by, special->effect == Effect::kSecretExit);
  } else if (special->trigger == Trigger::kDoor) {
    started = drawn.is_two_sided() && has_key_for(kernel, by, *special) &&
              work_door(kernel, {drawn.back, line.level}, *special, by);
  } else {
    started = run_special(kernel, *special, drawn.tag, line.level, by);
  }
  if (started && special->once) live.spend(line);
  return started;
}

bool set_off(Kernel& kernel, Line line, EntityId by, Trigger how, bool from_front) {
  const LiveSectors& live = live_sectors(kernel);
  const std::optional<Special> special = find_special(live.special_of(line));
  if (!special || !kernel.entities.alive(by)) return false;
  const bool is_door = special->trigger == Trigger::kDoor;
  if ((is_door ? Trigger::kSwitch : special->trigger) != how) return false;
  if (!from_front && (how == Trigger::kSwitch || special->effect == Effect::kTeleport))
    return false;
  const bool player = is_player(kernel, by);
  if (special->who == (player ? Special::For::kOthers : Special::For::kPlayers)) return false;
  if (!player && is_door && (live.line(line).flags & sectors::kSecretLine) != 0) return false;
  return run_line(kernel, line, by);
}

void open_for_npc(Kernel& kernel, Line line, const Entity& mover) {
  if (mover.spec.kind == kPlayerKind) return;
  if (!kernel.game->tuning_of(mover.spec.kind) && !kernel.features.walk_of(mover.id)) return;
  const sectors::Vec centre = map_centre(mover.spec, mover.position);
  set_off(kernel, line, mover.id, Trigger::kSwitch,
          sectors::is_in_front(live_sectors(kernel).line(line), centre));
}

}  // namespace sidestep::sim
