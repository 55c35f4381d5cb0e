#include <algorithm>
#include <optional>
#include <vector>

#include "sim/queries/queries.hpp"
#include "sim/sectors/room/line_actions.hpp"
#include "sim/sectors/room/probe.hpp"
#include "sim/sectors/room/sight.hpp"
#include "sim/world/engine.hpp"

namespace sidestep::sim {
namespace {

constexpr int kUseReach = 64;
constexpr int kShotRange = 2048;

/// Null unless the entity is alive, on a sector level, and has a way to aim.
const Entity* aimer(const Engine& engine, EntityId id, Point way) {
  if (!engine.sectors || !engine.entities.alive(id) || way == Point{}) return nullptr;
  const Entity& entity = engine.entities.at(id.slot);
  return entity.container ? nullptr : &entity;
}

sectors::Vec ahead_of(const Entity& entity, Point way, Fixed distance) {
  const Offset by = velocity_along(way, distance);
  return map_centre(entity.spec, entity.position) + sectors::Vec{by.x, -by.y};
}

std::vector<sectors::Hit> lines_ahead(const Engine& engine, const Entity& entity, Point way,
                                      int reach) {
  std::vector<sectors::Hit> hits;
  sectors::trace(engine.sectors->live().layout(entity.position.level), ahead_of(entity, way, {}),
                 ahead_of(entity, way, Fixed::from_pixels(reach)), hits);
  return hits;
}

/// The nearest that has a behaviour.
EntityId entity_ahead(const Engine& engine, const Entity& user, Point way, Fixed reach) {
  std::vector<EntityId> near =
      engine.world->entities_in(grown(user.box(), kUseReach), user.position.level);
  std::erase_if(near, [&](EntityId id) {
    const Entity& other = engine.entities.at(id.slot);
    return id == user.id || !engine.behaviour_of(id) || !share_height(user, other);
  });
  for (Fixed far; far <= reach && !near.empty(); far = far + Fixed::from_pixels(1)) {
    const Box pixel = box_at(pixel_of(room_point(ahead_of(user, way, far), {}, 0)), {1, 1});
    for (const EntityId id : near) {
      if (overlaps(engine.entities.at(id.slot).box(), pixel)) return id;
    }
  }
  return {};
}

/// Runs `act` as a notice, unless too many are under way.
template <class Act>
bool within_limits(Engine& engine, Act act) {
  bool done = false;
  if (engine.admit_change()) engine.as_notice([&] { done = act(); });
  return done;
}

/// Whether the line has a special, or something listens to it.
bool is_live(const Engine& engine, Line line) {
  return engine.sectors->live().special_of(line) != 0 || engine.rules.of_line(line);
}

}  // namespace

bool World::use(EntityId id, Point way) {
  Engine& engine = *engine_;
  const Entity* user = aimer(engine, id, way);
  if (!user) return false;
  const LevelId level = user->position.level;
  const std::vector<sectors::Hit> hits = lines_ahead(engine, *user, way, kUseReach);
  const auto stop = std::ranges::find_if(hits, [&](const sectors::Hit& hit) {
    const auto gap = sectors::opening(engine.sectors->live().space(level), hit.line);
    return is_live(engine, {hit.line, level}) || !gap || gap->range <= Fixed{};
  });
  const Fixed reach{(stop == hits.end() ? Fixed::kOne : stop->fraction.raw) * kUseReach};

  std::optional<Thing> thing;
  if (const EntityId other = entity_ahead(engine, *user, way, reach)) {
    thing = other;
  } else if (stop != hits.end() && stop->from_front && is_live(engine, {stop->line, level})) {
    thing = Line{stop->line, level};
  }
  return thing && within_limits(engine, [&] {
           engine.tell_both({id, *thing}, [&](Behaviour& behaviour, const Contact& contact) {
             behaviour.used(*this, contact);
           });
           const auto* line = std::get_if<Line>(&*thing);
           if (line) set_off(engine, *line, id, Trigger::kSwitch, true);
           return true;
         });
}

void World::shoot(EntityId id, Point way) {
  Engine& engine = *engine_;
  const Entity* shooter = aimer(engine, id, way);
  if (!shooter) return;
  const LevelId level = shooter->position.level;
  const auto pixel_ahead = [&](int distance) {
    return pixel_of(room_point(ahead_of(*shooter, way, Fixed::from_pixels(distance)), {}, 0));
  };
  const Ray ray{.from = pixel_ahead(0),
                .to = pixel_ahead(kShotRange),
                .level = level,
                .ignored = id,
                .rise = Rise{eyes_of(*shooter), eyes_of(*shooter)}};
  const std::optional<RayHit> stop = cast_ray(*this, ray);
  const Point end = stop ? stop->at : ray.to;
  // The ray's pixels are rounded, and the wall that stops it is shot too.
  const int range =
      static_cast<int>(length_of({end.x - ray.from.x, end.y - ray.from.y}) / kLengthScale) + 2;
  for (const sectors::Hit& hit : lines_ahead(engine, *shooter, way, range)) {
    const Line line{hit.line, level};
    if (!is_live(engine, line) || !engine.entities.alive(id)) continue;
    within_limits(engine, [&] {
      engine.tell_both({id, line}, [&](Behaviour& behaviour, const Contact& contact) {
        behaviour.shot(*this, contact);
      });
      return set_off(engine, line, id, Trigger::kShot, hit.from_front);
    });
  }
}

std::optional<SectorState> World::sector(Sector which) const {
  if (!engine_->sectors || !engine_->sectors->live().has(which)) return std::nullopt;
  return engine_->sectors->live().state_of(which);
}

std::optional<Sector> World::sector_at(const Position& point) const {
  return engine_->sectors ? sector_under(engine_->sectors->live(), point) : std::nullopt;
}

std::optional<Sector> World::sector_of(EntityId id) const {
  const Entity* entity = find(id);
  if (!engine_->sectors || !entity || entity->container) return std::nullopt;
  const LevelId level = entity->position.level;
  const sectors::SectorId index =
      engine_->sectors->live().layout(level).sector_at(map_centre(entity->spec, entity->position));
  return index == sectors::kNoSector ? std::nullopt : std::optional{Sector{index, level}};
}

int World::special_of(Line line) const {
  if (!engine_->sectors || !engine_->sectors->live().has(line)) return 0;
  return engine_->sectors->live().special_of(line);
}

bool World::move_plane(Sector which, Plane plane, Fixed to, Fixed speed) {
  std::optional<SectorState> state = sector(which);
  if (!state) return false;
  state->move = {plane, to, speed == Fixed{} ? kHighestPlane : std::min(speed, kHighestPlane)};
  if (!is_valid(*state)) return false;
  engine_->sectors->live().set(*state);
  return true;
}

bool World::trigger_line(Line line, EntityId by) {
  return special_of(line) != 0 &&
         within_limits(*engine_, [&] { return run_line(*engine_, line, by); });
}

bool World::trigger_special(int special, int tag, LevelId level, EntityId by) {
  const std::optional<Special> known = find_special(special);
  return known && engine_->sectors && engine_->sectors->live().has(level) &&
         within_limits(*engine_, [&] { return run_special(*engine_, *known, tag, level, by); });
}

std::span<const SectorState> World::sector_overlay() const {
  return engine_->sectors ? engine_->sectors->live().overlay() : std::span<const SectorState>{};
}

std::vector<SectorState> World::take_changed_sectors() {
  return engine_->sectors ? engine_->sectors->live().take_changes() : std::vector<SectorState>{};
}

std::span<const Line> World::spent_lines() const {
  return engine_->sectors ? engine_->sectors->live().spent_lines() : std::span<const Line>{};
}

}  // namespace sidestep::sim
