#include "script/transfers.hpp"

#include "script/players.hpp"

namespace sidestep::script {
namespace {

constexpr std::string_view kTransfersKey = "transfers";

}  // namespace

sim::Table to_table(const Transfer& transfer) {
  sim::Table table;
  if (!transfer.world.empty()) table.set("world", transfer.world);
  if (!transfer.room.empty()) table.set("room", transfer.room);
  table.set("data", transfer.data);
  return table;
}

bool has_transfers(const sim::Table& host_data) { return !host_data.get(kTransfersKey).is_nil(); }

std::optional<Transfer> transfer_of(const sim::Table& host_data, sim::EntityId player) {
  const sim::Table* all = host_data.get(kTransfersKey).table();
  const sim::Table* noted = all != nullptr ? all->get(key_of(player)).table() : nullptr;
  if (noted == nullptr) return std::nullopt;
  const auto text = [&](std::string_view key) {
    const std::string* found = noted->get(key).string();
    return found != nullptr ? *found : "";
  };
  return Transfer{text("world"), text("room"), noted->get("data")};
}

void set_transfer(sim::Table& host_data, sim::EntityId player,
                  const std::optional<Transfer>& transfer) {
  host_data.edit(kTransfersKey, [&](sim::Value& all) {
    if (all.table() == nullptr) all = sim::Table{};
    all.table()->set(key_of(player), transfer ? sim::Value{to_table(*transfer)} : sim::Value{});
    if (all.table()->empty()) all = {};
  });
}

}  // namespace sidestep::script
