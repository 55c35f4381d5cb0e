#include <cmath>

#include "script/api/intents.hpp"
#include "script/api/values.hpp"
#include "script/shared_state.hpp"
#include "script/testing/test_context.hpp"
#include "sim/core/utf8.hpp"

// The methods of `t` that open rooms, pass time, and act as clients and backends do.

namespace sidestep::script::lua {
namespace {

constexpr std::size_t kMostTestedRooms = 100;

std::string utf8_at(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING) reject(lua, index, "a string");
  if (!sim::is_utf8(text_at(lua, index))) raise(lua, "the text must be UTF-8");
  return std::string{text_at(lua, index)};
}

sim::Value sent_at(lua_State* lua, int index) {
  return TestContext::of(lua).sent_value_at(lua, index, "the value");
}

sim::Table match_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) reject(lua, index, "a table");
  return std::move(*sent_at(lua, index).table());
}

sim::Table given_save_at(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) reject(lua, index, "a table");
  TestContext& context = TestContext::of(lua);
  context.unpack(lua, context.pack(lua, index));
  ValueCopy copy = copy_lasting_value(lua, -1, kMaxSharedDepth + 1);
  if (copy.is_too_large) raise(lua, "the save is too large");
  if (!copy.problem.empty()) raise(lua, {"save", copy.problem});
  return std::move(*copy.value.table());
}

double delay_at(lua_State* lua, int index) {
  const double seconds = lua_tonumber(lua, index);
  if (lua_type(lua, index) != LUA_TNUMBER || !(seconds >= 0) || seconds > 1) {
    reject(lua, index, "a delay in seconds from 0 to 1, such as 0.15");
  }
  return seconds;
}

std::uint64_t seed_at(lua_State* lua, int index) {
  if (lua_isinteger(lua, index) == 0) reject(lua, index, "a whole number");
  return static_cast<std::uint64_t>(lua_tointeger(lua, index));
}

int push_denial(lua_State* lua, const Denial& denial) {
  return push_all(lua, std::nullopt, denial.message, denial.code);
}

int push_from_room(lua_State* test, RoomLink& link, const Handle& handle) {
  Parcel thing;
  link.run(test, [&](lua_State* lua) {
    push_handle(lua, handle);
    thing = link.pack(lua, -1);
  });
  TestContext::of(test).unpack(test, thing);
  return 1;
}

int open_tested_room(lua_State* lua) {
  static constexpr std::string_view kOptions[] = {"name", "seed", "options", "match"};
  TestContext& context = TestContext::of(lua);
  const TestFile& file = context.test_file;
  const NameList worlds{file.worlds.begin(), file.worlds.end()};
  lua_settop(lua, 3);
  const std::size_t world = lua_isnil(lua, 2) ? 0 : choice_at(lua, 2, "world", worlds);
  check_options(lua, 3, kOptions);
  const std::size_t place = context.rooms.size();
  const RoomRequest request{.world = file.worlds[world],
                            .name = option_at(lua, 3, "name", utf8_at).value_or(""),
                            .seed = option_at(lua, 3, "seed", seed_at).value_or(file.seed + place),
                            .options = option_at(lua, 3, "options", sent_at).value_or(sim::Value{}),
                            .match = option_at(lua, 3, "match", match_at).value_or(sim::Table{})};
  if (place == kMostTestedRooms) raise(lua, {"a test may open at most ", place, " rooms"});
  context.guard(lua,
                [&] { context.rooms.emplace_back(file.open_room(request, context.host), place); });
  return push_from_room(lua, context.rooms.back(), {static_cast<int>(Class::kRoom)});
}

// It is made from its parts, since `on_join` may have kicked them already.
Handle handle_of_entrant(const Entrant& entrant) {
  if (const auto* id = std::get_if<sim::EntityId>(&entrant.person)) {
    return {static_cast<int>(Class::kEntity), entrant.entity - 1, id->slot, id->generation};
  }
  return {static_cast<int>(Class::kSpectator),
          static_cast<std::int64_t>(std::get<SpectatorId>(entrant.person))};
}

int push_admission(lua_State* lua, RoomLink& link, const std::variant<Entrant, Denial>& answer) {
  if (const auto* denial = std::get_if<Denial>(&answer)) return push_denial(lua, *denial);
  return push_from_room(lua, link, handle_of_entrant(std::get<Entrant>(answer)));
}

int join_tested_room(lua_State* lua) {
  static constexpr std::string_view kOptions[] = {"name", "user_id", "spectator", "options",
                                                  "data", "save",    "delay"};
  lua_settop(lua, 3);
  RoomLink& link = tested_room_at(lua, 2);
  check_options(lua, 3, kOptions);
  const Applicant applicant{.name = option_at(lua, 3, "name", utf8_at).value_or(""),
                            .user_id = option_at(lua, 3, "user_id", utf8_at).value_or(""),
                            .spectator = option_at(lua, 3, "spectator", truth_at).value_or(false),
                            .options = option_at(lua, 3, "options", sent_at).value_or(sim::Value{}),
                            .data = option_at(lua, 3, "data", sent_at).value_or(sim::Value{})};
  const ClientRequest client{option_at(lua, 3, "save", given_save_at),
                             option_at(lua, 3, "delay", delay_at)};
  if (!applicant.user_id.empty()) TestContext::of(lua).end_steps(lua);
  std::variant<Entrant, Denial> answer;
  link.drive(lua, [&](TestedRoom& room) { answer = room.join(applicant, client); });
  return push_admission(lua, link, answer);
}

void run_ticks(lua_State* lua, RoomLink& link, std::int64_t ticks) {
  const auto most = static_cast<std::uint64_t>(TestContext::kMostGameSeconds) * link.tick_rate();
  for (; ticks > 0; --ticks) {
    if (link.ticks() >= most) {
      Sandbox::of(lua).abandon(
          {.problem = concat({"the test had not ended after ", TestContext::kMostGameSeconds,
                              " seconds of the room's time"})});
    }
    link.drive(lua, [](TestedRoom& room) { room.tick(); });
  }
}

int advance_by_seconds(lua_State* lua) {
  const double seconds = lua_tonumber(lua, 2);
  if (lua_type(lua, 2) != LUA_TNUMBER || !(seconds >= 0) ||
      seconds > TestContext::kMostGameSeconds) {
    reject(lua, 2, concat({"a number of seconds from 0 to ", TestContext::kMostGameSeconds}));
  }
  for (RoomLink& link : TestContext::of(lua).rooms) {
    run_ticks(lua, link, seconds == 0 ? 0 : std::max(std::lround(seconds * link.tick_rate()), 1L));
  }
  return 0;
}

int advance_by_ticks(lua_State* lua) {
  const int ticks = optional_at(lua, 2, count_at, 0, 1'000'000).value_or(1);
  for (RoomLink& link : TestContext::of(lua).rooms) run_ticks(lua, link, ticks);
  return 0;
}

std::uint32_t buttons_at(lua_State* lua, int list) {
  if (!lua_istable(lua, list)) reject(lua, list, "a list of buttons");
  std::uint32_t buttons = 0;
  for (lua_Integer at = 1; lua_geti(lua, list, at) != LUA_TNIL; ++at, lua_pop(lua, 1)) {
    buttons |= button_at(lua, lua_gettop(lua));
  }
  return buttons;
}

int hold_input(lua_State* test) {
  lua_settop(test, 3);
  const Participant who = participant_at(test, 2);
  const Parcel person = TestContext::of(test).pack(test, 2);
  Parcel input = TestContext::of(test).pack(test, 3);
  input.is_read_only = false;
  sim::Intent intent;
  who.link.run(test, [&](lua_State* lua) {
    who.link.unpack(lua, person);
    lua_pushnil(lua);  // So that an error counts arguments as the test does.
    who.link.unpack(lua, input);
    const std::optional<std::uint32_t> listed = option_at(lua, 3, "buttons", buttons_at);
    if (listed) set_field(lua, "buttons", std::nullopt);
    intent = intent_at(lua, 3);
    intent.buttons |= listed.value_or(0);
  });
  who.link.drive(test, [&](TestedRoom& room) { room.hold(who.person, intent); });
  return 0;
}

/// For the player or the spectator who is the first argument.
int act_as(lua_State* lua, Callback<TestedRoom&, Person> action) {
  const Participant who = participant_at(lua, 2);
  who.link.drive(lua, [&](TestedRoom& room) { action(room, who.person); });
  return 0;
}

int press_button(lua_State* lua) {
  const std::uint32_t button = button_at(lua, 3);
  return act_as(lua, [&](TestedRoom& room, Person person) { room.press(person, button); });
}

int send_as_client(lua_State* lua) {
  const std::string name = utf8_at(lua, 3);
  const sim::Value value = sent_at(lua, 4);
  if (const auto fault = services_of(lua).find_message_fault(name, value)) raise(lua, *fault);
  return act_as(lua, [&](TestedRoom& room, Person person) { room.send(person, name, value); });
}

int say_as_client(lua_State* lua) {
  const std::string text = utf8_at(lua, 3);
  return act_as(lua, [&](TestedRoom& room, Person person) { room.say(person, text); });
}

int follow_as_client(lua_State* lua) {
  const RoomLink& link = participant_at(lua, 2).link;
  const std::uint32_t entity = lua_isnoneornil(lua, 3) ? 0 : entity_number_at(lua, 3, link);
  return act_as(lua, [&](TestedRoom& room, Person person) { room.follow(person, entity); });
}

int drop_client(lua_State* lua) {
  return act_as(lua, [](TestedRoom& room, Person person) { room.drop(person); });
}

int resume_client(lua_State* lua) {
  std::optional<Denial> denial;
  act_as(lua, [&](TestedRoom& room, Person person) { denial = room.resume(person); });
  return denial ? push_denial(lua, *denial) : push_all(lua, true);
}

int leave_as_client(lua_State* lua) {
  return act_as(lua, [](TestedRoom& room, Person person) { room.leave(person); });
}

int accept_asked_transfer(lua_State* lua) {
  participant_at(lua, 2);
  RoomLink& link = tested_room_at(lua, 3);
  TestedRoom* target = nullptr;
  TestContext::of(lua).end_steps(lua);
  link.drive(lua, [&](TestedRoom& room) { target = &room; });
  std::variant<Entrant, Denial> answer;
  act_as(lua,
         [&](TestedRoom& room, Person person) { answer = room.accept_transfer(person, *target); });
  return push_admission(lua, link, answer);
}

int refuse_asked_transfer(lua_State* lua) {
  const Denial why{optional_at(lua, 3, utf8_at).value_or("refused"),
                   optional_at(lua, 4, utf8_at).value_or("the test refused the transfer")};
  return act_as(lua, [&](TestedRoom& room, Person person) { room.refuse_transfer(person, why); });
}

int command_as_backend(lua_State* lua) {
  RoomLink& link = tested_room_at(lua, 2);
  const std::string name = utf8_at(lua, 3);
  const sim::Value value = sent_at(lua, 4);
  const std::string key = optional_at(lua, 5, utf8_at).value_or("");
  std::variant<sim::Value, Denial> answer;
  link.drive(lua, [&](TestedRoom& room) { answer = room.command(name, value, key); });
  if (const auto* denial = std::get_if<Denial>(&answer)) return push_denial(lua, *denial);
  push_value(lua, std::get<sim::Value>(answer), Form::kPublic);
  return 1;
}

constexpr luaL_Reg kDriving[] = {{"room", open_tested_room},
                                 {"join", join_tested_room},
                                 {"advance", advance_by_seconds},
                                 {"tick", advance_by_ticks},
                                 {"hold", hold_input},
                                 {"press", press_button},
                                 {"send", send_as_client},
                                 {"say", say_as_client},
                                 {"follow", follow_as_client},
                                 {"drop", drop_client},
                                 {"resume", resume_client},
                                 {"leave", leave_as_client},
                                 {"command", command_as_backend},
                                 {"accept_transfer", accept_asked_transfer},
                                 {"refuse_transfer", refuse_asked_transfer}};

}  // namespace

constexpr std::span<const luaL_Reg> kDrivingMethods{kDriving};

}  // namespace sidestep::script::lua
