#include <tuple>
#include <utility>

#include "sim/characters/combat.hpp"
#include "sim/core/aim.hpp"
#include "sim/kernel/spawns.hpp"

namespace sidestep::sim {
namespace {

/// Just clear of the shooter, at the height of its chest.
Position muzzle_of(const Entity& shooter, const EntitySpec& projectile, Way way) {
  const std::int64_t clear_x = (shooter.spec.size.width + projectile.size.width) / 2 + 2;
  const std::int64_t clear_y = (shooter.spec.size.height + projectile.size.height) / 2 + 2;
  const bool by_side = clear_x * magnitude(way.y) <= clear_y * magnitude(way.x);
  const std::int64_t clear = by_side ? clear_x : clear_y;
  const std::int64_t along = std::max<std::int64_t>(magnitude(by_side ? way.x : way.y), 1);
  const Point centre = centre_of(shooter.box());
  const Point muzzle{centre.x + static_cast<int>(way.x * clear / along),
                     centre.y + static_cast<int>(way.y * clear / along)};
  Position place = position_of(origin_around(projectile, muzzle), shooter.position.level);
  place.elevation = shooter.position.elevation +
                    Fixed::from_pixels(std::max(shooter.spec.depth - projectile.depth, 0) / 2);
  return place;
}

/// The first living character or solid thing that it met, in going from one centre to the other.
EntityId first_in_path(const Characters& characters, const Projectile& flying, Point from,
                       Point to) {
  const Kernel& kernel = characters.kernel;
  const Entity& self = kernel.at(flying.entity);
  const Size size = self.spec.size;
  const Box sweep =
      grown(hull(box_at(from, {1, 1}), box_at(to, {1, 1})), std::max(size.width, size.height));
  EntityId first;
  std::int64_t earliest = INT64_MAX;
  for (const EntityId id : kernel.entities_in(sweep, self.position.level)) {
    const Entity& other = kernel.at(id);
    const Actor* actor = characters.find(id);
    const bool matters = actor ? actor->character.health > 0
                               : other.spec.solid && !other.spec.one_way &&
                                     is_blocked_by(self.spec, other.spec.layers);
    if (!matters || id == self.id || id == flying.shooter || !share_height(self, other)) continue;
    for_each_box(other, [&](const Box& box) {
      // Where the projectile's centre is while the two overlap.
      const Box near{box.left - (size.width - 1) / 2, box.top - (size.height - 1) / 2,
                     box.right + size.width / 2, box.bottom + size.height / 2};
      const std::optional<std::int64_t> entry = entry_into(near, from, to);
      if (entry && *entry < earliest) std::tie(earliest, first) = std::pair{*entry, id};
    });
  }
  return first;
}

/// False once it is spent.
bool fly(Characters& characters, const Projectile& flying) {
  Kernel& kernel = characters.kernel;
  const EntityId id = flying.entity;
  const Point way{flying.way.x, flying.way.y};
  const Offset along = velocity_along(way, flying.speed);
  const Velocity step = fitted(kernel, {along.x, along.y, {}});
  Point from = centre_of(kernel.at(id).box());
  const Travelled travelled = kernel.geometry->travel(id, {step, Gait::kFlight});
  if (!kernel.entities.alive(id) || kernel.at(id).container) return true;

  const Entity& self = kernel.at(id);
  const Point end = centre_of(self.box());
  const bool cancelled = travelled.outcome == Outcome::kCancelled;
  const bool stopped = !cancelled && travelled.outcome != Outcome::kDone;
  if (cancelled) from = end;
  EntityId target = first_in_path(characters, flying, from, end);
  if (!target && stopped) {
    // Whatever stopped it lies just ahead: among sectors, by up to its radius.
    const Offset more = velocity_along(way, Fixed::from_pixels(self.spec.size.width / 2 + 2));
    const Point ahead{end.x + static_cast<int>(more.x.whole()),
                      end.y + static_cast<int>(more.y.whole())};
    target = first_in_path(characters, flying, end, ahead);
    if (target && !has_clear_line(characters, self, kernel.at(target))) target = {};
  }
  if (!target) return !stopped;

  const Strike strike{states::Shoot::kName, flying.way, flying.blow};
  const HitOutcome outcome =
      land(characters, hit_of(characters, flying.shooter, target, strike, true));
  return !stopped && (outcome == HitOutcome::kDodged || outcome == HitOutcome::kRefused);
}

}  // namespace

void launch(Characters& characters, EntityId shooter, const Strike& strike) {
  Kernel& kernel = characters.kernel;
  const Point way{strike.way.x, strike.way.y};
  kernel.geometry->shoot(shooter, way);
  const Game& game = *kernel.game;
  const std::optional<EntityKindId> kind = game.find_entity_kind(strike.shot->projectile);
  if (!kind || !kernel.entities.alive(shooter) ||
      characters.projectiles.size() >= kMaxProjectiles) {
    return;
  }
  const Entity& from = kernel.at(shooter);
  const EntitySpec spec = game.spec_of(*kind);
  const Entity to_be{.position = muzzle_of(from, spec, strike.way), .spec = spec};
  if (!has_clear_line(characters, from, to_be)) return;

  const EntityId id =
      spawn(kernel, {.kind = *kind, .at = to_be.position, .facing = facing_of(way)});
  if (!kernel.entities.alive(id)) return;
  characters.projectiles.push_back(
      {id, shooter, strike.way, strike.shot->speed, strike.shot->flight_time, strike.blow});
}

void fly_projectiles(Characters& characters) {
  Kernel& kernel = characters.kernel;
  std::vector<Projectile>& projectiles = characters.projectiles;
  if (projectiles.empty()) return;
  for (Projectile& flying : projectiles) {
    if (flying.ticks_left > 0) --flying.ticks_left;
  }
  WorkQueue queue{kernel, kernel.turns.projectiles};
  // A copy, since a despawn takes its projectile out of the list.
  for (const Projectile& flying : std::vector{projectiles}) {
    if (!kernel.entities.alive(flying.entity)) continue;
    queue.serve(kernel.at(flying.entity), [&] {
      if (!fly(characters, flying) || flying.ticks_left == 0) despawn(kernel, flying.entity);
    });
  }
}

}  // namespace sidestep::sim
