#pragma once

#include "script/api/context.hpp"
#include "sim/core/boxes.hpp"

// What the world's work for a script costs, where it grows with a body's size or with a crowd.

namespace sidestep::script::lua {

inline constexpr std::int64_t kCostOfMeeting = 4;
/// So that one handler can still spawn and set up a thousand on one spot. A larger crowd shows in
/// the script's CPU time, which has a limit of its own.
inline constexpr std::int64_t kMostMeetingsPaidFor = 48;
/// A body that is no larger than a tile touches no more than these.
inline constexpr std::int64_t kTilesPaidFor = 9;

inline std::int64_t tiles_in(lua_State* lua, const sim::Box& box, sim::LevelId level) {
  const sim::TileMap& map = world_of(lua).map(level);
  const auto across = [](std::int64_t pixels, int tile, int most) {
    return std::clamp<std::int64_t>(pixels / tile + 2, 0, most);
  };
  return across(box.right - box.left, map.tile.width, map.columns) *
         across(box.bottom - box.top, map.tile.height, map.rows);
}

inline std::int64_t unpaid_tiles_in(lua_State* lua, const sim::Box& box, sim::LevelId level) {
  return std::max<std::int64_t>(tiles_in(lua, box, level) - kTilesPaidFor, 0);
}

/// The first is likely to be the body itself.
inline std::int64_t others_in(lua_State* lua, const sim::Box& box, sim::LevelId level) {
  return std::clamp<std::int64_t>(std::ssize(world_of(lua).entities_in(box, level)) - 1, 0,
                                  kMostMeetingsPaidFor);
}

/// For looking at every tile in the box.
inline void charge_for_box(lua_State* lua, const sim::Box& box, sim::LevelId level) {
  charge(lua, 10 + tiles_in(lua, box, level));
}

/// For the tiles that a body covers, beyond the few that a call's own cost pays for.
inline void charge_for_tiles_under(lua_State* lua, const sim::Box& box, sim::LevelId level) {
  charge(lua, unpaid_tiles_in(lua, box, level));
}

/// For putting something down or taking it up there: those tiles, and the entities that it meets.
inline void charge_for_overlaps(lua_State* lua, const sim::Box& box, sim::LevelId level) {
  charge_for_tiles_under(lua, box, level);
  charge(lua, kCostOfMeeting * others_in(lua, box, level));
}

inline void charge_for_overlaps(lua_State* lua, const sim::Entity& entity) {
  charge_for_overlaps(lua, entity.box(), entity.position.level);
}

/// Where an entity was before a move.
struct MoveStart {
  explicit MoveStart(const sim::Entity& entity)
      : id{entity.id}, box{entity.box()}, level{entity.position.level}, jumps{entity.jumps} {}

  sim::EntityId id;
  sim::Box box;
  sim::LevelId level;
  std::uint32_t jumps;
};

/// For all that it has met since, over so many pixels.
inline void charge_for_move(lua_State* lua, const MoveStart& start, std::int64_t pixels) {
  const sim::Entity* mover = world_of(lua).find(start.id);
  if (mover == nullptr || mover->jumps != start.jumps || mover->position.level != start.level) {
    charge(lua, pixels / 32);
    charge_for_overlaps(lua, start.box, start.level);
    if (mover != nullptr) charge_for_overlaps(lua, *mover);
    return;
  }
  // A slide looks again at what is around it as it goes.
  const sim::Box end = mover->box();
  const sim::Box path = sim::grown(sim::hull(start.box, end), 1);
  const std::int64_t tiles = unpaid_tiles_in(lua, end, start.level);
  const std::int64_t looks = 1 + std::min<std::int64_t>(pixels, 256) / 16;
  charge(lua, pixels / 32 + tiles * (1 + pixels / 32) +
                  kCostOfMeeting * others_in(lua, path, start.level) * looks);
}

/// For a search for a free place, which looks further among more entities and furthest in vain.
inline void charge_for_search(lua_State* lua, sim::LevelId level, bool found) {
  constexpr std::int64_t kMostPlacesTried = 1 << 16;
  const sim::World& world = world_of(lua);
  const std::int64_t tried =
      found ? std::ssize(world.entities()) / 4
            : std::min<std::int64_t>(4 * std::ssize(world.map(level).cells), kMostPlacesTried);
  charge(lua, kCostOfMeeting * tried);
}

}  // namespace sidestep::script::lua
