#include "script/visibility.hpp"

#include <algorithm>

namespace sidestep::script {

Audience audience_of(const sim::World& world, sim::EntityId entity, const AudienceField& field) {
  const sim::Value& stored = world.host_data(entity).get(field.key);
  if (stored.is_nil()) return {field.usual};
  if (const std::string* name = stored.string()) {
    const auto place = std::ranges::find(Audience::kNames, *name) - Audience::kNames;
    return {static_cast<Audience::Kind>(place)};
  }
  Audience audience{Audience::Kind::kListed};
  if (stored.table() == nullptr) return audience;
  for (const auto& [place, key] : *stored.table()) {
    const sim::EntityId player =
        key.integer() != nullptr ? id_of_key(*key.integer()) : sim::EntityId{};
    if (world.entities().alive(player)) audience.players.push_back(player);
  }
  return audience;
}

sim::Value stored_audience(const Audience& audience, const AudienceField& field) {
  if (audience.kind == field.usual) return {};
  if (audience.kind < Audience::Kind::kListed) {
    return std::string{Audience::kNames[static_cast<std::size_t>(audience.kind)]};
  }
  sim::Table list;
  for (std::int64_t place = 0; const sim::EntityId player : audience.players) {
    list.set(++place, key_of(player));
  }
  return list;
}

SpectatorRights rights_of(const sim::World& world, SpectatorId spectator) {
  SpectatorRights rights;
  const sim::Table* entry = find_spectator(world, spectator);
  if (entry == nullptr) return rights;
  if (const std::string* team = entry->get("team").string()) rights.team = *team;
  rights.sees_all = !entry->get("sees_all").is_nil();
  const std::int64_t* following = entry->get("following").integer();
  if (following != nullptr && world.entities().alive(id_of_key(*following))) {
    rights.following = id_of_key(*following);
  }
  return rights;
}

void set_rights(sim::World& world, SpectatorId spectator, const SpectatorRights& rights) {
  const auto set_if = [&](bool given, std::string_view name, sim::Value value) {
    set_spectator_field(world, spectator, name, given ? std::move(value) : sim::Value{});
  };
  set_if(!rights.team.empty(), "team", rights.team);
  set_if(rights.sees_all, "sees_all", true);
  set_if(static_cast<bool>(rights.following), "following", key_of(rights.following));
}

}  // namespace sidestep::script
