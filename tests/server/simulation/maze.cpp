#include "tests/server/simulation/maze.hpp"

#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

// In the order of their kinds: ground, wall, glass, trap, redirect, teleporter, belt.
constexpr std::string_view kMazeGlyphs = ".#gt>p=";
constexpr std::array<std::string_view, 9> kMazeRows{
    "##############",  //
    "#..t..g...t..#",  //
    "#.....g......#",  //
    "#t..>.g.===.t#",  //
    "#............#",  //
    "#gg.t...#.p..#",  //
    "#.......#....#",  //
    "#..t..g...t..#",  //
    "##############",
};

constexpr const char* kMazeScript = R"(
local function tally(by)
  return function(room, self, thing)
    if thing.type == "tile" then self.data.tiles = (self.data.tiles or 0) + by end
  end
end

return {
  on_start = function(room)
    for column = 2, 11, 3 do room:spawn("crate", column * 32, 4 * 32) end
    room:every(0.7, "coin")
  end,
  on_reload = function(room) room.data.edition = EDITION end,
  -- So that reloads give rooms one, and take it away.
  may_join = EDITION % 2 == 1 and function(room)
    room.data.asked = (room.data.asked or 0) + 1
    return math.random(4) > 1
  end or nil,
  on_command = function(room, name)
    local oldest = room:players()[1]
    if name == "kick" and oldest then oldest:kick() end
    if name == "lock" then room.locked = not room.locked end
  end,
  on_press = function(room, player) player:slide(math.random(-60, 60), math.random(-60, 60)) end,

  on_message = function(room, player, name, value)
    local expected = player.data.line == value.line and player.properties.heard % 1000 + 1 or 1
    assert(value.n == expected, "a message was lost or repeated")
    player.data.line, player.properties.heard = value.line, value.line * 1000 + value.n
  end,

  on_tick = function(room)
    for _, player in ipairs(room:players()) do
      assert(player.data.tiles == #player.locs, "entering and leaving do not add up")
    end
  end,

  timers = {
    coin = function(room)
      local coins = room:entities("coin")
      if #coins > 4 then coins[1]:despawn() end
      local place = room:free_place("coin")
      if place then room:spawn("coin", place) end
    end,
  },

  movers = { player = { on_entered = tally(1), on_exited = tally(-1) } },

  tiles = {
    glass = { on_bumped = function(room, tile) tile.kind = "ground" end },
    trap = {
      on_entered = function(room, tile, mover)
        local outer = room.move
        if not mover.is_player or not outer or outer.kind ~= "slide" then return end
        mover:jump_to({ x = 32 * math.random(1, 7) + 8, y = 6 * 32 + 8 })
        assert(room.move.cancelled, "a move outlived a later one of the same mover")
      end,
    },
  },
}
)";

}  // namespace

HostedWorld maze_world(int edition) {
  sim::TileMap map{.columns = static_cast<int>(kMazeRows[0].size()), .rows = kMazeRows.size()};
  map.kinds = {{.name = "ground"},
               {.name = "wall", .solid = true},
               {.name = "glass", .solid = true},
               {.name = "trap"},
               {.name = "redirect", .behaviour = sim::Redirect{sim::Heading::kSouth, 40}},
               {.name = "teleporter", .behaviour = sim::Teleport{{48, 48}}},
               {.name = "belt",
                .behaviour = sim::Conveyor{sim::Heading::kWest, sim::Fixed::from_pixels(2)}}};
  for (const std::string_view row : kMazeRows) {
    for (const char glyph : row) {
      map.cells.push_back(static_cast<sim::TileKindId>(kMazeGlyphs.find(glyph)));
    }
  }
  sim::Game game = sim::game_of(std::make_shared<const sim::TileMap>(std::move(map)));
  const sim::EntitySpec body{.size = {16, 16}, .speed = sim::Fixed::from_pixels(7)};
  game.entity_kinds = {
      {"player", body},
      {"crate", body, {.pushable = sim::Pushable{}}},
      {"coin", {.size = {8, 8}, .solid = false}, {.pickup = sim::Pickup{.counter = "coins"}}}};
  const config::WorldSettings settings{.name = "maze", .max_players = 4, .view = {256, 192}};
  return with_script(host_game(settings, std::move(game)),
                     "local EDITION = " + std::to_string(edition) + kMazeScript);
}

}  // namespace sidestep::server
