#include "config/maps/game/world_kind.hpp"

#include <fmt/core.h>

#include "config/settings/table.hpp"

namespace sidestep::config {

sim::WorldKind kind_for(const WorldSettings& world, MapSort map) {
  constexpr std::array kSuggested{sim::WorldKind::kTopDown, sim::WorldKind::kIsometric,
                                  sim::WorldKind::kSectors};
  return world.kind.value_or(kSuggested[static_cast<std::size_t>(map)]);
}

void check_kind(const WorldSettings& world, sim::WorldKind kind, MapSort sort,
                const std::filesystem::path& map) {
  const auto given = world.places.find("kind");
  const SourcePosition where =
      given == world.places.end() ? SourcePosition{map.string()} : given->second;
  const auto refuse = [&](std::string_view what, std::string_view fitting) {
    throw Error{where, fmt::format("the world's kind is {}, but {} is {}, which needs {}",
                                   name_of(kind), map.filename().string(), what, fitting)};
  };
  const bool wants_sectors = kind == sim::WorldKind::kSectors;
  if (sort == MapSort::kSectors && !wants_sectors) refuse("a map of sectors", "the kind sectors");
  if (sort == MapSort::kIsometric && (wants_sectors || kind == sim::WorldKind::kSideView)) {
    refuse("an isometric map", "the kind isometric, or top-down to leave out its heights");
  }
  if (sort == MapSort::kSquare && wants_sectors) {
    refuse("a map of tiles", "the kind top-down, side-view or isometric");
  }
  if (world.tile_movers && kind != sim::WorldKind::kTopDown) {
    const auto set = world.places.find("tile_movers");
    throw Error{set == world.places.end() ? where : set->second,
                fmt::format("tile_movers needs the kind top-down, not {}", name_of(kind))};
  }
}

}  // namespace sidestep::config
