#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "script/api/scripted_behaviour.hpp"
#include "sim/characters/controls.hpp"

namespace sidestep::script::lua {

/// Passes hits, deaths and changes of state to the script. A kind that lacks a hook runs no Lua.
class ScriptedCharacters final : public sim::CharacterHooks {
 public:
  /// `by_name` is by the name of a kind of entity.
  ScriptedCharacters(Context& context, std::map<std::string_view, KindHandlers> by_name);
  ScriptedCharacters(const ScriptedCharacters&) = delete;
  ScriptedCharacters& operator=(const ScriptedCharacters&) = delete;

  bool hit(sim::World&, sim::Hit& hit) override;
  void struck(sim::World&, const sim::Hit& hit) override;
  bool died(sim::World&, sim::EntityId self, sim::EntityId killer) override;
  void respawned(sim::World&, sim::EntityId self) override;
  void state_changed(sim::World&, sim::EntityId self, sim::StateTrack track, std::string_view from,
                     std::string_view to) override;

 private:
  /// An empty one if the entity is gone.
  [[nodiscard]] const Handler& handler_of(sim::EntityId id, KindHook hook) const;

  Context* context_;
  std::map<std::string_view, KindHandlers> by_name_;
  std::vector<const KindHandlers*> by_kind_;  ///< Into `by_name_`, or null.
};

}  // namespace sidestep::script::lua
