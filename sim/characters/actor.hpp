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
  Velocity velocity;
  Grace grace;
  std::uint32_t held = 0;  ///< The buttons that were down, to tell presses by.
  int health = 0;          ///< At 0 it is dead.
  std::optional<MoveOverride> move_override;
  std::optional<Ticks> action_override;  ///< How much longer. 0 is until it is released.
  friend bool operator==(const Character&, const Character&) = default;
};

/// Whether a world could hold it.
[[nodiscard]] bool is_valid(const Character& character);

/// A character, with what only the server knows of it.
struct Actor {
  EntityId entity;
  Character character;
  Intent intent;
  bool intent_lapses = false;        ///< It is a player's, and so good for one tick.
  std::optional<Ticks> death_ticks;  ///< Until the usual follows its death.
  /// Where the last few ticks left it, newest first. Empty in a game without blows.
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
  friend bool operator==(const Projectile&, const Projectile&) = default;
};

/// What `WorldState::characters` packs. Both lists are oldest first.
struct CharactersState {
  std::vector<Actor> actors;
  std::vector<Projectile> projectiles;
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
}

void visit_fields(MaybeConst<CharactersState> auto& state, auto&& visit) {
  visit("actors", state.actors);
  visit("projectiles", state.projectiles);
}

}  // namespace sidestep::sim
