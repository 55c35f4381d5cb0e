#include "sim/sectors/room/live_sectors.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>

namespace sidestep::sim {
namespace {

struct MapOrder {
  std::uint64_t operator()(Line line) const { return std::uint64_t{line.level} << 32 | line.index; }
  std::uint64_t operator()(Sector sector) const {
    return (*this)(Line{sector.index, sector.level});
  }
  std::uint64_t operator()(const SectorState& state) const { return (*this)(state.sector); }
};

/// Where `item` is, or belongs.
auto seek_in_map_order(auto& list, const auto& item) {
  return std::ranges::lower_bound(list, MapOrder{}(item), {}, MapOrder{});
}

void add_in_map_order(auto& list, const auto& item) {
  const auto place = seek_in_map_order(list, item);
  if (place == list.end() || *place != item) list.insert(place, item);
}

bool is_in_map_order(const auto& list) {
  return std::ranges::adjacent_find(list, std::ranges::greater_equal{}, MapOrder{}) == list.end();
}

}  // namespace

LiveSectors::LiveSectors(const Game& game) {
  for (const Level& level : game.levels) {
    const bool indexed = level.layout && &level.layout->map() == level.sectors.get();
    layouts_.push_back(indexed ? level.layout
                               : std::make_shared<const sectors::Layout>(level.sectors));
    planes_.push_back(sectors::planes_of(*level.sectors));
  }
}

SectorState LiveSectors::as_loaded(Sector which) const {
  const sectors::MapSector& loaded = layout(which.level).map().sectors[which.index];
  return {which, Fixed::from_pixels(loaded.floor), Fixed::from_pixels(loaded.ceiling)};
}

SectorState LiveSectors::state_of(Sector which) const {
  const auto found = seek_in_map_order(overlay_, which);
  return found != overlay_.end() && found->sector == which ? *found : as_loaded(which);
}

void LiveSectors::set(const SectorState& state) {
  try_out(state);
  add_in_map_order(changes_, state.sector);
  auto place = seek_in_map_order(overlay_, state);
  if (place != overlay_.end() && place->sector == state.sector) place = overlay_.erase(place);
  if (state != as_loaded(state.sector)) overlay_.insert(place, state);
}

int LiveSectors::special_of(Line which) const {
  const int special = line(which).special;
  if (special == 0) return 0;
  const auto found = seek_in_map_order(spent_, which);
  return found != spent_.end() && *found == which ? 0 : special;
}

void LiveSectors::spend(Line which) { add_in_map_order(spent_, which); }

std::vector<SectorState> LiveSectors::take_changes() {
  std::vector<SectorState> states;
  states.reserve(changes_.size());
  for (const Sector which : changes_) states.push_back(state_of(which));
  changes_.clear();
  return states;
}

void LiveSectors::save(WorldState& state) const {
  state.sectors = overlay_;
  state.spent_lines = spent_;
}

bool LiveSectors::restore(const WorldState& state) {
  const auto suits = [&](const SectorState& one) { return has(one.sector) && is_valid(one); };
  if (!state.overlay.empty() || !state.arrivals.empty() || !state.awaiting_exit.empty() ||
      !std::ranges::all_of(state.sectors, suits) || !is_in_map_order(state.sectors) ||
      !std::ranges::all_of(state.spent_lines, [&](Line which) { return has(which); }) ||
      !is_in_map_order(state.spent_lines)) {
    return false;
  }
  while (!overlay_.empty()) set(as_loaded(overlay_.back().sector));
  for (const SectorState& changed : state.sectors) set(changed);
  spent_ = state.spent_lines;
  return true;
}

}  // namespace sidestep::sim
