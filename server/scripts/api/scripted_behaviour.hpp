#pragma once

#include "server/scripts/api/context.hpp"

namespace sidestep::server::lua {

/// The first five are in the order of `sim::Notice`.
enum class KindHook : std::uint8_t {
  kExited,
  kUncrossed,
  kEntered,
  kCrossed,
  kBumped,
  kMayEnter,
  kMayExit,
  kMayCross,
  kMayUncross,
  kPickedUp,
  kSwitched,
};

/// Passes one kind's questions and notices to the script. A hook that it lacks runs no Lua.
class ScriptedBehaviour final : public sim::Behaviour {
 public:
  /// A handler's `self` is the thing that was met, or with `for_mover` the mover.
  ScriptedBehaviour(Context& context, bool for_mover) : context_{&context}, for_mover_{for_mover} {}

  void set(KindHook hook, Handler handler) {
    handlers_[static_cast<std::size_t>(hook)] = std::move(handler);
  }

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

  [[nodiscard]] bool hears(sim::Notice notice) const override {
    return static_cast<bool>(handler_for(static_cast<KindHook>(notice)));
  }

 private:
  [[nodiscard]] const Handler& handler_for(KindHook hook) const {
    return handlers_[static_cast<std::size_t>(hook)];
  }
  [[nodiscard]] bool ask(KindHook hook, const sim::Question& question) const;
  void tell(KindHook hook, const sim::Contact& contact);

  Context* context_;
  bool for_mover_;
  std::array<Handler, static_cast<std::size_t>(KindHook::kSwitched) + 1> handlers_;
};

}  // namespace sidestep::server::lua
