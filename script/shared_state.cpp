#include "script/shared_state.hpp"

namespace sidestep::script {
namespace {

constexpr std::string_view kRoomPropertiesKey = "properties";
constexpr std::string_view kTeamsKey = "teams";
constexpr std::string_view kPrivateKey = "private";
constexpr std::string_view kTeamKey = "team";

const sim::Table& table_under(const sim::Table& holder, std::string_view key) {
  static const sim::Table kEmpty;
  const sim::Table* table = holder.get(key).table();
  return table != nullptr ? *table : kEmpty;
}

/// An empty table is not kept, so that the world is as if it had never been used.
void put_under(sim::Table& holder, std::string_view key, sim::Table table) {
  holder.set(key, table == sim::Table{} ? sim::Value{} : sim::Value{std::move(table)});
}

}  // namespace

const sim::Table& room_properties(const sim::World& world) {
  return table_under(world.host_data(), kRoomPropertiesKey);
}

const sim::Table& team_properties(const sim::World& world, std::string_view team) {
  return table_under(table_under(world.host_data(), kTeamsKey), team);
}

const sim::Table& private_state(const sim::World& world, sim::EntityId player) {
  return table_under(world.host_data(player), kPrivateKey);
}

std::string_view team_of(const sim::World& world, sim::EntityId entity) {
  const std::string* name = world.host_data(entity).get(kTeamKey).string();
  return name != nullptr ? *name : std::string_view{};
}

void set_room_properties(sim::World& world, sim::Table properties) {
  put_under(world.host_data(), kRoomPropertiesKey, std::move(properties));
}

void set_team_properties(sim::World& world, std::string_view team, sim::Table properties) {
  sim::Table teams = table_under(world.host_data(), kTeamsKey);
  put_under(teams, team, std::move(properties));
  put_under(world.host_data(), kTeamsKey, std::move(teams));
}

void set_private_state(sim::World& world, sim::EntityId player, sim::Table state) {
  put_under(*world.edit_host_data(player), kPrivateKey, std::move(state));
}

void set_team(sim::World& world, sim::EntityId entity, std::string_view team) {
  world.edit_host_data(entity)->set(kTeamKey, team.empty() ? sim::Value{} : std::string{team});
}

}  // namespace sidestep::script
