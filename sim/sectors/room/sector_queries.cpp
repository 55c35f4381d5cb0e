#include <algorithm>
#include <cstdint>

#include "sim/kernel/rays.hpp"
#include "sim/sectors/room/probe.hpp"

// Rays, boxes and points against lines and sectors.
namespace sidestep::sim {
namespace {

/// Beyond every map, and well within what the geometry can take.
constexpr int kBeyondMaps = 1 << 16;

constexpr sectors::Vec map_pixel(Point pixel) { return sectors::units(pixel.x, -pixel.y); }

/// `part` is from 0 to 1.
constexpr Fixed part_way(Fixed from, Fixed to, Fixed part) {
  return {from.raw + (to - from).raw * part.raw / Fixed::kOne};
}

/// A ray in the map's coordinates.
struct Beam {
  sectors::Vec from;
  sectors::Vec to;
  std::optional<Rise> rise;

  explicit Beam(const Ray& ray) : from{map_pixel(ray.from)}, rise{ray.rise} {
    if (rise) {
      rise = {std::clamp(rise->from, -sectors::kFarthest, sectors::kFarthest),
              std::clamp(rise->to, -sectors::kFarthest, sectors::kFarthest)};
    }
    std::int64_t x = std::int64_t{ray.to.x} - ray.from.x;
    std::int64_t y = std::int64_t{ray.to.y} - ray.from.y;
    for (; std::max(magnitude(x), magnitude(y)) > 3 * kBeyondMaps; x /= 2, y /= 2) {
      if (rise) rise->to = {(rise->from + rise->to).raw / 2};
    }
    to = from + sectors::units(x, -y);
  }

  [[nodiscard]] Point pixel_at(Fixed part) const {
    const Fixed half{Fixed::kOne / 2};
    return pixel_of({part_way(from.x, to.x, part) + half, half - part_way(from.y, to.y, part)});
  }

  /// How far along it leaves the space between the planes, if it has by `end`.
  [[nodiscard]] std::optional<Fixed> leaves(sectors::Planes planes, Fixed start, Fixed end) const {
    if (!rise) return std::nullopt;
    const auto inside_at = [&](Fixed part) {
      return std::clamp(part_way(rise->from, rise->to, part), planes.floor,
                        std::max(planes.floor, planes.ceiling));
    };
    if (inside_at(start) != part_way(rise->from, rise->to, start)) return start;
    if (inside_at(end) == part_way(rise->from, rise->to, end)) return std::nullopt;
    return Fixed{(inside_at(end) - rise->from).raw * Fixed::kOne / (rise->to - rise->from).raw};
  }
};

bool passes_through(const sectors::MapLine& line, const sectors::Extent& box) {
  const sectors::Extent own = extent_of(line);
  if (box.high.x <= own.low.x || box.low.x >= own.high.x || box.high.y <= own.low.y ||
      box.low.y >= own.high.y) {
    return false;
  }
  const sectors::Divider divider = sectors::divider_of(line);
  const auto [least, most] =
      std::minmax({divider.lean(box.low), divider.lean(box.high),
                   divider.lean({box.low.x, box.high.y}), divider.lean({box.high.x, box.low.y})});
  return least < 0 && most > 0;
}

/// The first line, floor or ceiling on the ray. One that is longer than any map is cut short.
std::optional<RayHit> first_wall_on(const LiveSectors& live, const Ray& ray) {
  if (clamped(ray.from, kBeyondMaps) != ray.from) return std::nullopt;
  const sectors::Space space = live.space(ray.level);
  const Beam beam{ray};
  std::vector<sectors::Hit> hits;
  sectors::trace(space.layout, beam.from, beam.to, hits);

  sectors::SectorId sector = sectors::kNoSector;
  Fixed entered;
  const auto plane_before = [&](Fixed end) -> std::optional<RayHit> {
    if (sector == sectors::kNoSector) return std::nullopt;
    const std::optional<Fixed> part = beam.leaves(space.planes[sector], entered, end);
    if (!part) return std::nullopt;
    return RayHit{Sector{sector, ray.level}, beam.pixel_at(*part)};
  };
  if (hits.empty()) sector = space.layout.sector_at(beam.from);
  for (const sectors::Hit& hit : hits) {
    const sectors::MapLine& line = space.layout.line(hit.line);
    sector = hit.from_front ? line.front : line.back;
    if (const std::optional<RayHit> plane = plane_before(hit.fraction)) return plane;
    const std::optional<sectors::Opening> gap = sectors::opening(space, hit.line);
    if (is_shut(space, hit.line) ||
        beam.leaves({gap->bottom, gap->top}, hit.fraction, hit.fraction)) {
      return RayHit{Line{hit.line, ray.level}, beam.pixel_at(hit.fraction)};
    }
    sector = hit.from_front ? line.back : line.front;
    entered = hit.fraction;
  }
  return plane_before(Fixed::from_pixels(1));
}

/// The lines that pass through the box, in rising order.
std::vector<sectors::LineId> lines_in(const LiveSectors& live, const Box& box, LevelId level) {
  std::vector<sectors::LineId> found;
  if (box.left >= box.right || box.top >= box.bottom) return found;
  const sectors::Extent area{map_pixel(clamped({box.left, box.bottom}, kBeyondMaps)),
                             map_pixel(clamped({box.right, box.top}, kBeyondMaps))};
  const sectors::LineBlockmap& blockmap = live.layout(level).blockmap();
  blockmap.for_each_near(area, [&](sectors::LineId id, const sectors::MapLine& line) {
    if (passes_through(line, area)) found.push_back(id);
  });
  sectors::sort_unique(found);
  return found;
}

}  // namespace

bool SectorGeometry::hits_wall(const Box& box, LevelId level, LayerSet mask) const {
  if ((mask & kDefaultLayer) == 0) return false;
  const Point low = clamped({box.left, box.top}, kBeyondMaps);
  const Point high = clamped({box.right, box.bottom}, kBeyondMaps);
  return !sector_at(position_of(centre_of({low.x, low.y, high.x, high.y}), level)) ||
         std::ranges::any_of(lines_in(live_, box, level),
                             [&](sectors::LineId id) { return is_shut(live_.space(level), id); });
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
  std::vector<sectors::SectorId> touched;
  for (const sectors::LineId id : lines_in(live_, box, level)) {
    things.emplace_back(Line{id, level});
    const sectors::MapLine& line = live_.line({id, level});
    touched.push_back(line.front);
    if (line.is_two_sided()) touched.push_back(line.back);
  }
  sectors::sort_unique(touched);
  if (touched.empty()) {
    const Position middle{{(std::int64_t{box.left} + box.right) * Fixed::kOne / 2},
                          {(std::int64_t{box.top} + box.bottom) * Fixed::kOne / 2},
                          {},
                          level};
    if (const std::optional<Sector> sector = sector_at(middle)) touched.push_back(sector->index);
  }
  for (const sectors::SectorId id : touched) things.emplace_back(Sector{id, level});
}

std::optional<Sector> SectorGeometry::sector_at(const Position& point) const {
  if (!live_.has(point.level) || !is_in_sector_range({point.x, point.y})) return std::nullopt;
  const sectors::Layout& layout = live_.layout(point.level);
  if (layout.sector_by_ray(map_point(point)) == sectors::kNoSector) return std::nullopt;
  return Sector{layout.sector_at(map_point(point)), point.level};
}

std::optional<Sector> SectorGeometry::sector_of(const Entity& entity) const {
  const LevelId level = entity.position.level;
  const sectors::SectorId index =
      live_.layout(level).sector_at(map_centre(entity.spec, entity.position));
  return index == sectors::kNoSector ? std::nullopt : std::optional{Sector{index, level}};
}

}  // namespace sidestep::sim
