#include <charconv>

#include "script/api/data_proxy.hpp"
#include "script/api/teams.hpp"
#include "script/api/values.hpp"
#include "script/sandbox/library.hpp"
#include "script/testing/test_context.hpp"

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfEnteringRoom = 100;

/// The room's Lua cannot name a function that C++ called, so the test's words that error again.
[[noreturn]] void raise_in_test(lua_State* test, std::string_view problem) {
  constexpr std::string_view kStart = "bad argument #";
  constexpr std::string_view kNoName = " to '?' (";
  const std::size_t name = problem.find(kNoName);
  if (!problem.starts_with(kStart) || name == std::string_view::npos) raise(test, problem);
  int argument = 0;
  std::from_chars(problem.data() + kStart.size(), problem.data() + name, argument);
  std::string why{problem.substr(name + kNoName.size())};
  if (why.ends_with(')')) why.pop_back();
  lua_Debug frame;
  lua_getstack(test, 0, &frame);
  lua_getinfo(test, "n", &frame);
  if (std::string_view{frame.namewhat} != "metamethod") luaL_argerror(test, argument, why.c_str());
  raise(test, why);
}

}  // namespace

std::optional<Failure> RoomLink::attempt(lua_State* test, StackWork body) {
  charge(test, kCostOfEnteringRoom);
  Context& context = room_->script().context();
  is_in_step_ = context.has_run = true;
  context.refill();
  std::optional<Failure> failure = context.run(body);
  // A handler that a budget has stopped leaves it to the outermost run to say so.
  if (failure && failure->fault != Fault::kError && failure->line > 0) context.report(*failure);
  return failure;
}

void RoomLink::run(lua_State* test, StackWork body) {
  const std::optional<Failure> failure = attempt(test, body);
  TestContext::of(test).check_handlers(test);
  if (failure) raise_in_test(test, failure->problem);
}

void RoomLink::drive(lua_State* test, Callback<TestedRoom&> action) {
  if (is_in_step_) {
    tables_.close(test);
    is_in_step_ = false;
    TestContext::of(test).guard(test, [&] { room_->end_step(); });
  }
  charge(test, kCostOfEnteringRoom);
  TestContext::of(test).guard(test, [&] { action(*room_); });
}

RoomThing RoomLink::pack_thing(lua_State* lua, int index) {
  RoomThing thing{place_, *static_cast<const Handle*>(lua_touserdata(lua, index))};
  if (to_handle(lua, index, Class::kTeam) != nullptr) {
    thing.handle = {thing.handle[0]};
    thing.team = name_of_team(lua, index);
  }
  thing.text = push_as_text(lua, index);
  lua_pop(lua, 1);
  return thing;
}

Parcel RoomLink::pack_proxy(lua_State* lua, int index) {
  DataProxy& proxy = *DataProxy::at(lua, index);
  proxy.catch_up(lua);
  push_table(lua, proxy.table(), proxy.form());
  Parcel copy = pack(lua, -1);
  lua_pop(lua, 1);
  return copy;
}

void RoomLink::unpack_thing(lua_State* lua, const RoomThing& thing) {
  if (thing.room != place_) raise(lua, {thing.text, " belongs to another room"});
  if (thing.team.empty()) return push_handle(lua, thing.handle);
  lua_pushcfunction(lua, room_team);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, Context::of(lua).room);
  push(lua, thing.team);
  lua_call(lua, 2, 1);
}

}  // namespace sidestep::script::lua
