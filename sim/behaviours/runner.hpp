#pragma once

#include <string_view>
#include <type_traits>
#include <vector>

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// When a runner is called, and which of its functions. `self` is a living entity that has the
/// behaviour, and `part` is its kind's struct from `ReadyMade`.
namespace when {

/// `spawned(self, part)`, before any notice of its arrival.
inline constexpr unsigned kSpawned = 1 << 0;
/// `released(id)` as any entity's slot is freed, and `save(state)` and `restore(state)`.
inline constexpr unsigned kSaved = 1 << 1;

// Contacts follow the game's own hooks, which may have parted the two or despawned the other.

/// `crossed(self, part, other_id)`, whichever of them moved.
inline constexpr unsigned kCrossed = 1 << 2;
/// The same, but it may be left out unless the other is a player or of a kind in `part.by`.
inline constexpr unsigned kCrossedByNamed = 1 << 3;
/// `bumped(self, part, contact)`, in the middle of the other's move.
inline constexpr unsigned kBumped = 1 << 4;

// The phases of a tick, in order. Each takes the oldest entity first.

/// No call: the geometry moves it among the solids.
inline constexpr unsigned kSolidsMove = 1 << 5;
/// `react(self, part)`, every `kTicksPerThought`. The first to give a course has its way.
inline constexpr unsigned kReacting = 1 << 6;
/// `idle(self, part)`: the same, if none reacted and it is on no walk.
inline constexpr unsigned kIdle = 1 << 7;
/// `sense(self, part, queue, channels)`, once all else has moved. It may turn channels on. Work
/// that grows with a crowd must go through the queue.
inline constexpr unsigned kSensing = 1 << 8;
/// `respond(self, part, queue, channels)`: the same, once all have sensed and `channels` is sorted.
inline constexpr unsigned kResponding = 1 << 9;

}  // namespace when

/// Those that are on in this tick.
using Channels = std::vector<std::string_view>;

/// Null if the entity is gone, or has no ready-made behaviour.
inline const ReadyMade* ready_made_of(const Kernel& kernel, EntityId id) {
  const Entity* entity = kernel.living(id);
  return entity ? kernel.rules_of(*entity).ready_made : nullptr;
}

/// Runs one member of `ReadyMade` for a whole world. What it must remember of an entity from tick
/// to tick goes in that entity's tables, or in a member of `WorldState`.
template <auto Member>
class Runner {
 public:
  static constexpr auto kMember = Member;

  explicit Runner(Kernel& kernel) : kernel_{kernel} {}

  /// Null if the entity is gone, or lacks the behaviour.
  [[nodiscard]] const auto* part_of(EntityId id) const {
    const ReadyMade* all = ready_made_of(kernel_, id);
    return all && all->*Member ? &*(all->*Member) : nullptr;
  }

 protected:
  Kernel& kernel_;
};

/// A line of the list: a runner, and a set of the flags in `when`.
template <class Base, unsigned When>
struct Listed : Base {
  using Base::Base;

  static constexpr bool runs(unsigned flags) { return (When & flags) != 0; }

  static_assert(runs(when::kSpawned) == requires { &Base::spawned; });
  static_assert(runs(when::kSaved) == requires { &Base::save; });
  static_assert(runs(when::kCrossed | when::kCrossedByNamed) == requires { &Base::crossed; });
  static_assert(runs(when::kBumped) == requires { &Base::bumped; });
  static_assert(runs(when::kReacting) == requires { &Base::react; });
  static_assert(runs(when::kIdle) == requires { &Base::idle; });
  static_assert(runs(when::kSensing) == requires { &Base::sense; });
  static_assert(runs(when::kResponding) == requires { &Base::respond; });
};

template <class... Runners>
struct RunnerList : Runners... {
  explicit RunnerList(Kernel& kernel) : Runners{kernel}... {}

  /// How many lines run that member of `ReadyMade`.
  template <class Member>
  static constexpr int kLinesFor = (std::is_same_v<const Member, decltype(Runners::kMember)> + ...);

  /// Calls `visit(runner)` for each that has any of the flags, in order.
  template <unsigned Flags>
  void for_each(auto visit) {
    const auto visit_if_listed = [&]<class One>(One& runner) {
      if constexpr (One::runs(Flags)) visit(runner);
    };
    (visit_if_listed(static_cast<Runners&>(*this)), ...);
  }

  /// The same with `visit(runner, part)`, for only those behaviours that `all` has.
  template <unsigned Flags>
  void for_each_part(const ReadyMade& all, auto visit) {
    for_each<Flags>([&]<class One>(One& runner) {
      if (const auto& part = all.*One::kMember) visit(runner, *part);
    });
  }

  /// Whether there is any such.
  static bool any_runs(const ReadyMade& all, unsigned flags) {
    return ((Runners::runs(flags) && (all.*Runners::kMember).has_value()) || ...);
  }
};

}  // namespace sidestep::sim
