#include "script/api/hits.hpp"

#include "script/api/classes.hpp"

namespace sidestep::script::lua {
namespace {

/// What is absent does nothing.
void read_effects(lua_State* lua, int table, sim::Hit& hit) {
  const int damage = push_option(lua, table, "damage");
  hit.damage = damage == 0 ? 0 : count_at(lua, damage, 0, sim::kMaxHealth);
  const int stun = push_option(lua, table, "stun");
  hit.stun_ticks = stun == 0 ? sim::Ticks{} : ticks_at(lua, stun);
  const int knockback = push_option(lua, table, "knockback");
  hit.knockback = knockback == 0 ? sim::Velocity{} : velocity_at(lua, knockback, hit.knockback);
}

}  // namespace

void push_hit_outcome(lua_State* lua, sim::HitOutcome outcome) {
  constexpr std::array kHitOutcomes{"landed", "blocked", "dodged", "refused"};
  lua_pushstring(lua, kHitOutcomes[static_cast<std::size_t>(outcome)]);
}

void push_hit(lua_State* lua, const sim::Hit& hit) {
  charge(lua, 30);
  lua_createtable(lua, 0, 10);
  set_field(lua, "attacker", push_entity, hit.attacker);
  set_field(lua, "target", push_entity, hit.target);
  if (!hit.ability.empty()) set_field(lua, "ability", push_text, hit.ability);
  set_field(lua, "ranged", push_truth, hit.ranged);
  set_field(lua, "outcome", push_hit_outcome, hit.outcome);
  set_field(lua, "killed", push_truth, hit.killed);
  set_field(lua, "damage", lua_pushinteger, hit.damage);
  set_field(lua, "knockback", push_velocity, hit.knockback);
  set_field(lua, "stun", push_seconds, hit.stun_ticks);
  set_field(lua, "attacker_stun", push_seconds, hit.attacker_stun_ticks);
}

sim::Hit edited_hit_at(lua_State* lua, int index, sim::Hit hit) {
  static constexpr std::string_view kHitFields[] = {
      "attacker", "target", "ability",   "ranged", "outcome",
      "killed",   "damage", "knockback", "stun",   "attacker_stun"};
  check_options(lua, index, kHitFields);
  read_effects(lua, index, hit);
  const int stun = push_option(lua, index, "attacker_stun");
  hit.attacker_stun_ticks = stun == 0 ? sim::Ticks{} : ticks_at(lua, stun);
  return hit;
}

sim::Hit new_hit_at(lua_State* lua, int index) {
  static constexpr std::string_view kOptions[] = {"attacker", "ranged", "damage", "knockback",
                                                  "stun"};
  if (!lua_istable(lua, index)) reject(lua, index, "a hit, such as {damage = 10}");
  check_options(lua, index, kOptions);
  sim::Hit hit;
  read_effects(lua, index, hit);
  if (const int ranged = push_option(lua, index, "ranged")) hit.ranged = truth_at(lua, ranged);
  if (const int attacker = push_option(lua, index, "attacker")) {
    // A bomb still goes off when whoever threw it has left.
    const sim::EntityId id = id_of(handle_at(lua, attacker, Class::kEntity));
    if (world_of(lua).entities().alive(id)) hit.attacker = id;
  }
  return hit;
}

}  // namespace sidestep::script::lua
