#include "script/api/scripted_behaviour.hpp"

#include <algorithm>

#include "script/api/arguments.hpp"
#include "script/api/classes.hpp"

namespace sidestep::script::lua {

static_assert(static_cast<int>(KindHook::kExited) == static_cast<int>(sim::Notice::kExited) &&
              static_cast<int>(KindHook::kBumped) == static_cast<int>(sim::Notice::kBumped));

void KindHandlers::overlay(const KindHandlers& other) {
  for (std::size_t hook = 0; hook < kCount; ++hook) {
    if (other.handlers_[hook]) handlers_[hook] = other.handlers_[hook];
  }
}

bool KindHandlers::has_any(KindHook first, KindHook last) const {
  return std::any_of(&(*this)[first], &(*this)[last] + 1,
                     [](const Handler& handler) { return static_cast<bool>(handler); });
}

bool ScriptedBehaviour::ask(KindHook hook, const sim::Question& question) const {
  if (!handlers_[hook]) return question.usual_answer;
  const auto push = [&](lua_State* lua) {
    push_thing(lua, question.thing);
    push_entity(lua, question.mover);
    push_heading(lua, question.heading);
    push_truth(lua, question.usual_answer);
  };
  bool allowed = false;
  ++context_->questions;
  const bool answered = context_->call(
      handlers_[hook], push, [&](lua_State* lua) { allowed = lua_toboolean(lua, -1) != 0; });
  --context_->questions;
  return answered && allowed;
}

void ScriptedBehaviour::push_contact(lua_State* lua, const sim::Contact& contact) const {
  if (for_mover_) push_entity(lua, contact.mover);
  push_thing(lua, contact.thing);
  if (!for_mover_) push_entity(lua, contact.mover);
  if (contact.heading) push_heading(lua, contact.heading);
}

void ScriptedBehaviour::tell(KindHook hook, const sim::Contact& contact) {
  context_->call(handlers_[hook], [&](lua_State* lua) { push_contact(lua, contact); });
}

void ScriptedBehaviour::switched(sim::World& /*world*/, sim::EntityId self, bool on) {
  context_->call(handlers_[KindHook::kSwitched], [&](lua_State* lua) {
    push_entity(lua, self);
    push_truth(lua, on);
  });
}

void ScriptedBehaviour::arrived(sim::World& /*world*/, sim::EntityId self) {
  context_->call(handlers_[KindHook::kArrived], [&](lua_State* lua) { push_entity(lua, self); });
}

void ScriptedBehaviour::exit_reached(sim::World& /*world*/, const sim::Contact& met, bool secret) {
  context_->call(handlers_[KindHook::kLevelExit], [&](lua_State* lua) {
    push_thing(lua, met.thing);
    push_entity(lua, met.mover);
    push_truth(lua, secret);
  });
}

bool ScriptedBehaviour::squished(sim::World& /*world*/, const sim::Contact& met) {
  return context_->lets_pass(handlers_[KindHook::kSquished],
                             [&](lua_State* lua) { push_contact(lua, met); });
}

}  // namespace sidestep::script::lua
