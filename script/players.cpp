#include "script/players.hpp"

#include <algorithm>

namespace sidestep::script {
namespace {

constexpr std::string_view kPlayersKey = "players";
constexpr std::string_view kSpectatorsKey = "spectators";
constexpr std::string_view kSpectatorsSeenKey = "spectators_seen";
constexpr std::string_view kDroppedKey = "dropped";
constexpr std::string_view kHoldsSaveKey = "holds_save";
// Stands for the id of the player who is being spawned.
constexpr std::int64_t kNewcomerKey = INT64_MAX;

/// Where one person's entry is.
struct RosterPlace {
  std::string_view roster;
  std::int64_t key;
};

RosterPlace roster_place_of(Person person) {
  if (const auto* player = std::get_if<sim::EntityId>(&person)) {
    return {kPlayersKey, key_of(*player)};
  }
  return {kSpectatorsKey, static_cast<std::int64_t>(std::get<SpectatorId>(person))};
}

const sim::Table& roster_in(const sim::World& world, std::string_view roster) {
  static const sim::Table kEmpty;
  const sim::Table* entries = world.host_data().get(roster).table();
  return entries != nullptr ? *entries : kEmpty;
}

const sim::Table* find_roster_entry(const sim::World& world, RosterPlace place) {
  return roster_in(world, place.roster).get(place.key).table();
}

/// Notices are given while a player spawns, before their id is known.
const sim::Table* find_entry_or_newcomer(const sim::World& world, Person person) {
  const sim::Table* entry = find_roster_entry(world, roster_place_of(person));
  if (entry != nullptr || std::holds_alternative<SpectatorId>(person)) return entry;
  return find_roster_entry(world, {kPlayersKey, kNewcomerKey});
}

void set_roster_entry(sim::World& world, RosterPlace place, sim::Value entry) {
  world.host_data().edit(place.roster, [&](sim::Value& entries) {
    if (entries.table() == nullptr) entries = sim::Table{};
    entries.table()->set(place.key, std::move(entry));
  });
}

void set_roster_field(sim::World& world, RosterPlace place, std::string_view name,
                      sim::Value value) {
  sim::Table entry = *find_roster_entry(world, place);
  entry.set(name, std::move(value));
  set_roster_entry(world, place, std::move(entry));
}

sim::Table roster_entry_for(const Identity& who) {
  sim::Table entry;
  entry.set("name", who.name);
  entry.set("user_id", who.user_id);
  if (who.holds_save) entry.set(kHoldsSaveKey, true);
  return entry;
}

}  // namespace

sim::EntityId spawn_player(sim::World& world, const sim::Placement& place, const Identity& who) {
  const sim::Table entry = roster_entry_for(who);
  set_roster_entry(world, {kPlayersKey, kNewcomerKey}, entry);
  const sim::EntityId player = world.spawn(place);
  set_roster_entry(world, {kPlayersKey, kNewcomerKey}, {});
  if (player) set_roster_entry(world, roster_place_of(player), entry);
  return player;
}

void name_player(sim::World& world, sim::EntityId player, const std::string& name) {
  set_roster_entry(world, roster_place_of(player), roster_entry_for({.name = name}));
}

void despawn_player(sim::World& world, sim::EntityId player) {
  world.despawn(player);
  set_roster_entry(world, roster_place_of(player), {});
}

SpectatorId add_spectator(sim::World& world, const Identity& who) {
  const std::int64_t* seen = world.host_data().get(kSpectatorsSeenKey).integer();
  const std::int64_t id = (seen != nullptr ? *seen : 0) + 1;
  world.host_data().set(kSpectatorsSeenKey, id);
  set_roster_entry(world, {kSpectatorsKey, id}, roster_entry_for(who));
  return SpectatorId{id};
}

void remove_spectator(sim::World& world, SpectatorId spectator) {
  set_roster_entry(world, roster_place_of(spectator), {});
}

const sim::Table* find_spectator(const sim::World& world, SpectatorId spectator) {
  return find_roster_entry(world, roster_place_of(spectator));
}

void set_spectator_field(sim::World& world, SpectatorId spectator, std::string_view name,
                         sim::Value value) {
  set_roster_field(world, roster_place_of(spectator), name, std::move(value));
}

std::vector<SpectatorId> spectators_of(const sim::World& world) {
  std::vector<SpectatorId> spectators;
  for (const sim::Table::Entry& entry : roster_in(world, kSpectatorsKey)) {
    spectators.push_back(SpectatorId{std::get<std::int64_t>(entry.key)});
  }
  return spectators;
}

bool is_connected(const sim::World& world, Person person) {
  const sim::Table* entry = find_entry_or_newcomer(world, person);
  return entry != nullptr && entry->get(kDroppedKey).is_nil();
}

bool set_connected(sim::World& world, Person person, bool connected) {
  const RosterPlace place = roster_place_of(person);
  if (find_roster_entry(world, place) == nullptr || is_connected(world, person) == connected) {
    return false;
  }
  set_roster_field(world, place, kDroppedKey, connected ? sim::Value{} : true);
  return true;
}

Identity identity_of(const sim::World& world, Person person) {
  const sim::Table* entry = find_entry_or_newcomer(world, person);
  const auto text = [&](std::string_view key) {
    const std::string* found = entry != nullptr ? entry->get(key).string() : nullptr;
    return found != nullptr ? *found : "";
  };
  return {text("name"), text("user_id"), entry != nullptr && !entry->get(kHoldsSaveKey).is_nil()};
}

const std::string* save_holder(const sim::World& world, sim::EntityId player) {
  const sim::Table* entry = find_entry_or_newcomer(world, player);
  if (entry == nullptr || entry->get(kHoldsSaveKey).is_nil()) return nullptr;
  return entry->get("user_id").string();
}

std::size_t player_count(const sim::World& world) { return roster_in(world, kPlayersKey).size(); }

std::vector<sim::EntityId> players_of(const sim::World& world) {
  std::vector<sim::EntityId> players;
  for (const sim::Table::Entry& entry : roster_in(world, kPlayersKey)) {
    const sim::EntityId id = id_of_key(std::get<std::int64_t>(entry.key));
    if (world.entities().alive(id)) players.push_back(id);
  }
  std::ranges::sort(players, {}, [&](sim::EntityId id) { return world.find(id)->born; });
  return players;
}

}  // namespace sidestep::script
