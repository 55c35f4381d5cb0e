#pragma once

#include <string>
#include <vector>

#include "sim/characters/situation.hpp"
#include "sim/core/entity.hpp"

// The states that a script adds to those of states.hpp; see docs/predicted-scripts.md.
namespace sidestep::sim {

/// Of a state's name, so that it outlasts a reload.
enum class StateId : std::uint32_t {};

[[nodiscard]] StateId state_id_of(std::string_view name);

/// Of a state's own table, as `pack_table` writes it.
inline constexpr std::size_t kMaxStateBytes = 64;
/// A snapshot has five bits for a state.
inline constexpr std::size_t kMaxStatesOnATrack = 32;

namespace states {

/// Stands in each track's list for whichever of the script's states is under way. To the built-in
/// states it is over, so they take the tick unless the script's state does.
struct Scripted {
  static constexpr std::string_view kName = "scripted";

  static bool begins(const Situation&) { return false; }
  static std::nullopt_t handle(Scripted, const Situation&) { return std::nullopt; }

  static Hit resolve(Scripted state, Hit hit, const Tuning&) {
    if (state.dodges) hit.outcome = HitOutcome::kDodged;
    return hit;
  }

  StateId id{};
  ActionGroup group = ActionGroup::kDodge;
  AbilityStage stage = AbilityStage::kNone;
  bool dodges = false;

  static void fields(auto& state, auto&& visit) {
    visit("id", state.id);
    visit("group", state.group);
    visit("stage", state.stage);
    visit("dodges", state.dodges);
  }
  friend constexpr bool operator==(const Scripted&, const Scripted&) = default;
};

}  // namespace states

/// What a character has of a scripted state that is under way, or is cooling down.
struct StateMemory {
  StateId id{};
  Ticks cooldown = 0;
  std::string table;  ///< As `pack_table` writes it.
  friend bool operator==(const StateMemory&, const StateMemory&) = default;
};

void visit_fields(MaybeConst<StateMemory> auto& memory, auto&& visit) {
  visit("id", memory.id);
  visit("cooldown", memory.cooldown);
  visit("table", memory.table);
}

struct StateDefinition {
  std::string name;
  StateId id{};
  StateTrack track = StateTrack::kAction;
  ActionGroup group = ActionGroup::kDodge;
  Ticks cooldown = 0;
  std::vector<EntityKindId> kinds;  ///< Those in which it may begin by itself.
};

/// One tick of a scripted state. Speeds are in pixels a tick.
struct ScriptedUpdate {
  std::string table;
  std::optional<Offset> along;  ///< In place of the stick.
  std::optional<Fixed> up;      ///< In place of gravity.
  Fixed pace = kWholeShare;
  std::optional<Facing> facing;
  // For an action:
  AbilityStage stage = AbilityStage::kNone;
  bool dodges = false;
  std::optional<Tuning::Blow> blow;
  int reach = 0;
};

/// `Behaviours::scripted_states`. Both calls only read the world, and neither may throw.
class ScriptedStates {
 public:
  virtual ~ScriptedStates() = default;

  /// `place` is in `all`.
  [[nodiscard]] virtual bool begins(std::size_t place, EntityId self) const = 0;
  /// Nothing if the state is over. `table` is empty in its first tick.
  [[nodiscard]] virtual std::optional<ScriptedUpdate> handle(std::size_t place, EntityId self,
                                                             std::string_view table) const = 0;

  /// Null if there is none, as after a reload there may not be.
  [[nodiscard]] const StateDefinition* find(StateId id) const;

  std::vector<StateDefinition> all;  ///< By name, which is the order in which they are tried.
};

}  // namespace sidestep::sim
