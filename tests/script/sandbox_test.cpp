#include "script/sandbox/sandbox.hpp"

#include <gmock/gmock.h>

#include <ctime>

#include "script/sandbox/frozen.hpp"

namespace sidestep::script::lua {
namespace {

using testing::HasSubstr;

double process_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Limits unhurried_limits() { return {.memory_bytes = 4 << 20, .seconds = 600}; }

struct Trial {
  std::optional<Failure> load(std::string_view source, bool frozen = false) {
    return sandbox.run([&](lua_State* lua) {
      sandbox.compile(source, "trial.lua");
      lua_call(lua, 0, 1);
      if (frozen) freeze_script(lua);
      if (lua_isstring(lua, -1) != 0) result = text_at(lua, -1);
      lua_setfield(lua, LUA_REGISTRYINDEX, "loaded");
    });
  }

  /// Calls the function that the source returned.
  std::optional<Failure> call() {
    return sandbox.run([&](lua_State* lua) {
      lua_getfield(lua, LUA_REGISTRYINDEX, "loaded");
      lua_call(lua, 0, 1);
      if (lua_isstring(lua, -1) != 0) result = text_at(lua, -1);
    });
  }

  Sandbox sandbox{unhurried_limits(), process_seconds};
  std::string result;
};

std::string result_of(std::string_view source) {
  Trial trial;
  const std::optional<Failure> failure = trial.load(source);
  return failure ? failure->problem : trial.result;
}

std::string frozen_result_of(std::string_view source) {
  Trial trial;
  std::optional<Failure> failure = trial.load(source, true);
  if (!failure) failure = trial.call();
  return failure ? failure->problem : trial.result;
}

std::string stock_result_of(const std::string& source) {
  const std::unique_ptr<lua_State, void (*)(lua_State*)> lua{luaL_newstate(), lua_close};
  luaL_requiref(lua.get(), "_G", luaopen_base, 1);
  luaL_requiref(lua.get(), "math", luaopen_math, 1);
  luaL_requiref(lua.get(), "string", luaopen_string, 1);
  luaL_requiref(lua.get(), "table", luaopen_table, 1);
  EXPECT_EQ(luaL_dostring(lua.get(), source.c_str()), 0);
  return std::string{text_at(lua.get(), -1)};
}

TEST(Sandbox, HasOnlyTheseGlobals) {
  EXPECT_EQ(result_of("local all = {} for name in pairs(_G) do all[#all + 1] = name end "
                      "return table.concat(all, ' ') .. tostring(string.dump)"),
            "_G _VERSION assert error getmetatable ipairs math next pairs pcall rawequal rawget "
            "rawlen rawset select setmetatable string table tonumber tostring type utf8 xpcallnil");
  EXPECT_THAT(result_of("\x1bLuaT"), HasSubstr("binary chunk"));
}

TEST(Sandbox, StopsWhateverLoops) {
  for (const char* source : {
           "while true do end",
           "local function f() return f() end f()",
           "while true do pcall(function() while true do end end) end",
           "while true do pcall(error) end",
           "local function f() while true do end end xpcall(f, f) return 'swallowed'",
           "xpcall(error, function() while true do end end) return 'swallowed'",
           "return pcall(function() while true do end end)",
           ("local function f() local _ <close> = setmetatable({}, {__close = f}) while true do "
            "end "
            "end f()"),
           "('a'):rep(40):find(('a?'):rep(40) .. ('a'):rep(40) .. 'b')",
           "('a'):rep(5000):match('.-.-.-b')",
           "for _ in ('('):rep(50000):gmatch('%b()') do end",
           "('a'):rep(5000):gsub('a*a*b', '')",
           "string.rep('', math.maxinteger)",
           "table.move({}, 1, math.maxinteger - 1, 2)",
           "table.insert(setmetatable({}, {__len = function() return 1 << 60 end}), 1, 0)",
           "table.remove(setmetatable({}, {__len = function() return 1 << 60 end}), 1)",
           "table.sort(setmetatable({}, {__len = function() return 1 << 30 end}))",
           "table.concat(setmetatable({}, {__index = type}), '', 1, math.maxinteger)",
           "local s = ('a'):rep(1e6) for _ = 1, 1000 do utf8.len(s) end",
           "local s = ('a'):rep(1e6) for _ = 1, 1000 do s:find('b') end",
           "local s = ('a'):rep(1e6) for _ = 1, 1000 do local _ = s .. 'b' end",
       }) {
    Trial trial;
    const std::optional<Failure> failure = trial.load(source);
    ASSERT_TRUE(failure) << source;
    EXPECT_EQ(failure->problem, "the script went past limits.script_instructions (1000000)")
        << source;
    EXPECT_EQ(failure->line, 1) << source;
    EXPECT_FALSE(trial.load("return 'still works'")) << source;
  }
}

TEST(Sandbox, StopsWhateverGrows) {
  for (const char* source : {
           "local t = {} for i = 1, 1e9 do t[i] = {i} end",
           "pcall(function() local t = {} for i = 1, 1e9 do t[i] = {i} end end) return 'swallowed'",
           "local s = 'x' while true do s = s .. s end",
           "xpcall(function() local s = 'x' while true do s = s .. s end end, type)",
           "pcall(string.rep, 'x', 1 << 40)",
       }) {
    Trial trial;
    const std::optional<Failure> failure = trial.load(source);
    ASSERT_TRUE(failure) << source;
    EXPECT_EQ(failure->fault, Fault::kMemory) << source;
    EXPECT_EQ(failure->line, 1) << source;
    EXPECT_FALSE(trial.load("for i = 1, 50000 do local garbage = {i, i, i, i, i} end")) << source;
  }
}

TEST(Sandbox, StopsSlowInstructionsByTheClock) {
  Trial trial{Sandbox{{.instructions = 1 << 30, .instructions_per_tick = 1 << 30, .seconds = 0.01},
                      process_seconds}};
  const auto failure =
      trial.load("local a, b = ('a'):rep(1e6), ('a'):rep(1e6) while a == b do end");
  ASSERT_TRUE(failure);
  EXPECT_EQ(failure->fault, Fault::kTime);
  EXPECT_THAT(trial.load("return 1").value().problem, HasSubstr("limits.script_seconds"));
  trial.sandbox.refill();
  EXPECT_FALSE(trial.load("return 1"));
}

/// Runs the source with a string of that size as its argument.
std::optional<Failure> run_on_string(Sandbox& sandbox, std::string_view source, std::size_t bytes) {
  return sandbox.run([&](lua_State* lua) {
    sandbox.compile(source, "trial.lua");
    push(lua, std::string(bytes, 'a'));
    lua_call(lua, 1, 0);
  });
}

TEST(Sandbox, ReadsTheClockMoreOftenWhileThereIsALargeString) {
  // With less than no time, the first reading stops it.
  Sandbox sandbox{{.seconds = -1}, process_seconds};
  const auto reads_clock = [&](int comparisons, std::size_t bytes) {
    EXPECT_FALSE(sandbox.run([](lua_State* lua) { lua_gc(lua, LUA_GCCOLLECT); }));
    sandbox.refill();
    const std::string source =
        "local a = ... for _ = 1, " + std::to_string(comparisons) + " do local _ = a < a end";
    const std::optional<Failure> failure = run_on_string(sandbox, source, bytes);
    sandbox.refill();
    return failure && failure->fault == Fault::kTime;
  };
  EXPECT_FALSE(reads_clock(100, 1000));
  EXPECT_TRUE(reads_clock(100, 40'000));
  EXPECT_TRUE(reads_clock(5, 1'000'000));
  EXPECT_FALSE(reads_clock(100, 1000)) << "the large ones are gone";
}

TEST(Sandbox, CountsAlikeWhetherOrNotAHugeStringIsLeftOver) {
  const auto left_after = [](std::size_t left_over, std::size_t bytes) {
    Sandbox sandbox{unhurried_limits(), process_seconds};
    EXPECT_FALSE(sandbox.run([&](lua_State* lua) {
      push(lua, std::string(left_over, 'a'));
      lua_setfield(lua, LUA_REGISTRYINDEX, "left over");
    }));
    sandbox.refill();
    EXPECT_FALSE(run_on_string(sandbox, "for _ = 1, 1270 do end", 0));
    EXPECT_FALSE(run_on_string(sandbox, "for _ = 1, 1270 do end", bytes));
    return sandbox.tick_left();
  };
  EXPECT_EQ(left_after(1'000'000, 0), left_after(0, 0));
  EXPECT_EQ(left_after(1'000'000, 1'000'000), left_after(0, 1'000'000));
}

TEST(Sandbox, ATickHasABudgetOfItsOwn) {
  Trial trial;
  ASSERT_FALSE(trial.load("return function() for _ = 1, 900000 do end end"));
  for (int call = 0; call < 5; ++call) ASSERT_FALSE(trial.call());
  for (int call = 0; call < 2; ++call) {
    EXPECT_THAT(trial.call().value().problem, HasSubstr("limits.script_instructions_per_tick"));
  }
  trial.sandbox.refill();
  EXPECT_FALSE(trial.call());
}

TEST(Sandbox, AnErrorHasItsLineAndTraceback) {
  Trial trial;
  const Failure failure =
      trial.load("local function inner()\n  return nil + 1\nend\ninner()").value();
  EXPECT_EQ(failure.line, 2);
  EXPECT_EQ(failure.problem, "attempt to perform arithmetic on a nil value");
  EXPECT_EQ(failure.traceback, "trial.lua:2 in inner < trial.lua:4");
  EXPECT_EQ(trial.load("#!/usr/bin/lua\n\nerror({})").value().line, 3);
  EXPECT_EQ(trial.load("\nx = = 1").value().line, 2);
  EXPECT_THAT(trial.load("local function f() tostring(setmetatable({}, {__tostring = f})) end f()")
                  .value()
                  .problem,
              HasSubstr("stack overflow"));
  EXPECT_EQ(result_of("return select(2, xpcall(error, string.upper, 'caught'))"), "CAUGHT");
}

TEST(Sandbox, KeysComeInOneOrder) {
  const std::string table =
      "local first, second = {'first'}, {'second'} local out = ''"
      "local t = {[second] = 1, b = 1, [true] = 1, [2] = 1, a = 1, [-1.5] = 1, [first] = 1, 1}";
  const std::string body =
      " do out = out .. (type(k) == 'table' and k[1] or tostring(k)) .. ' ' "
      "t[k] = nil end return out";
  EXPECT_EQ(result_of(table + "for k in pairs(t)" + body), "-1.5 1 2 a b true first second ");
  EXPECT_EQ(result_of(table + "for k in next, t" + body), "-1.5 1 2 a b true first second ");
}

TEST(Sandbox, SortKeepsTiesInOrder) {
  EXPECT_EQ(result_of(R"(
    local t = {}
    for i = 1, 500 do t[i] = {key = i * 7 % 5, place = i} end
    table.sort(t, function(a, b) return a.key < b.key end)
    for i = 2, #t do assert(t[i - 1].key * 1000 + t[i - 1].place < t[i].key * 1000 + t[i].place) end
    table.sort(t, function() return true end)
    return #t)"),
            "500");
}

TEST(Sandbox, ShowsNoAddressAndNoCollection) {
  EXPECT_EQ(result_of("return tostring({}) .. ('%% %5s %d %s'):format({}, 1, type)"),
            "table% table 1 function");
  EXPECT_THAT(result_of("return ('%-20p'):format({})"), HasSubstr("'%p' is left out"));
  EXPECT_THAT(result_of("setmetatable({}, {__gc = type})"), HasSubstr("'__gc' is left out"));
  EXPECT_THAT(result_of("setmetatable({}, {__mode = 'v'})"), HasSubstr("'__mode' is left out"));
  EXPECT_EQ(result_of(R"(
    local meta = {}
    local t = setmetatable({{}}, meta)
    meta.__mode = 'v'
    for i = 1, 100000 do local garbage = {i} end
    return type(t[1]) .. tostring(getmetatable(t) == meta))"),
            "tabletrue");
}

TEST(Sandbox, MatchesAndListsAreAsInStockLua) {
  const std::string source = R"(
    local seed, out = SEED, {}
    local function pick(list) seed = (seed * 1103515245 + 12345) % 2147483648
      return list[seed // 65536 % #list + 1] end
    local function some(list, most) local s = ''
      for _ = 1, pick(most) do s = s .. pick(list) end return s end
    local function note(...) local all = table.pack(...)
      for i = 1, all[1] and all.n or 1 do out[#out + 1] = tostring(all[i]) end end
    local letters = {'a', 'a', 'b', 'A', '1', ' ', '(', ')', ']', '-', '\0', '\200', '^', '.'}
    local items = {'a', 'b', '.', '%a', '%D', '%s', '%w', '%p', '%x', '%U', '%c', '%g', '%l', '*',
      '+', '-', '?', '*', '(', ')', '(.)', '(a*)', '()', '^', '$', '[ab]', '[^a]', '[]]', '[a-]',
      '[%d-b]', '[A-a]', '[', '%', '%b()', '%f[%w]', '%f[^a]', '%1', '%.', '%z'}
    for _ = 1, 500 do
      local s, p = some(letters, {0, 3, 6, 9}), some(items, {0, 1, 2, 2, 3, 4})
      local start = pick{1, 1, 2, -2, 0, 7, -20}
      note(pcall(string.find, s, p, start, pick{false, false, true}))
      note(pcall(string.match, s, p, start))
      note(pcall(string.gsub, s, p, pick{'', '<%0>', '%1%%', '%2', '%', {a = 1}, string.upper},
                 pick{1, 99, 99}))
      note(pcall(function() for a, b in s:gmatch(p, start) do note(a, b) end end))
      local list = {3, 1, 2}
      note(pcall(table.insert, list, pick{0, 1, 3, 4, 5}, 9))
      note(pcall(table.remove, list, pick{0, 1, 3, 4, 6}))
      table.sort(list)
      note(table.concat(list))
    end
    return table.concat(out, '|'))";
  for (int seed = 1; seed <= 40; ++seed) {
    const std::string seeded = "local SEED = " + std::to_string(seed) + source;
    ASSERT_EQ(result_of(seeded), stock_result_of(seeded)) << "seed " << seed;
  }
}

TEST(FrozenScript, NothingMadeWhileLoadingCanChange) {
  for (const char* source : {
           "return function() x = 1 end",
           "x = 1 return function() x = 2 end",
           "local t = {} return function() t.x = 1 end",
           "local t = {{1}} return function() t[1][1] = 2 end",
           "local t = {} return function() table.insert(t, 1) end",
           "local t = {} return function() rawset(t, 1, 1) end",
           "local t = {} return function() setmetatable(t, {}) end",
           "local t = {[{}] = 1} return function() next(t).x = 1 end",
           "local t = setmetatable({}, {}) return function() getmetatable(t).x = 1 end",
           ("local t = setmetatable({x = 1}, {__index = function(self) self.x = 2 end}) "
            "return function() return t.y end"),
           "return function() math.pi = 3 end",
       }) {
    EXPECT_THAT(frozen_result_of(source), HasSubstr("are frozen")) << source;
  }
  EXPECT_THAT(frozen_result_of("local f = ('a'):gmatch('.') return function() f() end"),
              HasSubstr("keeps an iterator"));
}

TEST(FrozenScript, FrozenTablesReadAsBefore) {
  EXPECT_EQ(frozen_result_of(R"(
    local Vec = {}
    local one = setmetatable({x = 1}, Vec)
    Vec.__index = Vec
    function Vec.__add(a, b) return setmetatable({x = a.x + b.x}, Vec) end
    function Vec:twice() return self + self end
    function string.shout(text) return text:upper() end
    local list = {'a', 'b', key = 'c'}
    return function()
      local out = one:twice():twice().x .. #list .. rawlen(list) .. rawget(list, 'key')
      for _, v in pairs(list) do out = out .. v end
      for _, v in ipairs(list) do out = out .. v end
      return (out .. table.concat(list) .. tostring(getmetatable(one) == Vec)):shout()
    end)"),
            "422CABCABABTRUE");
}

TEST(FrozenScript, AChangeToAnUpvalueIsRefused) {
  Trial trial;
  ASSERT_FALSE(
      trial.load("local count, nan = 0, 0 / 0\nreturn function() nan = nan count = count + 1 "
                 "return count, nan end",
                 true));
  for (int tick = 0; tick < 2; ++tick) {
    const Failure failure = trial.call().value();
    EXPECT_EQ(failure.fault, Fault::kState);
    EXPECT_THAT(failure.problem, HasSubstr("'count'"));
    EXPECT_EQ(failure.line, 2);
    EXPECT_EQ(trial.result, "");
  }
}

}  // namespace
}  // namespace sidestep::script::lua
