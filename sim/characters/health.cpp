
#include "sim/characters/combat.hpp"
#include "sim/core/aim.hpp"
#include "sim/kernel/moves.hpp"
#include "sim/kernel/spawns.hpp"

namespace sidestep::sim {
namespace {

/// Counts toward `kMaxHitDepth` while it lives.
class HitDepth {
 public:
  explicit HitDepth(Characters& characters) : depth_{&characters.hit_depth} { ++*depth_; }
  HitDepth(const HitDepth&) = delete;
  HitDepth& operator=(const HitDepth&) = delete;
  ~HitDepth() { --*depth_; }

  [[nodiscard]] bool is_too_deep() const { return *depth_ > kMaxHitDepth; }

 private:
  int* depth_;
};

const Tuning& tuning_in(const Kernel& kernel, EntityId character) {
  return *kernel.game->tuning_of(kernel.at(character).spec.kind);
}

bool can_be_hit(const Characters& characters, EntityId id) {
  const Actor* actor = characters.find(id);
  return characters.kernel.entities.alive(id) && (!actor || actor->character.health > 0);
}

Way way_between(const Kernel& kernel, EntityId attacker, EntityId target) {
  if (!kernel.entities.find(attacker) || !kernel.entities.find(target)) return {};
  const Point from = centre_of(kernel.at(attacker).box());
  const Point to = centre_of(kernel.at(target).box());
  const std::int64_t x = std::int64_t{to.x} - from.x;
  const std::int64_t y = std::int64_t{to.y} - from.y;
  const std::int64_t longer = std::max({magnitude(x), magnitude(y), std::int64_t{1}});
  return {static_cast<std::int8_t>(x * kFullTilt / longer),
          static_cast<std::int8_t>(y * kFullTilt / longer)};
}

Hit put_to_state(const Characters& characters, Hit hit) {
  hit.outcome = HitOutcome::kLanded;
  hit.damage = std::clamp(hit.damage, 0, kMaxHealth);
  const Actor* actor = characters.find(hit.target);
  if (actor) hit = resolve(actor->character.action, hit, tuning_in(characters.kernel, hit.target));
  if (hit.outcome != HitOutcome::kDodged) return hit;
  hit.damage = 0;
  hit.knockback = {};
  hit.stun_ticks = 0;
  return hit;
}

void change_health(Characters& characters, Actor& actor, int health, EntityId killer) {
  Kernel& kernel = characters.kernel;
  const EntityId id = actor.entity;
  const bool dies = health == 0 && actor.character.health > 0;
  actor.character.health = health;
  if (health > 0) actor.death_ticks.reset();
  if (!dies) return;

  stun(characters, id, 1);
  actor.death_ticks = tuning_in(kernel, id).respawn_time;
  bool as_usual = true;
  tell_hooks(kernel,
             [&](CharacterHooks& hooks) { as_usual = hooks.died(*kernel.world, id, killer); });
  if (Actor* body = characters.living(id); body && !as_usual) body->death_ticks.reset();
}

/// Tiles of one name are one hazard. Notes this one, if the hit is from a tile to whoever met it.
bool repeats_a_hazard(Characters& characters, const Hit& hit) {
  Kernel& kernel = characters.kernel;
  const Contact* contact = kernel.tile_contact();
  if (!contact || contact->mover != hit.target || hit.attacker) return false;
  const auto name_of = [&](const Contact& met) -> const std::string& {
    return kernel.geometry->kind_of(*std::get_if<Tile>(&met.thing)).name;
  };
  std::vector<Contact>& hazards = characters.hazards_met;
  if (std::exchange(characters.hazards_cause, kernel.cause()) != kernel.cause()) hazards.clear();
  const auto first = std::ranges::find_if(hazards, [&](const Contact& met) {
    return met.mover == hit.target && name_of(met) == name_of(*contact);
  });
  if (first != hazards.end()) return first->thing != contact->thing;
  hazards.push_back(*contact);
  return false;
}

void hurt(Characters& characters, Hit& hit) {
  stun(characters, hit.attacker, hit.attacker_stun_ticks);
  Actor* actor = characters.living(hit.target);
  if (!actor) return;
  hit.killed = actor->character.health > 0 && hit.damage >= actor->character.health;
  if (characters.hits.size() < kMostReported) characters.hits.push_back(hit);
  if (Velocity push = fitted(characters.kernel, hit.knockback); push != Velocity{}) {
    if (push.up == Fixed{}) push.up = actor->character.velocity.up;
    set_velocity(characters, hit.target, push);
  }
  stun(characters, hit.target, hit.stun_ticks);
  change_health(characters, *actor, std::max(actor->character.health - hit.damage, 0),
                hit.attacker);
}

}  // namespace

Hit hit_of(const Characters& characters, EntityId attacker, EntityId target, const Strike& strike,
           bool ranged) {
  const bool side_view = characters.kernel.game->kind == WorldKind::kSideView;
  const Offset push =
      velocity_along({strike.way.x, side_view ? 0 : strike.way.y}, strike.blow.knockback);
  return put_to_state(characters, {.attacker = attacker,
                                   .target = target,
                                   .ability = strike.ability,
                                   .way = strike.way,
                                   .ranged = ranged,
                                   .damage = strike.blow.damage,
                                   .knockback = {push.x, push.y, {}},
                                   .stun_ticks = strike.blow.stun});
}

HitOutcome land(Characters& characters, Hit hit) {
  Kernel& kernel = characters.kernel;
  const HitDepth depth{characters};
  if (depth.is_too_deep() || !can_be_hit(characters, hit.target)) return HitOutcome::kRefused;
  if (characters.is_bystander(hit.target)) return hit.outcome;
  const EntityId target = hit.target;
  bool allowed = true;
  tell_hooks(kernel, [&](CharacterHooks& hooks) { allowed = hooks.hit(*kernel.world, hit); });
  if (!allowed || hit.outcome == HitOutcome::kRefused) return HitOutcome::kRefused;
  hit.target = target;
  hit.damage = std::clamp(hit.damage, 0, kMaxHealth);
  hurt(characters, hit);
  tell_hooks(kernel, [&](CharacterHooks& hooks) { hooks.struck(*kernel.world, hit); });
  return hit.outcome;
}

HitOutcome deal_hit(Characters& characters, const Hit& hit) {
  if (repeats_a_hazard(characters, hit)) return HitOutcome::kRefused;
  Hit aimed = hit;
  if (aimed.way == Way{}) aimed.way = way_between(characters.kernel, hit.attacker, hit.target);
  return land(characters, put_to_state(characters, aimed));
}

bool set_health(Characters& characters, EntityId id, int health, EntityId killer) {
  const HitDepth depth{characters};
  Actor* actor = characters.living(id);
  if (!actor || depth.is_too_deep()) return false;
  const int most = max_health_of(actor->character, tuning_in(characters.kernel, id));
  change_health(characters, *actor, std::clamp(health, 0, most), killer);
  return true;
}

bool set_max_health(Characters& characters, EntityId id, int max_health) {
  Actor* actor = characters.living(id);
  if (!actor) return false;
  const int most = std::clamp(max_health, 1, kMaxHealth);
  actor->character.max_health = most == tuning_in(characters.kernel, id).health ? 0 : most;
  actor->character.health = std::min(actor->character.health, most);
  return true;
}

bool respawn(Characters& characters, EntityId id) {
  Kernel& kernel = characters.kernel;
  const HitDepth depth{characters};
  Actor* actor = characters.living(id);
  if (!actor || depth.is_too_deep()) return false;
  Character& character = actor->character;
  // A button that is still down is no new press.
  character = {.held = character.held,
               .health = max_health_of(character, tuning_in(kernel, id)),
               .max_health = character.max_health};
  actor->death_ticks.reset();
  actor->trail.clear();

  const Entity& entity = kernel.at(id);
  const bool player = entity.spec.kind == kPlayerKind;
  const std::optional<Position> place = kernel.geometry->free_place(
      entity.spec, player ? kernel.game->start_level : entity.position.level);
  if (place) jump_to(kernel, id, *place);
  if (kernel.entities.alive(id)) {
    tell_hooks(kernel, [&](CharacterHooks& hooks) { hooks.respawned(*kernel.world, id); });
  }
  return true;
}

void see_to_the_dead(Characters& characters) {
  Kernel& kernel = characters.kernel;
  WorkQueue queue{kernel, kernel.turns.deaths};
  for (const Decision& decision : characters.decisions) {
    const EntityId id = decision.entity;
    Actor* actor = characters.find(id);
    if (!actor || !actor->death_ticks) continue;
    if (*actor->death_ticks > 1) {
      --*actor->death_ticks;
      continue;
    }
    const Entity& body = kernel.at(id);
    queue.serve(body, [&] {
      body.spec.kind == kPlayerKind ? respawn(characters, id) : despawn(kernel, id);
    });
  }
}

bool stun(Characters& characters, EntityId id, Ticks ticks) {
  Actor* actor = characters.living(id);
  if (!actor) return false;
  const auto* under_way = std::get_if<states::Stunned>(&actor->character.action);
  if (ticks > (under_way ? under_way->ticks_left : 0)) {
    actor->character.action = states::Stunned{ticks};
  }
  return true;
}

}  // namespace sidestep::sim
