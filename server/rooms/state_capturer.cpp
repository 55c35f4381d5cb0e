#include "server/rooms/state_capturer.hpp"

#include "script/shared_state.hpp"
#include "script/visibility.hpp"

namespace sidestep::server {

const CapturedState& StateCapturer::capture(const sim::World& world, std::uint32_t tick,
                                            const Members& members) {
  room_.update(script::room_properties(world));
  state_.tick = tick;
  state_.room = room_.version();
  if (state_.room) state_.is_used = true;

  if (!world.may_have_entity_host_data() && script::spectators_of(world).empty()) return state_;

  for (auto& [name, team] : teams_) team.has_members = false;
  for (const auto& member : members) {
    OwnTables& own = member->tables;
    const std::uint64_t stamp = member->entity ? world.properties_stamp(member->entity) : 0;
    // One who is being moved is sent what `on_leave` said after their entity has gone.
    const bool has_left = member->entity && !world.entities().alive(member->entity);
    if (!has_left && std::exchange(own.stamp, stamp) != stamp) {
      member->team = script::team_of(world, member->entity);
      own.private_state.update(script::private_state(world, member->entity));
    }
    if (member->spectator != script::SpectatorId{})
      member->team = script::rights_of(world, member->spectator).team;
    own.team = member->team.empty() ? nullptr : capture_team(world, member->team);
    if (own.team || own.private_state.version()) state_.is_used = true;
  }
  std::erase_if(teams_, [](const auto& entry) { return !entry.second.has_members; });
  return state_;
}

const SharedVersion& StateCapturer::capture_team(const sim::World& world, const std::string& name) {
  Team& team = teams_[name];
  if (!std::exchange(team.has_members, true)) {
    team.table.update(script::team_properties(world, name), name);
  }
  return team.table.version();
}

}  // namespace sidestep::server
