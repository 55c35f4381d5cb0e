#include "script/shared_state.hpp"

namespace sidestep::script {
namespace {

// The teams' properties by their names, and the room's by a number. They are under one key so that
// one look weighs them all, which every write of data needs.
constexpr std::string_view kPropertiesKey = "properties";
constexpr std::int64_t kRoomKey = 0;
constexpr std::string_view kPrivateKey = "private";
constexpr std::string_view kTeamKey = "team";

const sim::Table& table_under(const sim::Table& holder, sim::KeyView key) {
  static const sim::Table kEmpty;
  const sim::Table* table = holder.get(key).table();
  return table != nullptr ? *table : kEmpty;
}

/// An empty table is not kept, so that the world is as if it had never been used.
void put_under(sim::Table& holder, sim::KeyView key, sim::Table table) {
  holder.set(key, table.is_blank() ? sim::Value{} : sim::Value{std::move(table)});
}

void put_properties(sim::World& world, sim::KeyView owner, sim::Table properties) {
  world.host_data().edit(kPropertiesKey, [&](sim::Value& all) {
    if (all.table() == nullptr) all = sim::Table{};
    put_under(*all.table(), owner, std::move(properties));
    if (all.table()->empty()) all = {};
  });
}

}  // namespace

const sim::Table& room_properties(const sim::World& world) {
  return table_under(table_under(world.host_data(), kPropertiesKey), kRoomKey);
}

const sim::Table& team_properties(const sim::World& world, std::string_view team) {
  return table_under(table_under(world.host_data(), kPropertiesKey), team);
}

const sim::Table& private_state(const sim::World& world, sim::EntityId player) {
  return table_under(world.host_data(player), kPrivateKey);
}

std::string_view team_of(const sim::World& world, sim::EntityId entity) {
  const std::string* name = world.host_data(entity).get(kTeamKey).string();
  return name != nullptr ? *name : std::string_view{};
}

void set_room_properties(sim::World& world, sim::Table properties) {
  put_properties(world, kRoomKey, std::move(properties));
}

void set_team_properties(sim::World& world, std::string_view team, sim::Table properties) {
  put_properties(world, team, std::move(properties));
}

void set_private_state(sim::World& world, sim::EntityId player, sim::Table state) {
  put_under(*world.edit_host_data(player), kPrivateKey, std::move(state));
}

void set_team(sim::World& world, sim::EntityId entity, std::string_view team) {
  world.edit_host_data(entity)->set(kTeamKey, team.empty() ? sim::Value{} : std::string{team});
}

std::size_t weight_of_room_and_teams(const sim::World& world) {
  const sim::Table* all = world.host_data().get(kPropertiesKey).table();
  return all != nullptr ? all->weight() : 0;
}

std::int64_t weight_of_membership(std::string_view team) {
  if (team.empty()) return 0;
  return static_cast<std::int64_t>(sim::Table{}.weight() +
                                   sim::Table::weight_of(kTeamKey, std::string{team}));
}

}  // namespace sidestep::script
