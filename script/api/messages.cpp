#include "script/api/people.hpp"
#include "script/api/values.hpp"
#include "script/players.hpp"
#include "script/sandbox/library.hpp"

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfMessage = 100;
constexpr int kCostOfBroadcast = 1000;
constexpr int kCostOfEvent = 1000;
constexpr int kCostOfRecipient = 4;
constexpr int kCostOfLoggedByte = 4;
constexpr std::size_t kMostPrintedBytes = 2000;

void charge_for_encoding(lua_State* lua, std::size_t weight) {
  charge(lua, 4 * cost_of_bytes(weight));
}

std::pair<std::string, sim::Value> named_value(lua_State* lua, const char* what) {
  std::string name{text_at(lua, 2)};
  sim::Value value = value_at(lua, 3, Form::kPublic, what);
  charge_for_encoding(lua, value.weight());
  if (const auto fault = services_of(lua).find_message_fault(name, value)) raise(lua, *fault);
  return {std::move(name), std::move(value)};
}

void check_outgoing_size(lua_State* lua, std::size_t bytes) {
  const int most = Context::of(lua).setup.most_message_bytes;
  if (bytes <= static_cast<std::size_t>(most)) return;
  raise(lua, {"it takes ", bytes, " bytes, more than limits.message_bytes (", most, ")"});
}

/// The message at indexes 2 and 3, checked and paid for.
std::pair<std::string, sim::Value> message_for(lua_State* lua, int cost, std::size_t recipients) {
  world_to_change(lua, cost);
  Context::of(lua).host.predicted_by = Context::of(lua).subject;
  auto message = named_value(lua, "the message");
  const std::size_t bytes = services_of(lua).encoded_bytes(message.second);
  check_outgoing_size(lua, bytes);
  charge(lua, static_cast<std::int64_t>(recipients) * (kCostOfRecipient + cost_of_bytes(bytes)));
  return message;
}

}  // namespace

int entity_send(lua_State* lua) {
  if (!is_player(entity_at(lua, 1))) raise(lua, "only a player can be sent a message");
  return send_to_players(lua, std::array{own_id(lua)});
}

int entity_broadcast(lua_State* lua) {
  const auto id = static_cast<std::uint32_t>(entity_at(lua, 1).born + 1);
  const auto [name, value] = message_for(lua, kCostOfBroadcast, player_count(world_of(lua)));
  Context::of(lua).host.send_to_viewers(id, name, value);
  return 0;
}

int send_to_players(lua_State* lua, std::span<const sim::EntityId> players) {
  const auto [name, value] = message_for(lua, kCostOfMessage, players.size());
  for (const sim::EntityId player : players) Context::of(lua).host.send(player, name, value);
  return 0;
}

int spectator_send(lua_State* lua) {
  const SpectatorId spectator = spectator_at(lua, 1);
  const auto [name, value] = message_for(lua, kCostOfMessage, 1);
  Context::of(lua).host.send_to_spectator(spectator, name, value);
  return 0;
}

int room_broadcast(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  const auto [name, value] = message_for(lua, kCostOfBroadcast, player_count(world_of(lua)));
  Context::of(lua).host.send({}, name, value);
  return 0;
}

int room_emit(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  world_to_change(lua, kCostOfEvent);
  const auto [name, value] = named_value(lua, "the event");
  const std::string json = services_of(lua).to_json(value);
  check_outgoing_size(lua, json.size());
  charge(lua, kCostOfLoggedByte * std::ssize(json));
  Context::of(lua).host.emit(name, json);
  return 0;
}

int print_line(lua_State* lua) {
  Context& context = Context::of(lua);
  context.charge(100 + lua_gettop(lua));
  std::string line;
  for (int index = 1; index <= lua_gettop(lua) && line.size() < kMostPrintedBytes; ++index) {
    if (index > 1) line += ' ';
    line += push_as_text(lua, index).substr(0, kMostPrintedBytes - line.size());
    lua_pop(lua, 1);
  }
  context.charge(kCostOfLoggedByte * std::ssize(line));
  context.host.print(line);
  if (context.listener != nullptr) context.listener->print(line);
  return 0;
}

}  // namespace sidestep::script::lua
