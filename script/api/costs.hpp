#pragma once

#include "script/api/context.hpp"

// What the world's work for a script costs, where it grows with a body's size or with a crowd.

namespace sidestep::script::lua {

/// In instructions, for what goes to the log.
inline constexpr int kCostOfLoggedByte = 4;

/// For looking at every tile in the box.
void charge_for_box(lua_State* lua, const sim::Box& box, sim::LevelId level);
/// For the tiles that a body covers, beyond the few that a call's own cost pays for.
void charge_for_tiles_under(lua_State* lua, const sim::Box& box, sim::LevelId level);
/// For putting something down or taking it up there: those tiles, and the entities that it meets.
void charge_for_overlaps(lua_State* lua, const sim::Box& box, sim::LevelId level);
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
void charge_for_move(lua_State* lua, const MoveStart& start, std::int64_t pixels);

/// For a search for a free place, which looks further among more entities and furthest in vain.
void charge_for_search(lua_State* lua, sim::LevelId level, bool found);

}  // namespace sidestep::script::lua
