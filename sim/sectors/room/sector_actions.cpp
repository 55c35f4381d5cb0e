#include <algorithm>

#include "sim/kernel/change.hpp"
#include "sim/sectors/room/line_actions.hpp"
#include "sim/sectors/room/probe.hpp"

namespace sidestep::sim {
namespace {

constexpr int kUseReach = 64;
constexpr int kShotRange = 2048;

/// Null unless the entity is alive, on the map, and has a way to aim.
const Entity* aimer(const Kernel& kernel, EntityId id, Point way) {
  const Entity* entity = kernel.living(id);
  return entity && !entity->container && way != Point{} ? entity : nullptr;
}

sectors::Vec ahead_of(const Entity& entity, Point way, Fixed distance) {
  const Offset by = velocity_along(way, distance);
  return map_centre(entity.spec, entity.position) + sectors::Vec{by.x, -by.y};
}

std::vector<sectors::Hit> lines_ahead(const Kernel& kernel, const Entity& entity, Point way,
                                      int reach) {
  std::vector<sectors::Hit> hits;
  sectors::trace(live_sectors(kernel).layout(entity.position.level), ahead_of(entity, way, {}),
                 ahead_of(entity, way, Fixed::from_pixels(reach)), hits);
  return hits;
}

/// The nearest that has a behaviour.
EntityId entity_ahead(const Kernel& kernel, const Entity& user, Point way, Fixed reach) {
  std::vector<EntityId> near =
      kernel.entities_in(grown(user.box(), kUseReach), user.position.level);
  std::erase_if(near, [&](EntityId id) {
    const Entity& other = kernel.at(id);
    return id == user.id || !kernel.behaviour_of(id) || !share_height(user, other);
  });
  for (Fixed far; far <= reach && !near.empty(); far = far + Fixed::from_pixels(1)) {
    const Box pixel = box_at(pixel_of(room_point(ahead_of(user, way, far), {}, 0)), {1, 1});
    for (const EntityId id : near) {
      if (overlaps(kernel.at(id).box(), pixel)) return id;
    }
  }
  return {};
}

/// Runs `act` as a notice, unless too many are under way.
template <class Act>
bool within_limits(Kernel& kernel, Act act) {
  bool done = false;
  if (Change{kernel}.admit()) kernel.as_notice([&] { done = act(); });
  return done;
}

/// Whether the line has a special, or something listens to it.
bool is_live(const Kernel& kernel, Line line) {
  return live_sectors(kernel).special_of(line) != 0 || kernel.rules.of_line(line);
}

}  // namespace

bool SectorGeometry::use(EntityId id, Point way) {
  const Entity* user = aimer(kernel_, id, way);
  if (!user) return false;
  const LevelId level = user->position.level;
  const std::vector<sectors::Hit> hits = lines_ahead(kernel_, *user, way, kUseReach);
  const auto stop = std::ranges::find_if(hits, [&](const sectors::Hit& hit) {
    return is_live(kernel_, {hit.line, level}) || is_shut(live_.space(level), hit.line);
  });
  const Fixed reach{(stop == hits.end() ? Fixed::kOne : stop->fraction.raw) * kUseReach};

  std::optional<Thing> thing;
  if (const EntityId other = entity_ahead(kernel_, *user, way, reach)) {
    thing = other;
  } else if (stop != hits.end() && stop->from_front && is_live(kernel_, {stop->line, level})) {
    thing = Line{stop->line, level};
  }
  return thing && within_limits(kernel_, [&] {
           kernel_.tell_both({id, *thing}, [&](Behaviour& behaviour, const Contact& contact) {
             behaviour.used(*kernel_.world, contact);
           });
           const auto* line = std::get_if<Line>(&*thing);
           if (line) set_off(kernel_, *line, id, Trigger::kSwitch, true);
           return true;
         });
}

void SectorGeometry::shoot(const Viewpoint& view, Point way) {
  const EntityId id = view.viewer;
  const Entity* shooter = aimer(kernel_, id, way);
  if (!shooter) return;
  const LevelId level = shooter->position.level;
  const auto pixel_ahead = [&](int distance) {
    return pixel_of(room_point(ahead_of(*shooter, way, Fixed::from_pixels(distance)), {}, 0));
  };
  const Ray ray{.from = pixel_ahead(0),
                .to = pixel_ahead(kShotRange),
                .level = level,
                .ignored = id,
                .rise = Rise{eyes_of(*shooter), eyes_of(*shooter)},
                .as_seen = view};
  const std::optional<RayHit> stop = cast_ray(ray);
  const Point end = stop ? stop->at : ray.to;
  // The ray's pixels are rounded, and the wall that stops it is shot too.
  const int range =
      static_cast<int>(length_of({end.x - ray.from.x, end.y - ray.from.y}) / kLengthScale) + 2;
  for (const sectors::Hit& hit : lines_ahead(kernel_, *shooter, way, range)) {
    const Line line{hit.line, level};
    if (!is_live(kernel_, line) || !kernel_.entities.alive(id)) continue;
    within_limits(kernel_, [&] {
      kernel_.tell_both({id, line}, [&](Behaviour& behaviour, const Contact& contact) {
        behaviour.shot(*kernel_.world, contact);
      });
      return set_off(kernel_, line, id, Trigger::kShot, hit.from_front);
    });
  }
}

bool SectorGeometry::move_plane(Sector which, Plane plane, Fixed to, Fixed speed) {
  std::optional<SectorState> state = sector(which);
  if (!state) return false;
  state->move = {plane, to, speed == Fixed{} ? kHighestPlane : std::min(speed, kHighestPlane)};
  if (!is_valid(*state)) return false;
  live_.set(*state);
  return true;
}

bool SectorGeometry::trigger_line(Line line, EntityId by) {
  return special_of(line) != 0 &&
         within_limits(kernel_, [&] { return run_line(kernel_, line, by); });
}

bool SectorGeometry::trigger_special(int special, int tag, LevelId level, EntityId by) {
  const std::optional<Special> known = find_special(special);
  return known && live_.has(level) &&
         within_limits(kernel_, [&] { return run_special(kernel_, *known, tag, level, by); });
}

}  // namespace sidestep::sim
