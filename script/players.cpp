#include "script/players.hpp"

#include <algorithm>

namespace sidestep::script {
namespace {

constexpr std::string_view kPlayersKey = "players";
// Stands for the id of the player who is being spawned.
constexpr std::int64_t kNewcomerKey = INT64_MAX;

const sim::Table& identities_in(const sim::World& world) {
  static const sim::Table kNobody;
  const sim::Table* identities = world.host_data().get(kPlayersKey).table();
  return identities != nullptr ? *identities : kNobody;
}

void set_identity(sim::World& world, std::int64_t key, sim::Value entry) {
  world.host_data().edit(kPlayersKey, [&](sim::Value& identities) {
    if (identities.table() == nullptr) identities = sim::Table{};
    identities.table()->set(key, std::move(entry));
  });
}

}  // namespace

sim::EntityId spawn_player(sim::World& world, const sim::Placement& place, const Identity& who) {
  sim::Table entry;
  entry.set("name", who.name);
  entry.set("user_id", who.user_id);
  set_identity(world, kNewcomerKey, entry);
  const sim::EntityId player = world.spawn(place);
  set_identity(world, kNewcomerKey, {});
  if (player) set_identity(world, key_of(player), std::move(entry));
  return player;
}

void despawn_player(sim::World& world, sim::EntityId player) {
  world.despawn(player);
  set_identity(world, key_of(player), {});
}

Identity identity_of(const sim::World& world, sim::EntityId player) {
  const sim::Table* entry = identities_in(world).get(key_of(player)).table();
  if (entry == nullptr) entry = identities_in(world).get(kNewcomerKey).table();
  const auto text = [&](std::string_view key) {
    const std::string* found = entry != nullptr ? entry->get(key).string() : nullptr;
    return found != nullptr ? *found : "";
  };
  return {text("name"), text("user_id")};
}

std::size_t player_count(const sim::World& world) { return identities_in(world).size(); }

std::vector<sim::EntityId> players_of(const sim::World& world) {
  std::vector<sim::EntityId> players;
  for (const sim::Table::Entry& entry : identities_in(world)) {
    const auto key = static_cast<std::uint64_t>(std::get<std::int64_t>(entry.key));
    const sim::EntityId id{static_cast<std::uint32_t>(key >> 32), static_cast<std::uint32_t>(key)};
    if (world.entities().alive(id)) players.push_back(id);
  }
  std::ranges::sort(players, {}, [&](sim::EntityId id) { return world.find(id)->born; });
  return players;
}

}  // namespace sidestep::script
