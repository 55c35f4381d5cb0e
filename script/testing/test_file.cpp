#include "script/loader.hpp"
#include "script/testing/comparison.hpp"
#include "script/testing/test_context.hpp"

namespace sidestep::script {
namespace lua {
namespace {

std::vector<luaL_Reg> tester_methods() {
  std::vector<luaL_Reg> all;
  for (const auto methods : {kDrivingMethods, kReadingMethods, kAssertionMethods}) {
    for (const luaL_Reg& method : methods) all.push_back(method);
  }
  return all;
}

/// Its upvalues are the method and `t`.
int call_tester_method(lua_State* lua) {
  if (lua_rawequal(lua, 1, lua_upvalueindex(2)) == 0) {
    raise(lua, "this is a method of t: call it with ':', not '.'");
  }
  return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

int reject_tester_method(lua_State* lua) {
  reject_name(lua, "method of t called", text_at(lua, 2), names_of(tester_methods()));
}

void push_tester(lua_State* lua) {
  lua_newtable(lua);
  for (const luaL_Reg& method : tester_methods()) {
    lua_pushcfunction(lua, method.func);
    lua_pushvalue(lua, -2);
    lua_pushcclosure(lua, call_tester_method, 2);
    lua_setfield(lua, -2, method.name);
  }
  lua_newtable(lua);
  set_function(lua, "__index", reject_tester_method);
  lua_setmetatable(lua, -2);
}

std::vector<std::string> test_names_at(lua_State* lua, int tests) {
  std::vector<std::string> names;
  const lua_Integer count = push_ordered_keys(lua, tests);
  const int keys = lua_gettop(lua);
  for (lua_Integer at = 1; at <= count; ++at, lua_settop(lua, keys)) {
    if (lua_rawgeti(lua, keys, at) != LUA_TSTRING) {
      raise(lua, "each test needs a name, as in [\"a coin is taken once\"] = function(t) ... end");
    }
    names.emplace_back(text_at(lua, -1));
    if (lua_rawget(lua, tests) != LUA_TFUNCTION) {
      raise(lua, {"the test ", show(Parcel::of(names.back())), " must be a function"});
    }
  }
  return names;
}

/// `body` finds the table of tests at index 1.
TestOutcome with_loaded_tests(const TestFile& file, StackWork body) {
  Transcript transcript;
  sim::World empty_world{file.game, file.seed};
  Loader loader{file.modules};
  TestContext context{file, empty_world, transcript};
  TestOutcome outcome;
  outcome.failure = context.run([&](lua_State* lua) {
    context.open(lua);
    loader.run(lua, file.name, file.text);
    if (!lua_istable(lua, 1)) raise(lua, "the file must return a table of tests, by their names");
    body(lua);
  });
  if (Failure* failure = outcome.failure ? &*outcome.failure : nullptr) {
    loader.add_hint(*failure);
    if (failure->fault != Fault::kError) {
      failure->problem = TestContext::describe_budget(failure->fault);
    }
  }
  if (transcript.lines_left_out > 0) {
    outcome.printed.push_back(concat({"(", transcript.lines_left_out, " earlier lines)"}));
  }
  for (std::string& line : transcript.lines) outcome.printed.push_back(std::move(line));
  return outcome;
}

}  // namespace
}  // namespace lua

TestOutcome list_tests(const TestFile& file, std::vector<std::string>& names) {
  return lua::with_loaded_tests(file, [&](lua_State* lua) { names = lua::test_names_at(lua, 1); });
}

TestOutcome run_test(const TestFile& file, const std::string& name) {
  return lua::with_loaded_tests(file, [&](lua_State* lua) {
    lua::push(lua, name);
    lua_rawget(lua, 1);
    lua::push_tester(lua);
    lua_call(lua, 1, 0);
    // What the test did last may yet set off a handler, as a kick does.
    lua::TestContext::of(lua).end_steps(lua);
  });
}

}  // namespace sidestep::script
