#pragma once

#include "script/api/arguments.hpp"
#include "script/api/predicted.hpp"

namespace sidestep::script::lua {

static_assert(Hook{"on_exited"}.place == static_cast<std::size_t>(sim::Notice::kExited) &&
              Hook{"on_bumped"}.place == static_cast<std::size_t>(sim::Notice::kBumped));

/// Passes one kind's questions and notices to the script. A hook that it lacks runs no Lua. A
/// handler's `self` is the thing that was met, or with `for_mover` the mover.
class ScriptedBehaviour final : public sim::Behaviour {
 public:
  ScriptedBehaviour(Context& context, const Handlers& handlers, bool for_mover = false)
      : context_{&context}, for_mover_{for_mover}, handlers_{handlers} {}

  [[nodiscard]] bool may_enter(const sim::World&, const sim::Question& question) const override {
    return ask("may_enter", question);
  }
  [[nodiscard]] bool may_exit(const sim::World&, const sim::Question& question) const override {
    return ask("may_exit", question);
  }
  [[nodiscard]] bool may_cross(const sim::World&, const sim::Question& question) const override {
    return ask("may_cross", question);
  }
  [[nodiscard]] bool may_uncross(const sim::World&, const sim::Question& question) const override {
    return ask("may_uncross", question);
  }

  void entered(sim::World&, const sim::Contact& met) override { tell("on_entered", met); }
  void exited(sim::World&, const sim::Contact& met) override { tell("on_exited", met); }
  void crossed(sim::World&, const sim::Contact& met) override { tell("on_crossed", met); }
  void uncrossed(sim::World&, const sim::Contact& met) override { tell("on_uncrossed", met); }
  void bumped(sim::World&, const sim::Contact& met) override { tell("on_bumped", met); }
  void picked_up(sim::World&, const sim::Contact& met) override { tell("on_picked_up", met); }
  void used(sim::World&, const sim::Contact& met) override { tell("on_used", met); }
  void shot(sim::World&, const sim::Contact& met) override { tell("on_shot", met); }

  void switched(sim::World&, sim::EntityId self, bool on) override {
    const Subject subject{*context_, self};
    context_->call(handlers_["on_switched"], arguments_of(self, on));
  }
  void arrived(sim::World&, sim::EntityId self) override {
    const Subject subject{*context_, self};
    context_->call(handlers_["on_arrived"], arguments_of(self));
  }
  void exit_reached(sim::World&, const sim::Contact& met, bool secret) override {
    context_->call(handlers_["on_level_exit"], arguments_of(met.thing, met.mover, secret));
  }

  bool squished(sim::World&, const sim::Contact& met) override {
    const Subject subject{*context_, met.mover, met.thing};
    return context_->lets_pass(handlers_["on_squished"],
                               [&](lua_State* lua) { push_contact(lua, met); });
  }

  [[nodiscard]] bool hears(sim::Notice notice) const override {
    return handlers_.all[static_cast<std::size_t>(notice)] != nullptr;
  }

 private:
  [[nodiscard]] bool ask(Hook hook, const sim::Question& question) const {
    if (handlers_[hook] == nullptr) return question.usual_answer;
    const Subject subject{*context_, question.mover, question.thing};
    bool allowed = false;
    ++context_->questions;
    const bool answered = context_->call(
        handlers_[hook],
        arguments_of(question.thing, question.mover, question.heading, question.usual_answer),
        [&](lua_State* lua) { allowed = lua_toboolean(lua, -1) != 0; });
    --context_->questions;
    return answered && allowed;
  }

  void push_contact(lua_State* lua, const sim::Contact& contact) const {
    for_mover_ ? push_all(lua, contact.mover, contact.thing)
               : push_all(lua, contact.thing, contact.mover);
    if (contact.heading) push(lua, contact.heading);
  }

  void tell(Hook hook, const sim::Contact& contact) {
    if (handlers_[hook] == nullptr) return;
    const Subject subject{*context_, contact.mover, contact.thing};
    context_->call(handlers_[hook], [&](lua_State* lua) { push_contact(lua, contact); });
  }

  Context* context_;
  bool for_mover_;
  Handlers handlers_;
};

}  // namespace sidestep::script::lua
