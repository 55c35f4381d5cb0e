#include "script/api/values.hpp"
#include "script/testing/test_context.hpp"

// The methods of `t` that tell what clients were sent and can see, and what rooms asked for.

namespace sidestep::script::lua {
namespace {

/// Pushes the items of a list, or only those with the name that the optional argument gives.
int push_named_items(lua_State* lua, const sim::Table& list, int name_index) {
  const bool takes_all = lua_isnoneornil(lua, name_index);
  const sim::Value name{takes_all ? "" : std::string{text_at(lua, name_index)}};
  charge(lua, std::ssize(list));
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const auto& [place, item] : list) {
    if (!takes_all && item.table()->get("name") != name) continue;
    push_value(lua, item, Form::kPublic);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

int read_received(lua_State* lua, Received list) {
  lua_settop(lua, list == Received::kMessages ? 3 : 2);
  const Participant who = participant_at(lua, 2);
  sim::Table items;
  who.link.drive(lua, [&](TestedRoom& room) { items = room.received(who.person, list); });
  return push_named_items(lua, items, 3);
}

int read_events(lua_State* lua) {
  sim::Table items;
  tested_room_at(lua, 2).drive(lua, [&](TestedRoom& room) { items = room.events(); });
  return push_named_items(lua, items, 3);
}

int read_transfers(lua_State* lua) {
  sim::Table items;
  tested_room_at(lua, 2).drive(lua, [&](TestedRoom& room) { items = room.transfers(); });
  lua_settop(lua, 2);
  return push_named_items(lua, items, 3);
}

int clear_records(lua_State* lua) {
  if (lua_gettop(lua) > 1) raise(lua, "t:clear takes no arguments, and clears every list");
  for (RoomLink& link : TestContext::of(lua).rooms) {
    link.drive(lua, [](TestedRoom& room) { room.clear(); });
  }
  return 0;
}

int read_view(lua_State* lua) {
  const Participant who = participant_at(lua, 2);
  sim::Table view;
  who.link.drive(lua, [&](TestedRoom& room) { view = room.view(who.person); });
  push_table(lua, view, Form::kPublic);
  return 1;
}

int read_seen(lua_State* lua) {
  const Participant who = participant_at(lua, 2);
  const std::uint32_t entity = entity_number_at(lua, 3, who.link);
  sim::Value seen;
  who.link.drive(lua, [&](TestedRoom& room) { seen = room.seen(who.person, entity); });
  push_value(lua, seen, Form::kPublic);
  return 1;
}

int read_whether_seen(lua_State* lua) {
  read_seen(lua);
  return push_all(lua, !lua_isnil(lua, -1));
}

int read_ending(lua_State* lua) {
  const Participant who = participant_at(lua, 2);
  std::optional<Denial> ending;
  who.link.drive(lua, [&](TestedRoom& room) { ending = room.ending(who.person); });
  if (!ending) return push_all(lua, std::nullopt);
  lua_newtable(lua);
  set_field(lua, "code", ending->code);
  set_field(lua, "message", ending->message);
  return 1;
}

constexpr luaL_Reg kReading[] = {
    {"messages", with<read_received, Received::kMessages>},
    {"chat", with<read_received, Received::kChat>},
    {"hits", with<read_received, Received::kHits>},
    {"refusals", with<read_received, Received::kRefusals>},
    {"corrections", with<read_received, Received::kCorrections>},
    {"events", read_events},
    {"transfers", read_transfers},
    {"clear", clear_records},
    {"view", read_view},
    {"seen", read_seen},
    {"sees", read_whether_seen},
    {"disconnected", read_ending},
};

}  // namespace

constexpr std::span<const luaL_Reg> kReadingMethods{kReading};

}  // namespace sidestep::script::lua
