#include "config/maps/game/sector_things.hpp"

#include <fmt/core.h>

#include <map>

#include "sim/game/sectors/sector_map.hpp"
#include "sim/sectors/room/coordinates.hpp"

namespace sidestep::config {
namespace {

/// A level holds the things of three skills, which often stand in one another's places.
constexpr std::uint16_t kOnMediumSkill = 2;

std::map<int, sim::EntityKindId> kinds_by_thing_type(const Catalogue& catalogue) {
  const std::vector<KindEntry>& entries = catalogue.kinds();
  std::map<int, sim::EntityKindId> kinds;
  for (std::size_t id = sim::kPlayerKind + 1; id < entries.size(); ++id) {
    const KindSettings& kind = entries[id].settings;
    for (const std::string& type : kind.thing_types) {
      const auto known = kinds.emplace(std::stoi(type), static_cast<sim::EntityKindId>(id)).first;
      if (known->second == id) continue;
      throw Error{catalogue.place_of(entries[id], "thing_types"),
                  fmt::format("things of type {} are already of kind '{}'", type,
                              entries[known->second].settings.name)};
    }
  }
  return kinds;
}

}  // namespace

void place_sector_things(sim::Game& game, sim::LevelId level, const Catalogue& catalogue) {
  const std::map<int, sim::EntityKindId> kinds = kinds_by_thing_type(catalogue);
  for (const sim::sectors::MapThing& thing : game.levels[level].sectors->things) {
    const auto kind = kinds.find(thing.type);
    if (kind == kinds.end() || (thing.flags & kOnMediumSkill) == 0) continue;
    const sim::sectors::Vec centre{sim::Fixed::from_pixels(thing.at.x),
                                   sim::Fixed::from_pixels(thing.at.y)};
    sim::Placement& placement = game.placements.emplace_back(
        sim::Placement{.kind = kind->second,
                       .at = sim::origin_at(game.spec_of(kind->second), centre, {}, level),
                       .facing = sim::facing_of_angle(thing.angle)});
    placement.data.set("thing_type", std::int64_t{thing.type});
    placement.at.elevation =
        sim::Fixed::from_pixels(catalogue.kinds()[kind->second].settings.elevation);
  }
}

}  // namespace sidestep::config
