#include "script/saves.hpp"

#include "script/players.hpp"

namespace sidestep::script {
namespace {

constexpr std::string_view kSavesKey = "saves";

const sim::Table& table_or_empty(const sim::Value& value) {
  static const sim::Table kEmpty;
  return value.table() != nullptr ? *value.table() : kEmpty;
}

/// With no saves there is no table of them, so that the world is as if it had never had one.
void put_save(sim::World& world, sim::KeyView key, sim::Value save) {
  world.host_data().edit(kSavesKey, [&](sim::Value& all) {
    if (all.table() == nullptr) all = sim::Table{};
    all.table()->set(key, std::move(save));
    if (all.table()->empty()) all = {};
  });
}

}  // namespace

const sim::Table& all_saves(const sim::Table& host_data) {
  return table_or_empty(host_data.get(kSavesKey));
}

void set_all_saves(sim::Table& host_data, sim::Table saves) {
  host_data.set(kSavesKey, saves.empty() ? sim::Value{} : std::move(saves));
}

sim::Key save_key_of(const sim::World& world, sim::EntityId player) {
  const std::string* user_id = save_holder(world, player);
  return user_id != nullptr ? sim::Key{*user_id} : key_of(player);
}

void open_save(sim::World& world, sim::KeyView key, sim::Table save) {
  put_save(world, key, std::move(save));
}

sim::Table close_save(sim::World& world, sim::KeyView key) {
  sim::Table save = table_or_empty(all_saves(world.host_data()).get(key));
  put_save(world, key, {});
  return save;
}

const sim::Table& save_of(const sim::World& world, sim::EntityId player) {
  const std::string* user_id = save_holder(world, player);
  const sim::KeyView key = user_id != nullptr ? sim::KeyView{*user_id} : key_of(player);
  return table_or_empty(all_saves(world.host_data()).get(key));
}

void set_save(sim::World& world, sim::EntityId player, sim::Table save) {
  const sim::Key key = save_key_of(world, player);
  put_save(world, sim::view_of(key), std::move(save));
}

}  // namespace sidestep::script
