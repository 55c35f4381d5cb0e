#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "sim/game/sectors/fractions.hpp"
#include "sim/sectors/moves.hpp"

namespace sidestep::sim::sectors {
namespace {

void meet_lines(const Space& space, Vec point, Fixed radius, const MoveOptions& options,
                Place& place) {
  std::vector<LineId>& lines = place.lines;
  bool is_sorted = true;
  const Extent box = extent_around(point, radius);
  space.layout.blockmap().for_each_near(box, [&](LineId id, const MapLine& line) {
    if (!crosses_box(line, point, radius)) return;
    is_sorted = is_sorted && (lines.empty() || lines.back() < id);
    lines.push_back(id);
  });
  if (!is_sorted) sort_unique(lines);

  std::size_t kept = 0;
  for (const LineId id : lines) {
    const std::optional<Opening> gap = opening(space, id);
    if (gap) lines[kept++] = id;
    if (!gap || options.is_stopped_by(space.layout.line(id), id)) {
      place.blocking_line = std::min(place.blocking_line, id);
      continue;
    }
    place.ceiling_line = gap->top < place.ceiling ? id : place.ceiling_line;
    place.floor_line = gap->bottom > place.floor ? id : place.floor_line;
    place.ceiling = std::min(place.ceiling, gap->top);
    place.floor = std::max(place.floor, gap->bottom);
    place.dropoff = std::min(place.dropoff, gap->low);
  }
  lines.resize(kept);
}

void meet_bodies(const Bodies& bodies, const Body& body, Vec point, const MoveOptions& options,
                 Place& place) {
  bodies.gather(extent_around(point, body.radius), place.bodies);
  std::erase_if(place.bodies, [&](const Body& other) {
    const Fixed reach = body.radius + other.radius;
    const Vec away = other.at - point;
    return other.id == body.id || std::max({away.x, -away.x, away.y, -away.y}) >= reach;
  });
  std::ranges::sort(place.bodies, {}, &Body::id);
  for (const Body& other : place.bodies) {
    if (options.body_blocks && !options.body_blocks(other)) continue;
    const Fixed top = other.z + other.height;
    const bool is_under = top <= body.z + options.body_step;
    if (options.infinitely_tall || (!is_under && other.z < body.z + body.height)) {
      if (!place.blocking_body) place.blocking_body = other.id;
    } else if (is_under && top > place.floor) {
      place.floor = place.dropoff = top;
      place.floor_line = kNoLine;
      place.floor_body = other.id;
    } else if (!is_under && other.z < place.ceiling) {
      place.ceiling = other.z;
      place.ceiling_line = kNoLine;
      place.ceiling_body = other.id;
    }
  }
}

LineId line_over_dropoff(const Space& space, const Place& place) {
  const auto found = std::ranges::find_if(
      place.lines, [&](LineId id) { return opening(space, id)->low == place.dropoff; });
  return found == place.lines.end() ? kNoLine : *found;
}

std::optional<Blocked> judge_fit(const Space& space, const Body& body, const MoveOptions& options,
                                 const Place& place) {
  if (place.blocking_body) return Blocked{Reason::kBody, kNoLine, place.blocking_body};
  if (place.blocking_line != kNoLine || place.sector == kNoSector) {
    return Blocked{Reason::kLine, place.blocking_line};
  }
  if (place.ceiling - place.floor < body.height) {
    return place.ceiling_line != kNoLine || place.ceiling_body
               ? Blocked{Reason::kTight, place.ceiling_line, place.ceiling_body}
               : Blocked{Reason::kTight, place.floor_line, place.floor_body};
  }
  if (place.ceiling - body.z < body.height) {
    return Blocked{Reason::kCeiling, place.ceiling_line, place.ceiling_body};
  }
  if (place.floor - body.z > options.step) {
    return Blocked{Reason::kStep, place.floor_line, place.floor_body};
  }
  if (!options.may_drop && place.floor - place.dropoff > options.step) {
    return Blocked{Reason::kDropoff, line_over_dropoff(space, place)};
  }
  return std::nullopt;
}

void list_crossings(const Layout& layout, Vec from, Vec to, Attempt& attempt) {
  for (const LineId id : attempt.place.lines) {
    const bool from_front = is_in_front(layout.line(id), from);
    if (from_front != is_in_front(layout.line(id), to)) {
      attempt.crossed.push_back({id, from_front, to});
    }
  }
  if (attempt.crossed.size() < 2) return;
  std::ranges::sort(attempt.crossed, {}, [&](const Crossing& crossing) {
    const Divider divider = divider_of(layout.line(crossing.line));
    return std::pair{Fraction::of(-divider.lean(from), lean_gained(divider, to - from)),
                     crossing.line};
  });
}

}  // namespace

std::vector<Planes> planes_of(const SectorMap& map) {
  std::vector<Planes> planes;
  planes.reserve(map.sectors.size());
  for (const MapSector& sector : map.sectors) {
    planes.push_back({Fixed::from_pixels(sector.floor), Fixed::from_pixels(sector.ceiling)});
  }
  return planes;
}

std::string_view name_of(Reason reason) {
  constexpr std::array kNames{"body", "line", "tight", "ceiling", "step", "dropoff"};
  return kNames[static_cast<std::size_t>(reason)];
}

void check(const Space& space, const Body& body, Vec point, const MoveOptions& options,
           Place& place) {
  place.sector = space.layout.sector_at(point);
  const Planes planes =
      place.sector == kNoSector ? Planes{body.z, body.z} : space.planes[place.sector];
  place.floor = place.dropoff = planes.floor;
  place.ceiling = planes.ceiling;
  place.blocking_line = place.floor_line = place.ceiling_line = kNoLine;
  place.blocking_body = place.floor_body = place.ceiling_body = {};
  place.lines.clear();
  place.bodies.clear();
  meet_lines(space, point, body.radius, options, place);
  if (space.bodies) meet_bodies(*space.bodies, body, point, options, place);
}

void try_move(const Space& space, const Body& body, Vec to, const MoveOptions& options,
              Attempt& attempt) {
  check(space, body, to, options, attempt.place);
  attempt.blocked = judge_fit(space, body, options, attempt.place);
  attempt.crossed.clear();
  if (!attempt.blocked) list_crossings(space.layout, body.at, to, attempt);
}

}  // namespace sidestep::sim::sectors
