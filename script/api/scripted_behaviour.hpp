#pragma once

#include "script/api/context.hpp"
#include "script/api/hooks.hpp"

namespace sidestep::script::lua {

/// By `KindHook`.
class KindHandlers {
 public:
  static constexpr std::size_t kCount = std::size(kKindHookNames);

  Handler& operator[](KindHook hook) { return handlers_[static_cast<std::size_t>(hook)]; }
  const Handler& operator[](KindHook hook) const {
    return handlers_[static_cast<std::size_t>(hook)];
  }

  /// Takes each handler that `other` has.
  void overlay(const KindHandlers& other);
  /// Whether it has any from `first` to `last`.
  [[nodiscard]] bool has_any(KindHook first, KindHook last) const;

 private:
  std::array<Handler, kCount> handlers_;
};

/// Passes one kind's questions and notices to the script. A hook that it lacks runs no Lua.
class ScriptedBehaviour final : public sim::Behaviour {
 public:
  /// A handler's `self` is the thing that was met, or with `for_mover` the mover.
  ScriptedBehaviour(Context& context, const KindHandlers& handlers, bool for_mover = false)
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
  void switched(sim::World&, sim::EntityId self, bool on) override;
  void arrived(sim::World&, sim::EntityId self) override;
  void used(sim::World&, const sim::Contact& met) override { tell(KindHook::kUsed, met); }
  void shot(sim::World&, const sim::Contact& met) override { tell(KindHook::kShot, met); }
  void exit_reached(sim::World&, const sim::Contact& met, bool secret) override;
  bool squished(sim::World&, const sim::Contact& met) override;

  [[nodiscard]] bool hears(sim::Notice notice) const override {
    return static_cast<bool>(handlers_[static_cast<KindHook>(notice)]);
  }

 private:
  [[nodiscard]] bool ask(KindHook hook, const sim::Question& question) const;
  void tell(KindHook hook, const sim::Contact& contact);
  void push_contact(lua_State* lua, const sim::Contact& contact) const;

  Context* context_;
  bool for_mover_;
  KindHandlers handlers_;
};

}  // namespace sidestep::script::lua
