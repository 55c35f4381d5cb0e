#include "server/scripts/api/scripted_behaviour.hpp"

#include "server/scripts/api/arguments.hpp"
#include "server/scripts/api/classes.hpp"

namespace sidestep::server::lua {

static_assert(static_cast<int>(KindHook::kExited) == static_cast<int>(sim::Notice::kExited) &&
              static_cast<int>(KindHook::kBumped) == static_cast<int>(sim::Notice::kBumped));

bool ScriptedBehaviour::ask(KindHook hook, const sim::Question& question) const {
  if (!handler_for(hook)) return question.usual_answer;
  ++context_->questions;
  const bool answer = context_->call(handler_for(hook), [&](lua_State* lua) {
    push_thing(lua, question.thing);
    push_entity(lua, question.mover);
    push_heading(lua, question.heading);
    push_truth(lua, question.usual_answer);
  });
  --context_->questions;
  return answer;
}

void ScriptedBehaviour::tell(KindHook hook, const sim::Contact& contact) {
  context_->call(handler_for(hook), [&](lua_State* lua) {
    if (for_mover_) push_entity(lua, contact.mover);
    push_thing(lua, contact.thing);
    if (!for_mover_) push_entity(lua, contact.mover);
    if (contact.heading) push_heading(lua, contact.heading);
  });
}

void ScriptedBehaviour::switched(sim::World& /*world*/, sim::EntityId self, bool on) {
  context_->call(handler_for(KindHook::kSwitched), [&](lua_State* lua) {
    push_entity(lua, self);
    push_truth(lua, on);
  });
}

}  // namespace sidestep::server::lua
