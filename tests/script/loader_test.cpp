// `require` in a plain sandbox, with files that are only in memory.

#include "script/loader.hpp"

#include <gmock/gmock.h>

#include "script/sandbox/frozen.hpp"
#include "script/sandbox/sandbox.hpp"

namespace sidestep::script::lua {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

double stopped_clock() { return 0; }

/// The files are by name, and the first to run is "main.lua".
struct ModularProgram {
  explicit ModularProgram(std::map<std::string, ModuleFile> given) : files{std::move(given)} {}

  /// Loads and freezes it. If it returns a function, calls that. Gives the result, or the failure.
  std::string run(std::string_view text) {
    failure = sandbox.run([&](lua_State* lua) {
      loader.run(lua, "main.lua", text);
      freeze_script(lua);
      lua_setfield(lua, LUA_REGISTRYINDEX, "main");
    });
    return failure ? describe_failure() : call();
  }

  std::string call() {
    std::string result;
    failure = sandbox.run([&](lua_State* lua) {
      if (lua_getfield(lua, LUA_REGISTRYINDEX, "main") == LUA_TFUNCTION) lua_call(lua, 0, 1);
      result = luaL_tolstring(lua, -1, nullptr);
    });
    return failure ? describe_failure() : result;
  }

  [[nodiscard]] std::string describe_failure() const {
    return concat({failure->module, ":", failure->line, ": ", failure->problem});
  }

  ModuleFile open(const std::string& file) {
    opened.push_back(file);
    return files.contains(file) ? files.at(file) : ModuleFile{};
  }

  std::map<std::string, ModuleFile> files;
  std::vector<std::string> opened;
  Loader loader{{.open = [this](const std::string& file) { return open(file); }}};
  Sandbox sandbox{{}, stopped_clock};
  std::optional<Failure> failure;
};

ModularProgram program_of(const std::map<std::string, std::string_view>& texts) {
  return ModularProgram{{texts.begin(), texts.end()}};
}

TEST(Require, RunsAModuleOnceUnderEachOfItsNames) {
  auto program = program_of({{"rules/init.lua", "runs = (runs or 0) + 1 return {...}"}});
  EXPECT_EQ(program.run(R"(
    local rules = require 'rules'
    assert(rules == require 'rules' and rules == require 'rules.init')
    assert(rules == require 'rules/init' and select('#', require 'rules') == 1)
    return runs .. ' ' .. table.concat(rules, ' '))"),
            "1 rules rules/init.lua");
}

TEST(Require, GivesTrueForNothingAndKeepsFalse) {
  auto program = program_of({{"none.lua", ""}, {"no.lua", "n = (n or 0) + 1 return false"}});
  EXPECT_EQ(
      program.run("return ('%s %s %s %d'):format(require 'none', require 'no', require 'no', n)"),
      "true false false 1");
}

TEST(Require, GivesDataThatMayBeChangedUntilTheScriptHasLoaded) {
  sim::Table sword;
  sword.set("damage", 3);
  ModularProgram program{{{"sword.json", sim::Value{sword}}}};
  EXPECT_THAT(program.run("local sword = require 'sword' sword.damage = sword.damage + 1\n"
                          "return function() assert(sword.damage == 4) sword.damage = 5 end"),
              StartsWith(":2: cannot set 'damage': globals, and tables made while loading"));
}

TEST(Require, InAHandlerGivesOnlyWhatIsLoaded) {
  const std::map<std::string, std::string_view> texts{{"a.lua", "return 'A'"}};
  EXPECT_EQ(program_of(texts).run("require 'a' return function() return require 'a' end"), "A");
  auto late = program_of(texts);
  EXPECT_EQ(late.run("return function() return (require 'a') end"),
            ":1: module 'a' is not loaded: require it at the top of a file, outside any handler");
  EXPECT_THAT(late.opened, testing::IsEmpty());
}

TEST(Require, LeavesNoStateInAModuleThatNobodyKept) {
  const char* script = "require 'a' return function() return (require 'a'.count()) end";
  auto in_table = program_of({{"a.lua", "local t = {}\nreturn {count = function() t.n = 1 end}"}});
  EXPECT_THAT(in_table.run(script), StartsWith("a.lua:2: cannot set 'n': globals, and tables"));

  auto in_local = program_of(
      {{"a.lua",
        "local n = 0\nreturn {count = function() assert(n == 0)\nn = n + 1\nreturn n end}"}});
  EXPECT_THAT(in_local.run(script), StartsWith("a.lua:3: cannot set 'n': locals from outside"));
  EXPECT_THAT(in_local.call(), StartsWith("a.lua:3: cannot set 'n'")) << "it was put back";
}

TEST(Require, NamesTheFileThatChangedALocalAfterACallIntoAnother) {
  auto program = program_of({{"a.lua", "\n\n\nreturn function() return 1 end"}});
  EXPECT_THAT(program.run("local one, n = require 'a', 0\nreturn function() n = one() end"),
              StartsWith(":2: cannot set 'n'"));
}

TEST(Require, NamesTheFileAndLineOfEveryFailure) {
  const std::pair<std::string_view, std::string> cases[] = {
      {"\nx = = 1", "b/c.lua:2: unexpected symbol near '='"},
      {"\n\nerror('early')", "b/c.lua:3: early"},
      {"return function()\nreturn nil + 1 end", "b/c.lua:2: attempt to perform arithmetic"},
      {"return function()\nerror({}) end", "b/c.lua:2: a table was raised"},
      {"return function()\nerror('yours', 2) end", ":5: yours"},
      {"return function()\nwhile true do end end",
       "b/c.lua:2: the script went past limits.script_i"},
      {"return function()\nlocal _ = ('x'):rep(1 << 30) end", "b/c.lua:2: the script went past"},
      {"\nrequire 'gone'", "b/c.lua:2: there is no module 'gone'"},
  };
  for (const auto& [text, failure] : cases) {
    EXPECT_THAT(program_of({{"b/c.lua", text}})
                    .run("local c = require 'b.c'\n\n\nreturn function()\nc() end"),
                StartsWith(failure));
  }
}

TEST(Require, TellsApartFilesWhoseNamesLuaWouldShorten) {
  const std::string one = std::string(55, 'p') + "/one/" + std::string(55, 's');
  const std::string two = std::string(55, 'p') + "/two/" + std::string(55, 's');
  const std::string first = "return function() require '" + two + "'() end, require '" + two + "'";
  auto program =
      program_of({{one + ".lua", first}, {two + ".lua", "return function()\nerror('far') end"}});
  EXPECT_EQ(program.run("local f = require '" + one + "'\nf()"), two + ".lua:2: far");
  EXPECT_THAT(program.failure->traceback,
              StartsWith(two + ".lua:2 < " + one + ".lua:1 in f < main.lua:2"));
}

TEST(Require, NamesAWholeCycle) {
  const std::map<std::string, std::string_view> texts{{"a.lua", "require 'x.b'"},
                                                      {"x/b.lua", "\nrequire 'a'"},
                                                      {"up.lua", "require 'main'"},
                                                      {"main.lua", ""},
                                                      {"main.toml", ""}};
  EXPECT_EQ(program_of(texts).run("require 'a'"),
            "x/b.lua:2: modules require one another in a cycle: a > x.b > a");
  EXPECT_THAT(program_of(texts).run("require 'up'"), HasSubstr("cycle: main > up > main"));
}

TEST(Require, AModuleThatFailedIsNoCycleWhenItIsTriedAgain) {
  auto program = program_of({{"a.lua", "assert(ready) return 'done'"}});
  EXPECT_EQ(program.run("assert(not pcall(require, 'a')) ready = true return require 'a'"), "done");
}

TEST(Require, AsksForNoFileUnderANameThatCouldLeaveTheFolder) {
  for (const std::string name : {"../x", "..x", "a/../../x", "/etc/x", "./x", "a..b", "a.", "",
                                 R"(..\\x)", R"(a\\b)", "C:x", R"(a\0b)", R"(a\nb)", R"(\255)"}) {
    auto program = program_of({});
    EXPECT_THAT(program.run("require '" + name + "'"),
                StartsWith(":1: require cannot leave the script's folder"))
        << name;
    EXPECT_THAT(program.opened, testing::IsEmpty()) << name;
  }
  EXPECT_THAT(program_of({}).run("require()"), HasSubstr("string expected"));
}

TEST(Require, BoundsTheLengthNumberAndDepthOfModules) {
  EXPECT_THAT(program_of({}).run("require(('a'):rep(129))"), HasSubstr("at most 128 bytes"));
  const auto asking = [](int count) {
    return program_of({}).run(concat({"for i = 1, ", count, " do pcall(require, 'm' .. i) end"}));
  };
  EXPECT_EQ(asking(1000), "nil");
  EXPECT_EQ(asking(1001), ":1: a script may require at most 1000 modules");

  std::map<std::string, std::string_view> chain{{"0.lua", "return 'bottom'"}};
  for (int link = 1; link <= 32; ++link)
    chain[concat({link, ".lua"})] = "return (require(... - 1))";
  EXPECT_EQ(program_of(chain).run("return require '31'"), "bottom");
  EXPECT_THAT(program_of(chain).run("return require '32'"), HasSubstr("at most 32 deep"));
}

}  // namespace
}  // namespace sidestep::script::lua
