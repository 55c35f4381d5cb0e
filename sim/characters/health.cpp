#include <algorithm>

#include "sim/characters/inside.hpp"
#include "sim/core/aim.hpp"

namespace sidestep::sim {
namespace {

/// Bounds the list in a world whose ticks are never played.
constexpr std::size_t kMostHitsReported = 1 << 14;

/// Counts toward `kMaxHitDepth` while it lives.
class HitDepth {
 public:
  explicit HitDepth(World& world) : depth_{&world.cast().hit_depth} { ++*depth_; }
  HitDepth(const HitDepth&) = delete;
  HitDepth& operator=(const HitDepth&) = delete;
  ~HitDepth() { --*depth_; }

  [[nodiscard]] bool is_too_deep() const { return *depth_ > kMaxHitDepth; }

 private:
  int* depth_;
};

const Tuning& tuning_in(const World& world, EntityId character) {
  return *world.game().tuning_of(world.find(character)->spec.kind);
}

bool can_be_hit(const World& world, EntityId id) {
  const Actor* actor = world.cast().find(id);
  return world.entities().alive(id) && (!actor || actor->character.health > 0);
}

Way way_between(const World& world, EntityId attacker, EntityId target) {
  if (!world.find(attacker) || !world.find(target)) return {};
  const Point from = centre_of(world.find(attacker)->box());
  const Point to = centre_of(world.find(target)->box());
  const std::int64_t x = std::int64_t{to.x} - from.x;
  const std::int64_t y = std::int64_t{to.y} - from.y;
  const std::int64_t longer = std::max({magnitude(x), magnitude(y), std::int64_t{1}});
  return {static_cast<std::int8_t>(x * kFullTilt / longer),
          static_cast<std::int8_t>(y * kFullTilt / longer)};
}

Hit put_to_state(const World& world, Hit hit) {
  hit.outcome = HitOutcome::kLanded;
  hit.damage = std::clamp(hit.damage, 0, kMaxHealth);
  const Actor* actor = world.cast().find(hit.target);
  if (actor) hit = resolve(actor->character.action, hit, tuning_in(world, hit.target));
  if (hit.outcome != HitOutcome::kDodged) return hit;
  hit.damage = 0;
  hit.knockback = {};
  hit.stun_ticks = 0;
  return hit;
}

void change_health(World& world, Actor& actor, int health, EntityId killer) {
  const EntityId id = actor.entity;
  const bool dies = health == 0 && actor.character.health > 0;
  actor.character.health = health;
  if (health > 0) actor.death_ticks.reset();
  if (!dies) return;

  stun(world, id, 1);
  actor.death_ticks = tuning_in(world, id).respawn_time;
  bool as_usual = true;
  tell_hooks(world, [&](CharacterHooks& hooks) { as_usual = hooks.died(world, id, killer); });
  if (Actor* body = living_actor(world, id); body && !as_usual) body->death_ticks.reset();
}

/// Tiles of one name are one hazard. Notes this one, if the hit is from a tile to whoever met it.
bool repeats_a_hazard(Engine& engine, const Hit& hit) {
  const Contact* contact = engine.tile_contact;
  if (!contact || contact->mover != hit.target || hit.attacker) return false;
  const auto name_of = [&](const Contact& met) -> const std::string& {
    const Tile& tile = *std::get_if<Tile>(&met.thing);
    return engine.tiles.of_level(tile.level).kind(tile.kind).name;
  };
  const auto first = std::ranges::find_if(engine.hazards_met, [&](const Contact& met) {
    return met.mover == hit.target && name_of(met) == name_of(*contact);
  });
  if (first != engine.hazards_met.end()) return first->thing != contact->thing;
  engine.hazards_met.push_back(*contact);
  return false;
}

void hurt(World& world, Hit& hit) {
  stun(world, hit.attacker, hit.attacker_stun_ticks);
  Actor* actor = living_actor(world, hit.target);
  if (!actor) return;
  hit.killed = actor->character.health > 0 && hit.damage >= actor->character.health;
  if (world.cast().hits.size() < kMostHitsReported) world.cast().hits.push_back(hit);
  if (Velocity push = fitted(world, hit.knockback); push != Velocity{}) {
    if (push.up == Fixed{}) push.up = actor->character.velocity.up;
    set_velocity(world, hit.target, push);
  }
  stun(world, hit.target, hit.stun_ticks);
  change_health(world, *actor, std::max(actor->character.health - hit.damage, 0), hit.attacker);
}

}  // namespace

Hit hit_of(const World& world, EntityId attacker, EntityId target, const Strike& strike,
           bool ranged) {
  const bool side_view = world.game().kind == WorldKind::kSideView;
  const Offset push =
      velocity_along({strike.way.x, side_view ? 0 : strike.way.y}, strike.blow.knockback);
  return put_to_state(world, {.attacker = attacker,
                              .target = target,
                              .ability = strike.ability,
                              .way = strike.way,
                              .ranged = ranged,
                              .damage = strike.blow.damage,
                              .knockback = {push.x, push.y, {}},
                              .stun_ticks = strike.blow.stun});
}

HitOutcome land(World& world, Hit hit) {
  const HitDepth depth{world};
  if (depth.is_too_deep() || !can_be_hit(world, hit.target)) return HitOutcome::kRefused;
  const EntityId target = hit.target;
  bool allowed = true;
  tell_hooks(world, [&](CharacterHooks& hooks) { allowed = hooks.hit(world, hit); });
  if (!allowed || hit.outcome == HitOutcome::kRefused) return HitOutcome::kRefused;
  hit.target = target;
  hit.damage = std::clamp(hit.damage, 0, kMaxHealth);
  hurt(world, hit);
  tell_hooks(world, [&](CharacterHooks& hooks) { hooks.struck(world, hit); });
  return hit.outcome;
}

HitOutcome deal_hit(World& world, const Hit& hit) {
  if (repeats_a_hazard(world.engine(), hit)) return HitOutcome::kRefused;
  Hit aimed = hit;
  if (aimed.way == Way{}) aimed.way = way_between(world, hit.attacker, hit.target);
  return land(world, put_to_state(world, aimed));
}

bool set_health(World& world, EntityId id, int health, EntityId killer) {
  const HitDepth depth{world};
  Actor* actor = living_actor(world, id);
  if (!actor || depth.is_too_deep()) return false;
  change_health(world, *actor, std::clamp(health, 0, tuning_in(world, id).health), killer);
  return true;
}

bool respawn(World& world, EntityId id) {
  const HitDepth depth{world};
  Actor* actor = living_actor(world, id);
  if (!actor || depth.is_too_deep()) return false;
  // A button that is still down is no new press.
  actor->character = {.held = actor->character.held, .health = tuning_in(world, id).health};
  actor->death_ticks.reset();
  actor->trail.clear();

  const Entity& entity = *world.find(id);
  const bool player = entity.spec.kind == kPlayerKind;
  const std::optional<Position> place =
      world.find_place_for(entity.spec, player ? world.game().start_level : entity.position.level);
  if (place) world.jump_to(id, *place);
  if (world.entities().alive(id)) {
    tell_hooks(world, [&](CharacterHooks& hooks) { hooks.respawned(world, id); });
  }
  return true;
}

void see_to_the_dead(World& world, std::span<const Decision> decisions) {
  WorkQueue queue{world.engine(), world.engine().turns.deaths};
  for (const Decision& decision : decisions) {
    const EntityId id = decision.entity;
    Actor* actor = world.cast().find(id);
    if (!actor || !actor->death_ticks) continue;
    if (*actor->death_ticks > 1) {
      --*actor->death_ticks;
      continue;
    }
    const Entity& body = *world.find(id);
    queue.serve(body,
                [&] { body.spec.kind == kPlayerKind ? respawn(world, id) : world.despawn(id); });
  }
}

}  // namespace sidestep::sim
