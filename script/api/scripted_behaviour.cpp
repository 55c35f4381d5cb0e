#include "script/api/scripted_behaviour.hpp"

#include "script/api/arguments.hpp"
#include "script/api/classes.hpp"

namespace sidestep::script::lua {
namespace {

static_assert(static_cast<int>(KindHook::kExited) == static_cast<int>(sim::Notice::kExited) &&
              static_cast<int>(KindHook::kBumped) == static_cast<int>(sim::Notice::kBumped));

class ScriptedBehaviour final : public sim::Behaviour {
 public:
  ScriptedBehaviour(Context& context, const KindHandlers& handlers, bool for_mover)
      : context_{&context}, for_mover_{for_mover}, handlers_{handlers} {}

  [[nodiscard]] bool may_enter(const sim::World&, const sim::Question& question) const override {
    return ask(KindHook::kMayEnter, question);
  }
  [[nodiscard]] bool may_exit(const sim::World&, const sim::Question& question) const override {
    return ask(KindHook::kMayExit, question);
  }
  [[nodiscard]] bool may_cross(const sim::World&, const sim::Question& question) const override {
    return ask(KindHook::kMayCross, question);
  }
  [[nodiscard]] bool may_uncross(const sim::World&, const sim::Question& question) const override {
    return ask(KindHook::kMayUncross, question);
  }

  void entered(sim::World&, const sim::Contact& met) override { tell(KindHook::kEntered, met); }
  void exited(sim::World&, const sim::Contact& met) override { tell(KindHook::kExited, met); }
  void crossed(sim::World&, const sim::Contact& met) override { tell(KindHook::kCrossed, met); }
  void uncrossed(sim::World&, const sim::Contact& met) override { tell(KindHook::kUncrossed, met); }
  void bumped(sim::World&, const sim::Contact& met) override { tell(KindHook::kBumped, met); }
  void picked_up(sim::World&, const sim::Contact& met) override { tell(KindHook::kPickedUp, met); }
  void used(sim::World&, const sim::Contact& met) override { tell(KindHook::kUsed, met); }
  void shot(sim::World&, const sim::Contact& met) override { tell(KindHook::kShot, met); }

  void switched(sim::World&, sim::EntityId self, bool on) override {
    context_->call(handlers_[KindHook::kSwitched], [&](lua_State* lua) {
      push_entity(lua, self);
      push_truth(lua, on);
    });
  }

  void arrived(sim::World&, sim::EntityId self) override {
    context_->call(handlers_[KindHook::kArrived], [&](lua_State* lua) { push_entity(lua, self); });
  }

  void exit_reached(sim::World&, const sim::Contact& met, bool secret) override {
    context_->call(handlers_[KindHook::kLevelExit], [&](lua_State* lua) {
      push_thing(lua, met.thing);
      push_entity(lua, met.mover);
      push_truth(lua, secret);
    });
  }

  bool squished(sim::World&, const sim::Contact& met) override {
    return context_->lets_pass(handlers_[KindHook::kSquished],
                               [&](lua_State* lua) { push_contact(lua, met); });
  }

  [[nodiscard]] bool hears(sim::Notice notice) const override {
    return static_cast<bool>(handlers_[static_cast<KindHook>(notice)]);
  }

 private:
  [[nodiscard]] bool ask(KindHook hook, const sim::Question& question) const {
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

  void push_contact(lua_State* lua, const sim::Contact& contact) const {
    if (for_mover_) push_entity(lua, contact.mover);
    push_thing(lua, contact.thing);
    if (!for_mover_) push_entity(lua, contact.mover);
    if (contact.heading) push_heading(lua, contact.heading);
  }

  void tell(KindHook hook, const sim::Contact& contact) {
    context_->call(handlers_[hook], [&](lua_State* lua) { push_contact(lua, contact); });
  }

  Context* context_;
  bool for_mover_;
  KindHandlers handlers_;
};

}  // namespace

std::shared_ptr<sim::Behaviour> scripted_behaviour(Context& context, const KindHandlers& handlers,
                                                   bool for_mover) {
  return std::make_shared<ScriptedBehaviour>(context, handlers, for_mover);
}

}  // namespace sidestep::script::lua
