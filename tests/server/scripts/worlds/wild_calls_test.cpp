#include <set>
#include <string>

#include "sim/world/world_state.hpp"
#include "tests/server/scripts/api_names.hpp"
#include "tests/server/scripts/worlds/sets.hpp"

namespace sidestep::server {
namespace {

/// Uses members of the API at random, with arguments that are often absurd, from ticks and notices.
std::string wild_script() {
  std::string members;
  for (const std::string& name : api_names()) {
    const std::size_t mark = name.find_first_of(".:");
    if (!std::set<std::string>{"Room", "Entity", "Tile", "Area", "Line", "Sector"}.contains(
            name.substr(0, mark))) {
      continue;
    }
    members += "{'" + name.substr(0, mark) + "', '" + name.substr(mark + 1) + "', " +
               (name[mark] == ':' ? "true" : "false") + "},";
  }
  return "local members = {" + members + R"(}
    local numbers = {0, 1, 1, 2, 3, 9, -1, 16, 23, 0.5, 40, 100, -100, 300, 4096, 65535, 1 << 20,
                     -(1 << 20), 1 << 28, 1 << 30, -(1 << 30), 1e300, 0/0}
    local words = {'orc', 'crate', 'ghost', 'east', 'roll', 'climb', 'swim', 'ice', 'ground', 'shop'}
    local keys = {'x', 'y', 'up', 'elevation', 'damage', 'stun', 'aim', 'tag'}
    local function any(list) return list[math.random(#list)] end
    local function thing(room, class)
      if class == 'Room' then return room end
      if class == 'Entity' then return any(room:entities()) end
      if class == 'Area' then return room:area('shop') end
      if class == 'Tile' then return room:tile(math.random(0, 9), math.random(0, 4)) end
      return any(class == 'Line' and room:lines() or room:sectors())
    end
    local function value(room)
      local roll = math.random(12)
      if roll <= 5 then return any(numbers) end
      if roll == 6 then return any(words) end
      if roll == 7 then return thing(room, 'Entity') end
      if roll == 8 then return {[any(keys)] = any(numbers)} end
      if roll == 9 then return {x = any(numbers), y = any(numbers), elevation = any(numbers)} end
      if roll == 10 then return math.random(2) == 1 end
    end
    local function try(room)
      local class, name, is_method = table.unpack(any(members))
      local self = thing(room, class)
      if is_method then
        self[name](self, value(room), value(room), value(room), value(room), value(room))
      elseif self[name] == nil or math.random(2) == 1 then
        self[name] = value(room)
      end
    end
    local function meddle(room) pcall(try, room) end
    return {
      on_tick = function(room)
        if #room:entities() < 8 then
          room:spawn(any{'orc', 'orc', 'crate', 'ghost'}, math.random(0, 200), math.random(0, 140))
        end
        local done = 0
        for _ = 1, 40 do done = done + (pcall(try, room) and 1 or 0) end
        print(done)
      end,
      entities = {orc = {on_hit = meddle, on_struck = meddle, on_died = meddle,
                         on_move_state = meddle, on_respawned = meddle}},
      movers = {orc = {on_bumped = meddle, on_crossed = meddle, on_squished = meddle}}})";
}

class ScriptWildCalls : public testing::TestWithParam<sim::WorldKind> {};

TEST_P(ScriptWildCalls, LeaveAWorldThatCanBeRestoredAndGoesOnTheSame) {
  const auto world = set_of(GetParam(), wild_script());
  Stage original{world, patient_limits(), 7};
  const sim::PlayerIntent input{original.join(), {.stick = {127, 40}}};
  for (int round = 0; round < 20; ++round) {
    Transcript said;
    Simulation restored{world, 99, "first", patient_limits(), said};
    ASSERT_TRUE(restored.restore(original.game.world().save(), world->script)) << "round " << round;
    for (int tick = 0; tick < 10; ++tick) restored.tick({&input, 1});
    original.run(10, input);
    ASSERT_EQ(restored.world().hash(), original.game.world().hash()) << "round " << round;
  }
  int calls_that_worked = 0;
  for (const std::string& line : original.said.printed) calls_that_worked += std::stoi(line);
  EXPECT_GT(calls_that_worked, 1000);
}

INSTANTIATE_TEST_SUITE_P(Kinds, ScriptWildCalls,
                         testing::Values(sim::WorldKind::kTopDown, sim::WorldKind::kSideView,
                                         sim::WorldKind::kIsometric, sim::WorldKind::kSectors));

}  // namespace
}  // namespace sidestep::server
