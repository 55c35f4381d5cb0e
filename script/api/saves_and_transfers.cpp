#include "script/api/arguments.hpp"
#include "script/api/saved_data.hpp"
#include "script/api/values.hpp"
#include "script/room_status.hpp"
#include "script/shared_state.hpp"
#include "script/transfers.hpp"

// What a player takes beyond this room: their save, and a transfer's data.

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfTransfer = 200;
// As in a join.
constexpr std::size_t kMostWorldNameBytes = 256;
constexpr std::size_t kMostRoomNameBytes = 64;

sim::EntityId own_player(lua_State* lua, std::string_view member) {
  const sim::Entity& entity = entity_at(lua, 1);
  if (!is_player(entity)) raise(lua, {"only a player has '", member, "'; check is_player"});
  return entity.id;
}

Root save_root(lua_State* lua) {
  const sim::EntityId player = own_player(lua, "save");
  const Setup& setup = Context::of(lua).setup;
  if (!setup.has_saves) {
    raise(lua, {"this world has no saves; set saves = true in [worlds.", setup.world_name, "]"});
  }
  return {Root::Kind::kSave, player};
}

std::string destination_at(lua_State* lua, int index, std::size_t most_bytes) {
  const std::string_view name = lua_type(lua, index) == LUA_TSTRING ? text_at(lua, index) : "";
  if (name.empty() || name.size() > most_bytes || !is_lasting_text(name)) {
    reject(lua, index,
           concat({"a name of 1 to ", most_bytes, " bytes of UTF-8, with no zero byte"}));
  }
  return std::string{name};
}

sim::Value transfer_data_at(lua_State* lua, int index) {
  ValueCopy copy = copy_lasting_value(lua, index, kMaxSharedDepth + 1);
  if (!copy.is_too_large && !copy.problem.empty()) raise(lua, {"data", copy.problem});
  const int most = Context::of(lua).setup.most_message_bytes;
  if (!copy.is_too_large) {
    charge(lua, 4 * cost_of_bytes(copy.value.weight()));
    if (std::ssize(services_of(lua).to_json(copy.value)) <= most) return std::move(copy.value);
  }
  raise(lua, {"data takes more than limits.message_bytes (", most, ") as JSON"});
}

Transfer transfer_at(lua_State* lua, int index) {
  static constexpr std::string_view kOptions[] = {"world", "room", "data"};
  luaL_checktype(lua, index, LUA_TTABLE);
  check_options(lua, index, kOptions);
  Transfer transfer{
      option_at(lua, index, "world", destination_at, kMostWorldNameBytes).value_or(""),
      option_at(lua, index, "room", destination_at, kMostRoomNameBytes).value_or(""),
      option_at(lua, index, "data", transfer_data_at).value_or(sim::Value{})};
  if (transfer.world.empty() && transfer.room.empty()) {
    raise(lua, "a transfer needs a 'world' or a 'room' to go to");
  }
  return transfer;
}

int transfer_player(lua_State* lua) {
  const sim::EntityId player = own_player(lua, "transfer");
  sim::World& world = world_to_change(lua, kCostOfTransfer);
  const Transfer transfer = transfer_at(lua, 2);
  const bool is_leaving = player == Context::of(lua).leaving || !world.entities().alive(player) ||
                          kick_reason(world.host_data(), player) != nullptr;
  if (is_leaving || transfer_of(world.host_data(), player)) return push_all(lua, false);
  set_transfer(world.host_data(), player, transfer);
  return push_all(lua, true);
}

void get_transferring(lua_State* lua) {
  push(lua, transfer_of(world_of(lua).host_data(), own_player(lua, "transferring")).has_value());
}

constexpr Field kSaveAndTransferFields[] = {
    {"save", [](lua_State* lua) { push_root(lua, save_root(lua)); },
     [](lua_State* lua) { replace_root(lua, save_root(lua), 3); }},
    {"transferring", get_transferring},
};
constexpr luaL_Reg kTransferMethods[] = {{"transfer", transfer_player}};

}  // namespace

constexpr Members kSaveAndTransferMembers{kSaveAndTransferFields, kTransferMethods};

}  // namespace sidestep::script::lua
