#include "sim/characters/machine.hpp"

#include "sim/characters/appearance.hpp"
#include "sim/characters/characters.hpp"
#include "sim/characters/states.hpp"
#include "sim/core/aim.hpp"

namespace sidestep::sim {
namespace {

template <class States, class Effect, class State>
bool run_handler(const State& state, const Situation& now, Update<States, Effect>& out) {
  const std::optional<Update<State, Effect>> update{State::handle(state, now)};
  if (update) out = {update->next, update->effect};
  return update.has_value();
}

template <class State>
bool may_begin(const Situation& now) {
  if constexpr (requires { State::kAbility; }) {
    return State::begins(now) && now.cooldowns[State::kAbility] == 0;
  } else {
    return State::begins(now);
  }
}

/// Tries the states from `Place` back to the first, which always applies. The current one gets its
/// turn only if `current_may_go_on`, and does not begin again in the tick in which it ends.
template <std::size_t Place, class States, class Effect>
void choose_state(const States& current, bool current_may_go_on, const Situation& now,
                  Update<States, Effect>& out) {
  using State = std::variant_alternative_t<Place, States>;
  const State* same = std::get_if<Place>(&current);
  const bool chosen = same ? current_may_go_on && run_handler(*same, now, out)
                           : may_begin<State>(now) && run_handler(State{}, now, out);
  if constexpr (Place > 0) {
    if (!chosen) choose_state<Place - 1>(current, current_may_go_on, now, out);
  }
}

/// Ends it when its last tick has been played. 0 stands for "never".
template <class Override>
void count_down(std::optional<Override>& with, Ticks& ticks) {
  if (ticks <= 0) return;
  if (--ticks == 0) with.reset();
}

Movement overridden_movement(const MoveOverride& with, const Situation& now) {
  const Movement level = steady({with.velocity.x, with.velocity.y});
  if (with.falls) return weighed_down(now, level);
  const Gait gait = with.velocity.up == Fixed{} ? Gait::kWalk : Gait::kAir;
  return {with.velocity, {with.velocity, gait}};
}

Grace grace_after(const Situation& now, const Movement& movement) {
  const Tuning::Jump& jump = now.tuning.jump;
  if (!jump.enabled || movement.spends_jump) return {};
  const auto less = [](Ticks ticks) { return static_cast<Ticks>(std::max(ticks - 1, 0)); };
  Grace grace{less(now.grace.coyote), less(now.grace.buffer)};
  if (now.grounded()) grace.coyote = jump.coyote_time;
  if (movement.holds_on) grace.coyote = std::max<Ticks>(jump.coyote_time, 1);
  if (now.presses(kJumpButton)) grace.buffer = jump.buffer_time;
  return grace;
}

std::optional<Ability> ability_of(const ActionState& state) {
  const auto ability = []<class State>(const State&) -> std::optional<Ability> {
    if constexpr (requires { State::kAbility; }) {
      return State::kAbility;
    } else {
      return std::nullopt;
    }
  };
  return std::visit(ability, state);
}

/// As this tick leaves them. `next` is the action that it played.
Cooldowns cooldowns_after(const Character& character, const ActionState& next,
                          const Tuning& tuning) {
  Cooldowns left = character.cooldowns;
  const std::optional<Ability> ability = ability_of(next);
  // A state that a script has entered is in no stage until its first tick.
  if (ability && (next.index() != character.action.index() ||
                  stage_of(character.action) == AbilityStage::kNone)) {
    left[*ability] = std::max(left[*ability], cooldowns_of(tuning)[*ability]);
  }
  const Ticks of_block = left[Ability::kBlock];
  for (Ticks& ticks : left.ticks) ticks = static_cast<Ticks>(std::max(ticks - 1, 0));
  // A guard may be held for longer than its cooldown, which would then mean nothing.
  if (ability == Ability::kBlock) left[Ability::kBlock] = of_block;
  return left;
}

Conduct advance_action(Character& character, Situation now) {
  const bool is_free = !character.action_override;
  if (character.action_override) {
    count_down(character.action_override, *character.action_override);
    now.held = now.pressed = 0;
  }
  Update<ActionState, Conduct> update = run_track(character.action, now);
  const auto& [next, conduct] = update;
  if (now.scripted && !now.dead &&
      (next.index() != character.action.index() || group_of(next) <= ActionGroup::kWield)) {
    update = run_scripted_action(character, now, is_free).value_or(update);
  }
  if (next.index() != 0 || character.cooldowns != Cooldowns{}) {
    character.cooldowns = cooldowns_after(character, next, now.tuning);
  }
  character.action = next;
  return conduct;
}

Movement advance_move(Character& character, const Situation& now) {
  auto update = now.scripted ? run_scripted_move(character, now) : std::nullopt;
  if (!update) update = run_track(character.move, now);
  character.move = update->next;
  return update->effect;
}

template <class State>
constexpr ActionGroup group_of_state(const State& state) {
  if constexpr (requires { state.group; }) {
    return state.group;
  } else {
    return State::kGroup;
  }
}

template <class... States>
constexpr auto names_of_states(const std::variant<States...>&) {
  static_assert(sizeof...(States) <= kMaxStatesOnATrack);
  return std::array{States::kName...};
}

template <class... States>
constexpr auto groups_of_states(const std::variant<States...>&) {
  return std::array{kActionGroupNames[static_cast<std::size_t>(group_of_state(States{}))]...};
}

std::span<const std::string_view> without_scripted(std::span<const std::string_view> names) {
  return names.first(names.size() - 1);
}

}  // namespace

bool is_plain_walker(const Game& game, const Tuning& tuning) {
  return game.kind == WorldKind::kTopDown && tuning.acceleration == Fixed{} &&
         tuning.momentum == Fixed{} && !tuning.swim.enabled;
}

Update<MoveState, Movement> run_track(const MoveState& state, const Situation& now) {
  Update<MoveState, Movement> update;
  choose_state<std::variant_size_v<MoveState> - 1>(state, true, now, update);
  return update;
}

Update<ActionState, Conduct> run_track(const ActionState& state, const Situation& now) {
  Update<ActionState, Conduct> update;
  const bool busy = group_of(state) > ActionGroup::kWield;
  const auto go_on = [&](const auto& active) { return run_handler(active, now, update); };
  if (busy && std::visit(go_on, state)) return update;
  choose_state<std::variant_size_v<ActionState> - 1>(state, !busy, now, update);
  return update;
}

ActionGroup group_of(const ActionState& state) {
  return std::visit([](const auto& active) { return group_of_state(active); }, state);
}

AbilityStage stage_of(const ActionState& state) {
  const auto stage = [](const auto& active) {
    if constexpr (requires { active.progress; }) {
      return active.progress.stage;
    } else if constexpr (requires { active.stage; }) {
      return active.stage;
    } else {
      return AbilityStage::kNone;
    }
  };
  return std::visit(stage, state);
}

Hit resolve(const ActionState& state, const Hit& hit, const Tuning& tuning) {
  const auto answer = [&]<class State>(const State& active) {
    if constexpr (requires { &State::resolve; }) {
      return State::resolve(active, hit, tuning);
    } else {
      return hit;
    }
  };
  return std::visit(answer, state);
}

Decision decide(const Character& character, Situation now) {
  Decision decision{.entity = now.self, .next = character};
  Character& next = decision.next;
  next.held = now.held;

  const Conduct conduct = advance_action(next, now);
  now.doing = group_of(next.action);
  now.speed =
      std::min(scaled(scaled(now.speed, conduct.pace), now.contacts.pace), kMaxCharacterSpeed);
  decision.strike = conduct.strike;
  if (now.presses(kUseButton) && now.doing <= ActionGroup::kWield && !character.action_override) {
    decision.use = aimed_way(now);
  }

  Movement movement;
  if (next.move_override || conduct.movement) {
    movement =
        next.move_override ? overridden_movement(*next.move_override, now) : *conduct.movement;
    if (next.move_override) count_down(next.move_override, next.move_override->ticks);
    const Velocity& step = movement.stride.step;
    const Point way =
        way_of(facing_of({static_cast<int>(step.x.raw), static_cast<int>(step.y.raw)}));
    decision.stick = {way.x, way.y};
    decision.speed = {std::max(magnitude(step.x.raw), magnitude(step.y.raw))};
  } else {
    movement = advance_move(next, now);
    decision.stick = now.stick;
    decision.speed = now.speed;
  }
  next.velocity = within_limits(movement.velocity);
  next.grace = grace_after(now, movement);
  if (!next.memories.empty()) age_memories(next);
  decision.stride = movement.stride;
  if (conduct.facing) decision.stride.facing = conduct.facing;
  return decision;
}

Decision decide(const Characters& characters, EntityId id) {
  const Kernel& kernel = characters.kernel;
  const Game& game = *kernel.game;
  const Entity& entity = kernel.at(id);
  const Actor& actor = *characters.find(id);
  const Character& character = actor.character;
  const Tuning& tuning = *game.tuning_of(entity.spec.kind);
  const Intent intent = character.health > 0 ? actor.intent : Intent{};
  const bool senses = !entity.container && (kernel.has_paces || !is_plain_walker(game, tuning));
  return decide(character,
                {.tuning = tuning,
                 .side_view = game.kind == WorldKind::kSideView,
                 .stick = {std::clamp(intent.stick.x, -kFullTilt, kFullTilt),
                           std::clamp(intent.stick.y, -kFullTilt, kFullTilt)},
                 .held = intent.buttons,
                 .pressed = (intent.buttons & ~character.held) | intent.pressed,
                 .aim = static_cast<std::uint16_t>(intent.aim),
                 .contacts = senses ? kernel.geometry->sense(
                                          entity, tuning.wall.enabled ? tuning.wall.reach : 0)
                                    : Contacts{.floor = true},
                 .velocity = character.velocity,
                 .facing = entity.motion.facing,
                 .speed = std::clamp(entity.spec.speed, Fixed{}, kMaxCharacterSpeed),
                 .grace = character.grace,
                 .cooldowns = character.cooldowns,
                 .doing = group_of(character.action),
                 .dead = character.health == 0,
                 .walking = characters.walks.is_under_way(entity),
                 .world = kernel.world,
                 .self = id,
                 .kind = entity.spec.kind,
                 .scripted = kernel.rules.scripted_states.get()});
}

std::span<const std::string_view> move_state_names() {
  static constexpr auto kNames = names_of_states(MoveState{});
  return without_scripted(kNames);
}

std::span<const std::string_view> action_state_names() {
  static constexpr auto kNames = names_of_states(ActionState{});
  return without_scripted(kNames);
}

std::span<const std::string_view> action_group_names() {
  static constexpr auto kNames = groups_of_states(ActionState{});
  return without_scripted(kNames);
}

}  // namespace sidestep::sim
