#include <algorithm>
#include <optional>

#include "sim/kernel/kernel.hpp"
#include "sim/sectors/room/planes.hpp"
#include "sim/sectors/room/sector_geometry.hpp"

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

}  // namespace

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

}  // namespace sidestep::sim
