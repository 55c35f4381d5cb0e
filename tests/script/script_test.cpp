// This program links only sidestep_script, as a client would, and gives it all that it needs.

#include "script/script.hpp"

#include <gmock/gmock.h>

#include <cctype>

#include "script/players.hpp"

namespace sidestep::script {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

/// Each reading is a second after the last.
double racing_clock() {
  static double seconds = 0;
  return ++seconds;
}

std::optional<std::string> refuse_shouting(std::string_view name, const sim::Value& /*value*/) {
  if (name == "shout") return "no shouting";
  return std::nullopt;
}

std::size_t bytes_of_text(const sim::Value& value) { return value.string()->size(); }
std::string quote_text(const sim::Value& value) { return '"' + *value.string() + '"'; }

std::string lower_case(std::string_view name) {
  std::string folded{name};
  for (char& letter : folded) letter = static_cast<char>(std::tolower(letter));
  return folded;
}

/// A row of four tiles, of which the second is "ice".
std::shared_ptr<const sim::Game> rink() {
  sim::TileMap map{.columns = 4, .rows = 1, .cells = {0, 1, 0, 0}};
  map.kinds.push_back({.name = "ice"});
  sim::Game game;
  game.levels = {{"rink", std::make_shared<sim::TileMap>(map)}};
  game.entity_kinds = {{"player", {.size = {16, 16}}}, {"puck"}};
  return std::make_shared<const sim::Game>(game);
}

struct ScriptAlone : testing::Test, Host {
  void send(sim::EntityId, const std::string& name, const sim::Value&) override {
    said.push_back("sent " + name);
  }
  void emit(const std::string& name, const std::string& json) override {
    said.push_back(name + ' ' + json);
  }
  void print(const std::string& line) override { said.push_back(line); }
  void failed(Fault, const std::string& message) override { said.push_back(message); }

  std::variant<std::unique_ptr<Script>, Failure> try_load(std::string_view text) {
    return Script::load("rules/rink.lua", text, world, setup, *this);
  }
  std::unique_ptr<Script> load(std::string_view text) { return std::get<0>(try_load(text)); }

  sim::World world{rink()};
  script::Setup setup{
      .world_name = "rink",
      .room_name = "first",
      .tick_rate = 30,
      .limits = {.seconds = 2.5},
      .most_entities = 10,
      .most_message_bytes = 5,
      .services = {racing_clock, refuse_shouting, bytes_of_text, quote_text, lower_case}};
  std::vector<std::string> said;
};

TEST_F(ScriptAlone, RedirectsAMoverInMidMove) {
  const auto script = load(R"(return {tiles = {ice = {on_entered = function(room, tile, mover)
    room.data.fell = mover.name
    mover:jump_to(100, 8)
  end}}})");
  world.set_behaviours(script->behaviours());
  const sim::EntityId player =
      spawn_player(world, {.kind = sim::kPlayerKind, .at = sim::position_of({0, 8})}, {"Ann"});

  EXPECT_EQ(world.slide(player, sim::pixels(30, 0)).outcome, sim::Outcome::kCancelled);
  script->end_step();
  EXPECT_EQ(sim::pixel_of(world.find(player)->position), (sim::Point{100, 8}));
  EXPECT_EQ(world.room_data().get("fell"), sim::Value{"Ann"});
  EXPECT_THAT(said, testing::IsEmpty());
}

TEST_F(ScriptAlone, AsksItsHostWhatMayGoOut) {
  const auto script = load(R"(return {on_join = function(room, player)
    local function try(...) print((select(2, pcall(...)))) end
    room:broadcast('hello', 'small')
    room:emit('won', 'Ann')
    try(room.broadcast, room, 'shout', '')
    try(room.broadcast, room, 'hello', 'larger')
  end})");
  script->on_join(spawn_player(world, {.kind = sim::kPlayerKind}, {}), {});
  EXPECT_THAT(said, ElementsAre("sent hello", R"(won "Ann")", "no shouting",
                                "it takes 6 bytes, more than limits.message_bytes (5)"));
}

TEST_F(ScriptAlone, NamesTheArgumentAndTheOptionOfABadValue) {
  const std::pair<std::string, std::string> cases[] = {
      {"e:hit{damage = 1, attacker = 5}",
       "bad argument #1 to 'hit' (option 'attacker': expected Entity, but got 5)"},
      {"e.hit(e, {ranged = 1})",
       "bad argument #2 to 'hit' (option 'ranged': expected true or false, but got 1)"},
      {"e:hit{knockback = {x = 1, up = 'far'}}",
       "bad argument #1 to 'hit' (option 'knockback.up': expected a speed, but got string)"},
      {"room:cast_ray(0, 0, 9, 9, {ignore = room})",
       "bad argument #5 to 'cast_ray' (option 'ignore': expected Entity, but got Room)"},
      {"room:spawn('puck', e, {data = {a = print}})",
       "bad argument #3 to 'spawn' (option 'data': data.a is a function)"},
      {"e:jump_to{x = 1, y = 2, level = {}}",
       "bad argument #1 to 'jump_to' (option 'level': expected string, but got table)"},
      {"e.velocity = {x = true}", "option 'x': expected a speed, but got boolean"},
      // These are about no option, though one has been read, or is being read by another call.
      {"e:jump_to({x = 1, y = 2}, 5)", "expected the name of a direction, but got 5"},
      {"e:hit{knockback = setmetatable({}, {__index = function() e:get_dir(5) end})}",
       "bad argument #1 to 'get_dir' (Entity expected, got number)"},
  };
  const sim::EntityId player = spawn_player(world, {.kind = sim::kPlayerKind}, {});
  for (const auto& [body, problem] : cases) {
    said.clear();
    load("return {on_join = function(room, e) " + body + " end}")->on_join(player, {});
    EXPECT_THAT(
        said, ElementsAre(StartsWith("rules/rink.lua:1: in on_join: " + problem + " (traceback")));
  }
}

TEST_F(ScriptAlone, StopsByItsHostsClock) {
  load("return {on_tick = function() while true do end end}")->on_tick();
  EXPECT_THAT(
      said, ElementsAre(StartsWith(
                "rules/rink.lua:1: in on_tick: the script went past limits.script_seconds (2.5)")));
  EXPECT_EQ(unrepeatable_failures, 1);
}

TEST_F(ScriptAlone, GivesEveryFaultInLoading) {
  const auto failure = std::get<Failure>(try_load("return {\nON_TICK = print,\ntiles = 1}"));
  EXPECT_EQ(failure.line, 2);
  EXPECT_EQ(failure.problem,
            "there is no handler 'ON_TICK'; did you mean 'on_tick'?\n"
            "rules/rink.lua:3: tiles must be a table, not a number");
}

TEST_F(ScriptAlone, FailsToLoadWithTooLittleMemoryForLuaItself) {
  for (setup.limits.memory_bytes = 100; setup.limits.memory_bytes < 8000;
       setup.limits.memory_bytes += 100) {
    EXPECT_EQ(std::get<Failure>(try_load("return {}")).fault, Fault::kMemory);
  }
}

}  // namespace
}  // namespace sidestep::script
