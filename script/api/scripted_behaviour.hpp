#pragma once

#include "script/api/context.hpp"
#include "script/api/hooks.hpp"
#include "sim/characters/controls.hpp"

namespace sidestep::script::lua {

struct KindHandlers {
  Handler& operator[](KindHook hook) { return all[static_cast<std::size_t>(hook)]; }
  const Handler& operator[](KindHook hook) const { return all[static_cast<std::size_t>(hook)]; }

  std::array<Handler, std::size(kKindHookNames)> all;
};

/// Passes one kind's questions and notices to the script. A hook that it lacks runs no Lua. A
/// handler's `self` is the thing that was met, or with `for_mover` the mover.
std::shared_ptr<sim::Behaviour> scripted_behaviour(Context& context, const KindHandlers& handlers,
                                                   bool for_mover = false);

/// By the name of a kind of entity.
using HandlersByKind = std::map<std::string_view, KindHandlers>;

/// Passes hits, deaths and changes of state to the script. A kind that lacks a hook runs no Lua.
std::shared_ptr<sim::CharacterHooks> scripted_characters(Context& context, HandlersByKind by_name);

}  // namespace sidestep::script::lua
