#pragma once

#include "script/testing/room_link.hpp"
#include "script/testing/test_file.hpp"

namespace sidestep::script::lua {

/// What a test and its rooms' scripts have printed, and the handlers that have failed.
struct Transcript final : Host {
  void print(const std::string& line) override;
  void failed(Fault fault, const std::string& message) override;

  std::deque<std::string> lines;
  std::size_t lines_left_out = 0;
  std::vector<std::string> failures;  ///< Those that the test has yet to hear of.
};

/// The Lua state of one test, and its rooms. It is a `Context` so that `print`, `math.random` and
/// the readers of arguments work in it. Its own world is empty, and serves only for chance.
class TestContext final : public Context, public ParcelPort {
 public:
  static constexpr int kMostGameSeconds = 3600;

  /// All three must outlive it.
  TestContext(const TestFile& tests, sim::World& empty_world, Transcript& out);

  static TestContext& of(lua_State* lua) { return static_cast<TestContext&>(Context::of(lua)); }

  /// Within a run, once: defines what a test has beyond the sandbox.
  void open(lua_State* lua);
  /// What went past one of a test's limits.
  static std::string describe_budget(Fault fault);

  /// Calls C++ that may throw, and raises what it throws. Then it calls `check_handlers`.
  void guard(lua_State* lua, Callback<> action);
  /// If a handler has failed since the last call, so does the test. Only `t:fails` can catch that.
  void check_handlers(lua_State* lua);

  /// Before something that may change any room.
  void end_steps(lua_State* lua);

  /// Raises an error that says what is `wanted`, unless the value is of one of those classes.
  const RoomThing& thing_at(lua_State* lua, int index, std::initializer_list<Class> classes,
                            std::string_view wanted);
  /// As `value_at`, for what a client or a backend would send.
  sim::Value sent_value_at(lua_State* lua, int index, std::string_view name);

  const TestFile& test_file;
  std::deque<RoomLink> rooms;
  int expected_failures = 0;  ///< The calls of `t:fails` that are under way.

 private:
  RoomThing pack_thing(lua_State* lua, int index) override;
  Parcel pack_proxy(lua_State* lua, int index) override;
  void unpack_thing(lua_State* lua, const RoomThing& thing) override;

  Transcript* transcript_;
  std::deque<RoomThing> things_;
  std::map<std::string, int> thing_references_;  ///< In the registry, by `fingerprint`.
  int thing_metatable_ = LUA_NOREF;
};

// The methods of `t`. Each finds its arguments from index 2.
extern const std::span<const luaL_Reg> kDrivingMethods;
extern const std::span<const luaL_Reg> kReadingMethods;
extern const std::span<const luaL_Reg> kAssertionMethods;

/// A player or a spectator, and the room that they joined.
struct Participant {
  RoomLink& link;
  Person person;
};

// Each of these raises an error for any other value.
RoomLink& tested_room_at(lua_State* lua, int index);
Participant participant_at(lua_State* lua, int index);
/// The id that that room's clients know an entity by.
std::uint32_t entity_number_at(lua_State* lua, int index, const RoomLink& link);

}  // namespace sidestep::script::lua
