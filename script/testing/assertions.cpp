#include <cmath>

#include "script/sandbox/library.hpp"
#include "script/testing/comparison.hpp"
#include "script/testing/test_context.hpp"

// The methods of `t` that check something.

namespace sidestep::script::lua {
namespace {

/// The optional argument at `note` says what was being checked.
[[noreturn]] void fail_assertion(lua_State* lua, int note, std::string_view problem) {
  if (lua_isnoneornil(lua, note)) raise(lua, problem);
  raise(lua, {push_as_text(lua, note), ": ", problem});
}

std::string shown_at(lua_State* lua, int index) {
  return show(TestContext::of(lua).pack(lua, index));
}

/// Of the first two arguments. Both must be given, though either may be nil.
std::optional<std::string> difference_of_arguments(lua_State* lua) {
  luaL_checkany(lua, 3);
  if (lua_rawequal(lua, 2, 3) != 0) return std::nullopt;
  const Parcel actual = TestContext::of(lua).pack(lua, 2);
  return describe_difference(actual, TestContext::of(lua).pack(lua, 3));
}

int assert_equal(lua_State* lua) {
  if (const auto difference = difference_of_arguments(lua)) fail_assertion(lua, 4, *difference);
  return 0;
}

int assert_not_equal(lua_State* lua) {
  if (difference_of_arguments(lua)) return 0;
  fail_assertion(lua, 4, concat({"expected anything but ", shown_at(lua, 3)}));
}

int assert_true(lua_State* lua) {
  if (lua_toboolean(lua, 2) == 0) {
    fail_assertion(lua, 3, concat({"expected a true value, but got ", shown_at(lua, 2)}));
  }
  lua_settop(lua, 2);
  return 1;
}

int assert_near(lua_State* lua) {
  constexpr double kUsualTolerance = 0.001;
  lua_settop(lua, 5);
  const double expected = luaL_checknumber(lua, 3);
  const double tolerance = luaL_optnumber(lua, 4, kUsualTolerance);
  luaL_argcheck(lua, tolerance >= 0, 4, "a tolerance cannot be negative");
  if (lua_type(lua, 2) == LUA_TNUMBER && std::abs(lua_tonumber(lua, 2) - expected) <= tolerance) {
    return 0;
  }
  fail_assertion(
      lua, 5,
      concat({"expected ", shown_at(lua, 3), " give or take ",
              show(Parcel::of(sim::Real::from(tolerance))), ", but got ", shown_at(lua, 2)}));
}

int assert_failure(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 3);
  const std::string_view wanted = lua_isnil(lua, 3) ? "" : text_at(lua, 3);
  TestContext& context = TestContext::of(lua);
  lua_pushvalue(lua, 2);
  ++context.expected_failures;
  const int status = lua_pcall(lua, 0, 0, 0);
  --context.expected_failures;
  context.pass_on_stop(status);
  if (status == LUA_OK) raise(lua, "expected a failure, but there was none");
  const std::string_view message = push_as_text(lua, 4);
  if (message.find(wanted) != std::string_view::npos) return 1;
  raise(lua, {"expected a failure with ", shown_at(lua, 3), ", but got: ", message});
}

constexpr luaL_Reg kAssertions[] = {{"equal", assert_equal},
                                    {"not_equal", assert_not_equal},
                                    {"ok", assert_true},
                                    {"near", assert_near},
                                    {"fails", assert_failure}};

}  // namespace

constexpr std::span<const luaL_Reg> kAssertionMethods{kAssertions};

}  // namespace sidestep::script::lua
