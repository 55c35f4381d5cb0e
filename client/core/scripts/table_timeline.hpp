#pragma once

#include <deque>

#include "client/core/session_core.hpp"
#include "script/shared_state.hpp"

namespace sidestep::client {

/// Changes of state may arrive ahead of the snapshots of their ticks. This keeps them until then,
/// and puts each in a predicted world at its own tick.
class TableTimeline {
 public:
  void add(std::uint32_t tick, const SharedState& state, const sim::Table& script) {
    constexpr std::size_t kMostMoments = 256;
    if (moments_.size() > kMostMoments) moments_.pop_front();
    // A long change is overtaken by later ones, which `state` already has.
    tick = std::max(tick, moments_.back().tick);
    if (moments_.back().tick == tick) moments_.pop_back();
    moments_.push_back({tick, state, script});
  }

  /// Ticks must not go backward.
  void go_to_snapshot(std::uint32_t tick) {
    while (moments_.size() > 1 && moments_[1].tick <= tick) moments_.pop_front();
  }

  /// As of the snapshot.
  [[nodiscard]] const sim::Table& script() const { return moments_.front().script; }

  /// For a world that has just gone back to the snapshot.
  void restore(sim::World& world, sim::EntityId player) const {
    apply({}, moments_.front().state, world, player);
  }

  /// For after each tick that is played. A table that the server has left alone keeps whatever the
  /// prediction has written in it.
  void advance(sim::World& world, sim::EntityId player) const {
    for (std::size_t at = 1; at < moments_.size(); ++at) {
      if (moments_[at].tick != world.ticks()) continue;
      apply(moments_[at - 1].state, moments_[at].state, world, player);
    }
  }

 private:
  struct Moment {
    std::uint32_t tick = 0;
    SharedState state;
    sim::Table script;
  };

  static void apply(const SharedState& before, const SharedState& after, sim::World& world,
                    sim::EntityId player) {
    if (!world.entities().alive(player)) return;
    if (after.room != before.room) script::set_room_properties(world, after.room);
    if (after.private_state != before.private_state) {
      script::set_private_state(world, player, after.private_state);
    }
    const bool changes_team = after.team_name != before.team_name;
    if (changes_team) script::set_team(world, player, after.team_name);
    if (!after.team_name.empty() && (changes_team || after.team != before.team)) {
      script::set_team_properties(world, after.team_name, after.team);
    }
  }

  std::deque<Moment> moments_{Moment{}};  ///< By tick. The first is as of the snapshot.
};

}  // namespace sidestep::client
