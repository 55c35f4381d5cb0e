#pragma once

#include <optional>
#include <vector>

#include "sim/characters/states.hpp"
#include "sim/core/fields.hpp"
#include "sim/kernel/state.hpp"

namespace sidestep::sim {

/// What one tick of an entity's states leaves for the next. A client needs it to predict itself.
struct Character {
  MoveState move;
  ActionState action;
  Grace grace;
  Velocity velocity;
  std::uint32_t held = 0;  ///< The buttons that were down, to tell presses by.
  int health = 0;          ///< At 0 it is dead.
  std::optional<MoveOverride> move_override;
  std::optional<Ticks> action_override;  ///< How much longer. 0 is until it is released.
  int max_health = 0;                    ///< 0 is that of its kind.
  Cooldowns cooldowns;
  std::vector<StateMemory> memories;
  friend bool operator==(const Character&, const Character&) = default;
};

/// Whether a world could hold it.
[[nodiscard]] bool is_valid(const Character& character);

[[nodiscard]] inline int max_health_of(const Character& character, const Tuning& tuning) {
  return character.max_health != 0 ? character.max_health : tuning.health;
}

/// A character, with what only the server knows of it.
struct Actor {
  EntityId entity;
  Character character;
  Intent intent;
  bool intent_lapses = false;        ///< It is a player's, and so good for one tick.
  std::optional<Ticks> death_ticks;  ///< Until the usual follows its death.
  /// Where the last few ticks left it, newest first. Empty if nothing is tested against them.
  std::vector<Position> trail;
  std::vector<EntityId> struck;  ///< By the swing that is under way.
  /// The states that hooks were last told of.
  decltype(which_state(MoveState{})) told_move;
  decltype(which_state(ActionState{})) told_action;
  friend bool operator==(const Actor&, const Actor&) = default;
};

struct Projectile {
  EntityId entity;
  EntityId shooter;
  Way way;
  Fixed speed;
  Ticks ticks_left = 0;
  Tuning::Blow blow;
  Ticks lag = 0;  ///< How many ticks of the past it is still to fly through.
  friend bool operator==(const Projectile&, const Projectile&) = default;
};

/// The trail of an entity that is no character.
struct PropTrail {
  EntityId entity;
  /// Newest first. The last also stands for all before it, so one that keeps still has only one.
  std::vector<Position> places;
  Ticks length = 0;  ///< How many ticks those cover.
  friend bool operator==(const PropTrail&, const PropTrail&) = default;
};

/// Which ticks the trails cover.
struct TrailSpan {
  std::uint32_t newest_tick = 0;  ///< It wraps round, as `Intent::shown_tick` does.
  Ticks length = 0;
  bool asked_for = false;  ///< By `keep_trails`.
  friend bool operator==(const TrailSpan&, const TrailSpan&) = default;
};

/// What `WorldState::characters` packs. Each list is oldest first.
struct CharactersState {
  std::vector<Actor> actors;
  std::vector<Projectile> projectiles;
  std::vector<PropTrail> prop_trails;
  TrailSpan trail_span;
  friend bool operator==(const CharactersState&, const CharactersState&) = default;
};

[[nodiscard]] PackedCharacters pack(const CharactersState& state);
/// Nothing unless `pack` could have made it.
[[nodiscard]] std::optional<CharactersState> unpack(const PackedCharacters& packed);

namespace states {

/// A state that has fields lists them in its own `fields`.
template <class State>
  requires requires { State::kName; }
void visit_fields(State& state, auto&& visit) {
  if constexpr (!std::is_empty_v<State>) State::fields(state, visit);
}

}  // namespace states

void visit_fields(MaybeConst<Way> auto& way, auto&& visit) {
  visit("x", way.x);
  visit("y", way.y);
}

void visit_fields(MaybeConst<Progress> auto& progress, auto&& visit) {
  visit("stage", progress.stage);
  visit("ticks_left", progress.ticks_left);
}

void visit_fields(MaybeConst<MoveOverride> auto& with, auto&& visit) {
  visit("velocity", with.velocity);
  visit("ticks", with.ticks);
  visit("falls", with.falls);
}

void visit_fields(MaybeConst<Character> auto& character, auto&& visit) {
  visit("move", character.move);
  visit("action", character.action);
  visit("velocity", character.velocity);
  visit("coyote", character.grace.coyote);
  visit("buffer", character.grace.buffer);
  visit("held", character.held);
  visit("health", character.health);
  visit("move_override", character.move_override);
  visit("action_override", character.action_override);
  visit("max_health", character.max_health);
  visit("cooldowns", character.cooldowns);
  visit("memories", character.memories);
}

void visit_fields(MaybeConst<Intent> auto& intent, auto&& visit) {
  visit("stick_x", intent.stick.x);
  visit("stick_y", intent.stick.y);
  visit("buttons", intent.buttons);
  visit("aim", intent.aim);
  visit("pressed", intent.pressed);
  visit("shown_tick", intent.shown_tick);
}

void visit_fields(MaybeConst<Actor> auto& actor, auto&& visit) {
  visit("entity", actor.entity);
  visit("character", actor.character);
  visit("intent", actor.intent);
  visit("intent_lapses", actor.intent_lapses);
  visit("death_ticks", actor.death_ticks);
  visit("trail", actor.trail);
  visit("struck", actor.struck);
  visit("told_move", actor.told_move);
  visit("told_action", actor.told_action);
}

void visit_fields(MaybeConst<Projectile> auto& projectile, auto&& visit) {
  visit("entity", projectile.entity);
  visit("shooter", projectile.shooter);
  visit("way", projectile.way);
  visit("speed", projectile.speed.raw);
  visit("ticks_left", projectile.ticks_left);
  visit("damage", projectile.blow.damage);
  visit("knockback", projectile.blow.knockback.raw);
  visit("stun", projectile.blow.stun);
  visit("lag", projectile.lag);
}

void visit_fields(MaybeConst<PropTrail> auto& trail, auto&& visit) {
  visit("entity", trail.entity);
  visit("places", trail.places);
  visit("length", trail.length);
}

void visit_fields(MaybeConst<TrailSpan> auto& span, auto&& visit) {
  visit("newest_tick", span.newest_tick);
  visit("length", span.length);
  visit("asked_for", span.asked_for);
}

void visit_fields(MaybeConst<CharactersState> auto& state, auto&& visit) {
  visit("actors", state.actors);
  visit("projectiles", state.projectiles);
  visit("prop_trails", state.prop_trails);
  visit("trail_span", state.trail_span);
}

}  // namespace sidestep::sim
