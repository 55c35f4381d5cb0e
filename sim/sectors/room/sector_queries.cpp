#include <set>

#include "sim/core/boxes.hpp"
#include "sim/kernel/rays.hpp"
#include "sim/sectors/room/coordinates.hpp"
#include "sim/sectors/room/sector_geometry.hpp"
#include "sim/sectors/room/sight.hpp"

namespace sidestep::sim {

bool SectorGeometry::hits_wall(const Box& box, LevelId level, LayerSet mask) const {
  return (mask & kDefaultLayer) != 0 && hits_sector_wall(live_, box, level);
}

std::optional<RayHit> SectorGeometry::cast_ray(const Ray& ray) const {
  kernel_.work += kWorkPerPlace;
  const std::optional<RayHit> wall =
      (ray.mask & kDefaultLayer) != 0 ? first_wall_on(live_, ray) : std::nullopt;
  if (!ray.hits_entities) return wall;
  const std::optional<RayHit> body =
      scan_ray(kernel_, ray, wall ? wall->at : ray.to, {.within = grown({}, 1 << 17)});
  return body ? body : wall;
}

void SectorGeometry::add_lines_and_sectors(const Box& box, LevelId level,
                                           std::vector<Thing>& things) const {
  if (box.left >= box.right || box.top >= box.bottom) return;
  std::set<sectors::SectorId> touched;
  for (const Line line : lines_in(live_, box, level)) {
    things.emplace_back(line);
    touched.insert({live_.line(line).front, live_.line(line).back});
  }
  touched.erase(sectors::kNoSector);
  if (touched.empty()) {
    const Position middle{{(std::int64_t{box.left} + box.right) * Fixed::kOne / 2},
                          {(std::int64_t{box.top} + box.bottom) * Fixed::kOne / 2},
                          {},
                          level};
    if (const std::optional<Sector> sector = sector_under(live_, middle))
      touched.insert(sector->index);
  }
  for (const sectors::SectorId id : touched) things.emplace_back(Sector{id, level});
}

std::optional<SectorState> SectorGeometry::sector(Sector which) const {
  return live_.has(which) ? std::optional{live_.state_of(which)} : std::nullopt;
}

std::optional<Sector> SectorGeometry::sector_at(const Position& point) const {
  return sector_under(live_, point);
}

std::optional<Sector> SectorGeometry::sector_of(const Entity& entity) const {
  const LevelId level = entity.position.level;
  const sectors::SectorId index =
      live_.layout(level).sector_at(map_centre(entity.spec, entity.position));
  return index == sectors::kNoSector ? std::nullopt : std::optional{Sector{index, level}};
}

int SectorGeometry::special_of(Line line) const {
  return live_.has(line) ? live_.special_of(line) : 0;
}

}  // namespace sidestep::sim
