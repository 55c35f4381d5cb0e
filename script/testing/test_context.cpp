#include "script/testing/test_context.hpp"

#include <algorithm>

#include "script/api/values.hpp"
#include "script/sandbox/library.hpp"
#include "script/testing/comparison.hpp"

namespace sidestep::script::lua {
namespace {

constexpr Limits kTestLimits{.instructions = 100'000'000,
                             .instructions_per_tick = 100'000'000,
                             .memory_bytes = 256 << 20,
                             .seconds = 120};

Parcel own_thing(lua_State* test) { return TestContext::of(test).pack(test, 1); }

RoomLink& link_of(lua_State* test, const Parcel& thing) {
  return TestContext::of(test).rooms[thing.thing.room];
}

/// Its upvalue is the method's name.
int call_in_room(lua_State* test) {
  TestContext& context = TestContext::of(test);
  const std::string name{text_at(test, lua_upvalueindex(1))};
  if (lua_type(test, 1) != LUA_TUSERDATA) {
    raise(test, {"'", name, "' is a method: call it with ':', not '.'"});
  }
  std::vector<Parcel> arguments;
  for (int index = 1; index <= lua_gettop(test); ++index) {
    arguments.push_back(context.pack(test, index));
  }
  RoomLink& link = link_of(test, arguments.front());
  std::vector<Parcel> results;
  link.run(test, [&](lua_State* lua) {
    for (const Parcel& argument : arguments) link.unpack(lua, argument);
    lua_getfield(lua, 1, name.c_str());
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    for (int index = 1; index <= lua_gettop(lua); ++index) results.push_back(link.pack(lua, index));
  });
  for (const Parcel& result : results) context.unpack(test, result);
  return static_cast<int>(results.size());
}

int get_in_room(lua_State* test) {
  const LiveTables::Place place{.owner = own_thing(test),
                                .key = TestContext::of(test).pack(test, 2)};
  if (link_of(test, place.owner).tables().push_value_at(test, place)) return 1;
  lua_pushvalue(test, 2);
  lua_pushcclosure(test, call_in_room, 1);
  return 1;
}

int set_in_room(lua_State* test) {
  TestContext& context = TestContext::of(test);
  const std::array parts{own_thing(test), context.pack(test, 2), context.pack(test, 3)};
  RoomLink& link = link_of(test, parts.front());
  link.run(test, [&](lua_State* lua) {
    for (const Parcel& part : parts) link.unpack(lua, part);
    lua_settable(lua, 1);
  });
  return 0;
}

int name_in_room(lua_State* test) {
  Parcel thing = own_thing(test);
  RoomLink& link = link_of(test, thing);
  link.run(test, [&](lua_State* lua) {
    link.unpack(lua, thing);
    thing = link.pack(lua, 1);
  });
  return push_all(test, thing.thing.text);
}

}  // namespace

void Transcript::print(const std::string& line) {
  constexpr std::size_t kMostLinesKept = 200;
  lines.push_back(line);
  if (lines.size() <= kMostLinesKept) return;
  lines.pop_front();
  ++lines_left_out;
}

void Transcript::failed(Fault /*fault*/, const std::string& message) {
  constexpr std::size_t kMostFailuresKept = 5;
  if (failures.size() < kMostFailuresKept && std::ranges::count(failures, message) == 0) {
    failures.push_back(message);
  }
}

TestContext::TestContext(const TestFile& tests, sim::World& empty_world, Transcript& out)
    : Context{tests.name, empty_world, {.limits = kTestLimits, .services = tests.services}, out},
      test_file{tests},
      transcript_{&out} {
  loading = false;
}

void TestContext::open(lua_State* lua) {
  lua_register(lua, "print", print_line);
  lua_getglobal(lua, "math");
  set_function(lua, "random", draw_random);
  lua_pop(lua, 1);
  lua_newtable(lua);
  set_field(lua, "__name", "a thing");
  set_function(lua, "__index", get_in_room);
  set_function(lua, "__newindex", set_in_room);
  set_function(lua, "__tostring", name_in_room);
  thing_metatable_ = luaL_ref(lua, LUA_REGISTRYINDEX);
}

std::string TestContext::describe_budget(Fault fault) {
  if (fault == Fault::kMemory) {
    return concat({"the test took more than ", kTestLimits.memory_bytes >> 20, " MiB of memory"});
  }
  return concat({"the test had not ended after ",
                 fault == Fault::kTime
                     ? concat({static_cast<int>(kTestLimits.seconds), " seconds of CPU time"})
                     : concat({kTestLimits.instructions, " instructions"})});
}

// Lua would catch the exception, and lose what it says.
void TestContext::guard(lua_State* lua, Callback<> action) {
  std::optional<std::string> problem;
  try {
    action();
  } catch (const std::exception& error) {
    problem = error.what();
  }
  check_handlers(lua);
  if (problem) raise(lua, *problem);
}

void TestContext::check_handlers(lua_State* lua) {
  if (transcript_->failures.empty()) return;
  std::string problem = "a handler failed:";
  for (const std::string& failure : std::exchange(transcript_->failures, {})) {
    problem += concat({"\n", failure});
  }
  if (expected_failures > 0) raise(lua, problem);
  abandon({.problem = problem});
}

void TestContext::end_steps(lua_State* lua) {
  for (RoomLink& link : rooms) link.drive(lua, [](TestedRoom&) {});
}

const RoomThing& TestContext::thing_at(lua_State* lua, int index,
                                       std::initializer_list<Class> classes,
                                       std::string_view wanted) {
  for (const Class each : classes) {
    if (const Handle* rank = to_handle(lua, index, each)) return things_[(*rank)[3]];
  }
  if (lua_type(lua, index) != LUA_TUSERDATA) reject(lua, index, wanted);
  raise(lua, {"expected ", wanted, ", but got ", push_as_text(lua, index)});
}

sim::Value TestContext::sent_value_at(lua_State* lua, int index, std::string_view name) {
  unpack(lua, pack(lua, index));
  sim::Value value = value_at(lua, -1, Form::kPublic, name);
  lua_pop(lua, 1);
  return value;
}

RoomThing TestContext::pack_thing(lua_State* lua, int index) {
  return things_[(*static_cast<const Handle*>(lua_touserdata(lua, index)))[3]];
}

Parcel TestContext::pack_proxy(lua_State* lua, int index) {
  return LiveTables::copy_of(lua, index);
}

// It starts as the room's handle does, so that entities as keys keep their order, and `value_at`
// can turn one into its id.
void TestContext::unpack_thing(lua_State* lua, const RoomThing& thing) {
  const std::string key = fingerprint(Parcel::of(thing));
  if (const auto known = thing_references_.find(key); known != thing_references_.end()) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, known->second);
    return;
  }
  new (lua_newuserdatauv(lua, sizeof(Handle), 0)) Handle{
      thing.handle[0], thing.handle[1], static_cast<std::int64_t>(thing.room), std::ssize(things_)};
  things_.push_back(thing);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, thing_metatable_);
  lua_setmetatable(lua, -2);
  lua_pushvalue(lua, -1);
  const int reference = luaL_ref(lua, LUA_REGISTRYINDEX);
  thing_references_.emplace(key, reference);
}

RoomLink& tested_room_at(lua_State* lua, int index) {
  TestContext& context = TestContext::of(lua);
  return context.rooms[context.thing_at(lua, index, {Class::kRoom}, "a room").room];
}

Participant participant_at(lua_State* lua, int index) {
  TestContext& context = TestContext::of(lua);
  const RoomThing& thing =
      context.thing_at(lua, index, {Class::kEntity, Class::kSpectator}, "a player or a spectator");
  const bool is_entity = to_handle(lua, index, Class::kEntity) != nullptr;
  return {context.rooms[thing.room],
          is_entity ? Person{id_of(thing.handle)} : Person{SpectatorId{thing.handle[1]}}};
}

std::uint32_t entity_number_at(lua_State* lua, int index, const RoomLink& link) {
  TestContext& context = TestContext::of(lua);
  const RoomThing& thing = context.thing_at(lua, index, {Class::kEntity}, "an entity");
  if (&context.rooms[thing.room] != &link) raise(lua, {thing.text, " belongs to another room"});
  return static_cast<std::uint32_t>(number_of(thing.handle));
}

}  // namespace sidestep::script::lua
