#pragma once

#include "script/api/arguments.hpp"
#include "sim/characters/scripted.hpp"

namespace sidestep::script::lua {

/// Runs a predicted script's `states`. Their functions are asked as questions are, so they are
/// pure. One that fails does not begin, or is over.
class LuaStates final : public sim::ScriptedStates {
 public:
  struct Functions {
    const Handler* begins = nullptr;
    const Handler* handle = nullptr;
  };

  explicit LuaStates(Context& context) : context_{&context} {}

  /// Why no state of that name can be added on that track, if none can.
  [[nodiscard]] std::optional<std::string> find_fault(const sim::StateDefinition& state) const;
  /// In the order of their names.
  void add(sim::StateDefinition state, Functions functions);

  [[nodiscard]] bool begins(std::size_t place, sim::EntityId self) const override;
  [[nodiscard]] std::optional<sim::ScriptedUpdate> handle(std::size_t place, sim::EntityId self,
                                                          std::string_view table) const override;

 private:
  bool ask(const Handler* handler, sim::EntityId self, StackWork arguments, StackWork read) const;

  Context* context_;
  std::vector<Functions> functions_;  ///< One for each of `all`.
};

}  // namespace sidestep::script::lua
