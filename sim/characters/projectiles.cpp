#include "sim/characters/combat.hpp"
#include "sim/characters/trails.hpp"
#include "sim/core/aim.hpp"
#include "sim/kernel/solidity.hpp"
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

/// A tick of the past, or with nothing the present.
using Rewind = std::optional<std::size_t>;

/// The first living character or solid thing that it met, in going from one centre to the other.
std::optional<Entity> first_in_path(const Characters& characters, const Projectile& flying,
                                    Point from, Point to, Rewind rewind) {
  const Kernel& kernel = characters.kernel;
  const Entity& self = kernel.at(flying.entity);
  const Size size = self.spec.size;
  const Box sweep =
      grown(hull(box_at(from, {1, 1}), box_at(to, {1, 1})), std::max(size.width, size.height));
  std::optional<Entity> first;
  std::int64_t earliest = INT64_MAX;
  const auto test = [&](const Entity& other) {
    const Actor* actor = characters.find(other.id);
    const bool matters = actor ? actor->character.health > 0
                               : other.spec.solid && !other.spec.one_way &&
                                     is_blocked_by(self.spec, other.spec.layers);
    if (!matters || other.id == self.id || other.id == flying.shooter) return;
    if (!share_height(self, other)) return;
    for_each_box(other, [&](const Box& box) {
      // Where the projectile's centre is while the two overlap.
      const Box near{box.left - (size.width - 1) / 2, box.top - (size.height - 1) / 2,
                     box.right + size.width / 2, box.bottom + size.height / 2};
      const std::optional<std::int64_t> entry = entry_into(near, from, to);
      if (!entry || *entry >= earliest) return;
      earliest = *entry;
      first = other;
    });
  };
  const LevelId level = self.position.level;
  if (rewind) {
    std::ranges::for_each(entities_then(characters, flying.shooter, *rewind, sweep, level), test);
  } else {
    for (const EntityId id : kernel.entities_in(sweep, level)) test(kernel.at(id));
  }
  return first;
}

/// In the past, it is not stopped by those who have come into its way since.
Travelled take_flight_step(Characters& characters, EntityId id, Velocity step, Rewind rewind) {
  Kernel& kernel = characters.kernel;
  if (rewind) {
    const Entity& self = kernel.at(id);
    const Point by{static_cast<int>(step.x.whole()), static_cast<int>(step.y.whole())};
    // In side view, up is north.
    const Point end{by.x, by.y - static_cast<int>(step.up.whole())};
    const Box sweep = grown(hull(self.box(), shifted(self.box(), end)), 2);
    kernel.pass_through = {id, kernel.entities_in(sweep, self.position.level)};
    std::erase_if(kernel.pass_through.bodies, [&](EntityId other) {
      const Position* then = place_then(characters, kernel.at(other), *rewind);
      return then && *then == kernel.at(other).position;
    });
  }
  const Travelled travelled = kernel.geometry->travel(id, {step, Gait::kFlight});
  kernel.pass_through = {};
  return travelled;
}

/// One tick of its flight. False once it is spent.
bool fly(Characters& characters, const Projectile& flying, Rewind rewind) {
  Kernel& kernel = characters.kernel;
  const EntityId id = flying.entity;
  const Point way{flying.way.x, flying.way.y};
  const Offset along = velocity_along(way, flying.speed);
  const Velocity step = fitted(kernel, {along.x, along.y, {}});
  Point from = centre_of(kernel.at(id).box());
  const Travelled travelled = take_flight_step(characters, id, step, rewind);
  if (!kernel.entities.alive(id) || kernel.at(id).container) return true;

  const Entity& self = kernel.at(id);
  const Point end = centre_of(self.box());
  const bool cancelled = travelled.outcome == Outcome::kCancelled;
  bool stopped = !cancelled && travelled.outcome != Outcome::kDone;
  if (cancelled) from = end;
  std::optional<Entity> target = first_in_path(characters, flying, from, end, rewind);
  if (!target && stopped) {
    // Whatever stopped it lies just ahead: among sectors, by up to its radius.
    const Offset more = velocity_along(way, Fixed::from_pixels(self.spec.size.width / 2 + 2));
    const Point ahead{end.x + static_cast<int>(more.x.whole()),
                      end.y + static_cast<int>(more.y.whole())};
    target = first_in_path(characters, flying, end, ahead, rewind);
    if (target && !has_clear_line(characters, self, *target)) target.reset();
  }
  if (!target) return !stopped;
  // One that is no longer there has not stopped it, but would have.
  stopped |= rewind && !target->spec.one_way && is_stopped_by(kernel, self, *target);

  const Strike strike{states::Shoot::kName, flying.way, flying.blow};
  const HitOutcome outcome =
      land(characters, hit_of(characters, flying.shooter, target->id, strike, true));
  return !stopped && (outcome == HitOutcome::kDodged || outcome == HitOutcome::kRefused);
}

/// Flies through the ticks since the one that its shooter saw, as if it had been fired then. It is
/// then in the present, where its target can see it coming. False once it is spent.
bool catch_up(Characters& characters, Projectile& flying) {
  if (flying.lag == 0) return true;
  for (; flying.lag > 0; --flying.lag, --flying.ticks_left) {
    if (!fly(characters, flying, flying.lag - 1U) || flying.ticks_left == 0) return false;
    if (!characters.kernel.entities.alive(flying.entity)) return false;
  }
  *std::ranges::find(characters.projectiles, flying.entity, &Projectile::entity) = flying;
  return true;
}

}  // namespace

void launch(Characters& characters, const Viewpoint& shooter, const Strike& strike) {
  Kernel& kernel = characters.kernel;
  const Point way{strike.way.x, strike.way.y};
  count_if_stale(characters, shooter);
  kernel.geometry->shoot(shooter, way);
  const Game& game = *kernel.game;
  const std::optional<EntityKindId> kind = game.find_entity_kind(strike.shot->projectile);
  if (!kind || !kernel.entities.alive(shooter.viewer) ||
      characters.projectiles.size() >= kMaxProjectiles) {
    return;
  }
  const Entity& from = kernel.at(shooter.viewer);
  const EntitySpec spec = game.spec_of(*kind);
  const Entity to_be{.position = muzzle_of(from, spec, strike.way), .spec = spec};
  if (!has_clear_line(characters, from, to_be)) return;

  const EntityId id =
      spawn(kernel, {.kind = *kind, .at = to_be.position, .facing = facing_of(way)});
  if (!kernel.entities.alive(id)) return;
  const Entity* player = kernel.living(shooter.viewer);
  if (player && player->spec.kind == kPlayerKind) characters.note_spawn(player->id, kernel.at(id));
  const Rewind rewind = rewind_for(characters, shooter);
  characters.projectiles.push_back({id, shooter.viewer, strike.way, strike.shot->speed,
                                    strike.shot->flight_time, strike.blow,
                                    static_cast<Ticks>(rewind ? *rewind + 1 : 0)});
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
  for (Projectile& flying : std::vector{projectiles}) {
    if (!kernel.entities.alive(flying.entity)) continue;
    queue.serve(kernel.at(flying.entity), [&] {
      const bool goes_on = catch_up(characters, flying) && fly(characters, flying, std::nullopt);
      if (!goes_on || flying.ticks_left == 0) despawn(kernel, flying.entity);
    });
  }
}

}  // namespace sidestep::sim
