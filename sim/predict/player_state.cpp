#include "sim/predict/player_state.hpp"

#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

constexpr std::string_view kPredictedKey = "predicted";
constexpr std::string_view kRandomKey = "random";
constexpr std::string_view kOwnerKey = "owner";

/// Two numbers of 32 bits, as one that a table can hold. Nil if both are 0.
Value joined_halves(std::uint32_t high, std::uint32_t low) {
  const auto whole = static_cast<std::int64_t>(std::uint64_t{high} << 32 | low);
  return whole == 0 ? Value{} : whole;
}

template <class Pair>
Pair split_halves(const Value& value) {
  const auto whole = static_cast<std::uint64_t>(value.integer() ? *value.integer() : 0);
  return {static_cast<std::uint32_t>(whole >> 32), static_cast<std::uint32_t>(whole)};
}

EntityId shooter_of(const World& world, const Entity& entity) {
  const std::vector<Projectile>& all = world.parts().characters.projectiles;
  const auto found = std::ranges::lower_bound(
      all, entity.born, {}, [&](const Projectile& each) { return world.find(each.entity)->born; });
  return found != all.end() && found->entity == entity.id ? found->shooter : EntityId{};
}

/// `scramble` alone can be undone. With the secret added again after each round, it cannot.
std::uint64_t mixed_one_way(std::uint64_t secret, std::uint64_t salt) {
  constexpr int kRounds = 8;
  for (int round = 0; round < kRounds; ++round) salt = Random{salt ^ secret}.next() + secret;
  return salt;
}

}  // namespace

const Table& predicted_table(const World& world, EntityId player) {
  static const Table kBlank;
  const Table* table = world.host_data(player).get(kPredictedKey).table();
  return table ? *table : kBlank;
}

void set_predicted_table(World& world, EntityId player, Table table) {
  world.edit_host_data(player)->set(kPredictedKey, table.is_blank() ? Value{} : std::move(table));
}

PlayerRandom random_of(const World& world, EntityId player) {
  return split_halves<PlayerRandom>(world.host_data(player).get(kRandomKey));
}

void set_random(World& world, EntityId player, PlayerRandom random) {
  world.edit_host_data(player)->set(kRandomKey, joined_halves(random.key, random.draws));
}

void seed_random(World& world, EntityId player) {
  if (random_of(world, player).key != 0) return;
  const std::uint64_t mixed = mixed_one_way(world.random().state, world.find(player)->born);
  set_random(world, player, {.key = static_cast<std::uint32_t>(mixed >> 32) | 1});
}

Random next_random(World& world, EntityId player) {
  if (!world.find(player)) return {mixed_one_way(world.random().next(), 0)};
  seed_random(world, player);
  const auto [key, draws] = random_of(world, player);
  set_random(world, player, {key, draws + 1});
  return {scramble(std::uint64_t{key} << 32 | draws)};
}

void claim_spawn(World& world, EntityId player, EntityId entity) {
  set_owner(world, entity, player);
  world.parts().characters.note_spawn(player, *world.find(entity));
}

void set_owner(World& world, EntityId entity, EntityId player) {
  world.edit_host_data(entity)->set(kOwnerKey, joined_halves(player.slot, player.generation));
}

EntityId predicted_by(const World& world, EntityId entity) {
  const Entity* found = world.find(entity);
  if (!found) return {};
  if (found->spec.kind == kPlayerKind) return entity;
  auto owner = split_halves<EntityId>(world.host_data(entity).get(kOwnerKey));
  if (!owner) owner = shooter_of(world, *found);
  const Entity* player = world.find(owner);
  return player && player->spec.kind == kPlayerKind ? owner : EntityId{};
}

}  // namespace sidestep::sim
