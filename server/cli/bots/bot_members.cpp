// What a bot knows of itself, and what it can do.
#include "client/core/held_input.hpp"
#include "script/api/values.hpp"
#include "server/cli/bots/arguments.hpp"
#include "server/cli/bots/state_copies.hpp"
#include "sim/core/utf8.hpp"

namespace sidestep::cli::bots {
namespace {

void get_bot_data(lua_State* lua) {
  push_store(lua, own_pilot(lua));
  luaL_getsubtable(lua, -1, "data");
}

void set_bot_data(lua_State* lua) {
  if (!lua_istable(lua, 3)) reject(lua, 3, "a table");
  push_store(lua, own_pilot(lua));
  lua_pushvalue(lua, 3);
  lua_setfield(lua, -2, "data");
}

void get_bot_team(lua_State* lua) {
  const std::string& name = own_session(lua).state().team_name;
  name.empty() ? lua_pushnil(lua) : push(lua, name);
}

int bot_steer(lua_State* lua) {
  const auto tilt = [&](int index) { return client::tilt_of(number_at(lua, index, "a tilt", 1)); };
  client::Controls& controls = called_bot(lua).controls;
  controls.steer({tilt(2), tilt(3)});
  return 0;
}

int bot_stop_walking(lua_State* lua) {
  called_bot(lua).controls.steer({});
  return 0;
}

int bot_walk_to(lua_State* lua) {
  constexpr int kMostTiles = 1 << 16;
  client::Controls& controls = called_bot(lua).controls;
  int index = 2;
  const client::Location goal = location_at(lua, index);
  const double tiles =
      script::lua::optional_at(lua, index, number_at, "a number of tiles", kMostTiles).value_or(0);
  if (tiles < 0) reject(lua, index, "0 tiles or more");
  controls.walk_to(goal, tiles * own_session(lua).map().tile.width);
  return 0;
}

int bot_aim(lua_State* lua) {
  constexpr int kMostDegrees = 1'000'000'000;
  client::Controls& controls = called_bot(lua).controls;
  int index = 2;
  if (lua_isnoneornil(lua, 2)) {
    controls.aim(std::uint16_t{0});
  } else if (lua_type(lua, 2) == LUA_TNUMBER && lua_isnone(lua, 3)) {
    const double degrees = number_at(lua, 2, "an aim in degrees", kMostDegrees);
    controls.aim(client::aim_of(degrees * std::numbers::pi / 180));
  } else {
    controls.aim(location_at(lua, index));
  }
  return 0;
}

template <auto kAction>
int use_button(lua_State* lua) {
  client::Controls& controls = called_bot(lua).controls;
  const std::size_t bit = lua_type(lua, 2) == LUA_TNUMBER
                              ? static_cast<std::size_t>(count_at(lua, 2, 1, 32) - 1)
                              : name_at(lua, 2, "button", sim::kButtonNames);
  (controls.*kAction)(1U << bit);
  return 0;
}

int send_to_server(lua_State* lua, const v1::ClientMessage& message) {
  using enum protocol::reliable::Status;
  const protocol::reliable::Status status = own_session(lua).send(message);
  if (status == kTooLarge) raise(lua, "the message is larger than 64 KiB");
  if (status == kQueueFull) raise(lua, "the bot has sent more than the server has taken");
  return 0;
}

int bot_send(lua_State* lua) {
  called_bot(lua);
  const std::string name{text_at(lua, 2)};
  const sim::Value value = script::lua::value_at(lua, 3, script::lua::Form::kPublic, "the message");
  if (const auto fault = protocol::find_message_fault(name, value)) raise(lua, *fault);
  v1::ClientMessage message;
  message.mutable_custom()->set_name(name);
  protocol::write_value(value, *message.mutable_custom()->mutable_value());
  return send_to_server(lua, message);
}

int bot_say(lua_State* lua) {
  called_bot(lua);
  const std::string text{text_at(lua, 2)};
  if (!sim::is_utf8(text)) raise(lua, "the text is not UTF-8");
  v1::ClientMessage message;
  message.mutable_chat()->set_text(text);
  return send_to_server(lua, message);
}

int bot_count(lua_State* lua) {
  constexpr int kMostAtOnce = 1'000'000;
  called_bot(lua);
  const int amount = script::lua::optional_at(lua, 3, count_at, 0, kMostAtOnce).value_or(1);
  Program::of(lua).count(lua, text_at(lua, 2), amount);
  return 0;
}

int bot_finish(lua_State* lua) {
  called_bot(lua).is_finished = true;
  return 0;
}

int bot_leave(lua_State* lua) {
  called_bot(lua).is_leaving = true;
  return bot_finish(lua);
}

constexpr Field kBotFields[] = {
    {"number", [](lua_State* lua) { push(lua, own_pilot(lua).number); }},
    {"data", get_bot_data, set_bot_data},
    {"joined", [](lua_State* lua) { push(lua, own_pilot(lua).session() != nullptr); }},
    {"finished", [](lua_State* lua) { push(lua, own_pilot(lua).is_finished); }},
    {"room", [](lua_State* lua) { push_room(lua, own_pilot(lua)); }},
    {"team", get_bot_team},
    {"team_properties",
     [](lua_State* lua) { push_kept_state(lua, own_session(lua).state().team, "team"); }},
    {"private",
     [](lua_State* lua) { push_kept_state(lua, own_session(lua).state().private_state, "own"); }},
    {"walking", [](lua_State* lua) { push(lua, own_pilot(lua).controls.walking()); }},
    {"blocked", [](lua_State* lua) { push(lua, own_pilot(lua).controls.blocked()); }},
};

constexpr luaL_Reg kBotMethods[] = {
    {"steer", bot_steer},
    {"walk_to", bot_walk_to},
    {"stop_walking", bot_stop_walking},
    {"aim", bot_aim},
    {"press", use_button<&client::Controls::press>},
    {"hold", use_button<&client::Controls::hold>},
    {"release", use_button<&client::Controls::release>},
    {"send", bot_send},
    {"say", bot_say},
    {"count", bot_count},
    {"finish", bot_finish},
    {"leave", bot_leave},
};

}  // namespace

constexpr Members kBotMembers{kBotFields, kBotMethods};

}  // namespace sidestep::cli::bots
