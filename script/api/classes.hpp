#pragma once

#include <span>

#include "script/api/context.hpp"
#include "script/sandbox/key_order.hpp"

// Rooms, entities, tiles, areas, lines and sectors, as a script holds them. One thing is always the
// same userdata, so `==` works, and so does using one as a key.

namespace sidestep::script::lua {

/// The object is at index 1. `get` pushes one value, and `set` finds its value at index 3.
struct Field {
  const char* name;
  void (*get)(lua_State*);
  void (*set)(lua_State*) = nullptr;
};

/// Makes a method of a function that serves several, without a copy of that function for each.
template <auto kFunction, auto kArgument>
int with(lua_State* lua) {
  return kFunction(lua, kArgument);
}

std::span<const Field> room_fields();
std::span<const Field> tile_fields();
std::span<const Field> area_fields();
std::span<const Field> line_fields();
std::span<const Field> sector_fields();
std::span<const Field> entity_fields();
std::span<const Field> spec_fields();  ///< Also an entity's, as are the next.
std::span<const Field> character_fields();
std::span<const Field> intent_fields();
std::span<const luaL_Reg> room_methods();
std::span<const luaL_Reg> room_queries();
std::span<const luaL_Reg> room_sector_methods();
std::span<const luaL_Reg> tile_methods();
std::span<const luaL_Reg> line_methods();
std::span<const luaL_Reg> sector_methods();
std::span<const luaL_Reg> entity_methods();
std::span<const luaL_Reg> entity_moves();
std::span<const luaL_Reg> character_methods();
std::span<const luaL_Reg> intent_methods();
std::span<const luaL_Reg> properties_metamethods();
/// The `set` of an entity's `properties`.
void replace_properties(lua_State* lua);

/// Its members come in groups, each from one file. The groups that it does not need are empty.
struct ClassDescription {
  const char* name;
  std::array<std::span<const Field>, 4> fields;
  std::array<std::span<const luaL_Reg>, 4> methods;
};
/// In the order of `Class`.
const std::array<ClassDescription, kClassCount>& class_descriptions();

/// Defines the classes, `print` and `math.random`.
void open_api(lua_State* lua);

/// The class, and then an entity's birth, slot and generation; a tile's level, row and column;
/// an area's id; or a line's or a sector's level and index.
using Handle = UserdataRank;

/// Whether a handle that was read from saved data could be one of this game's.
bool is_possible(const sim::Game& game, const Handle& handle);
void push_handle(lua_State* lua, const Handle& handle);
/// Null unless the value is of that class.
const Handle* to_handle(lua_State* lua, int index, Class wanted);
/// Raises an error unless it is.
const Handle& handle_at(lua_State* lua, int index, Class wanted);

/// Pushes nil for an entity that is gone.
void push_entity(lua_State* lua, sim::EntityId id);
void push_tile(lua_State* lua, sim::Cell cell, sim::LevelId level);
void push_thing(lua_State* lua, const sim::Thing& thing);

template <class Things>
void push_things(lua_State* lua, const Things& things) {
  Sandbox::of(lua).charge(4 * std::ssize(things));
  lua_createtable(lua, static_cast<int>(things.size()), 0);
  lua_Integer place = 0;
  for (const auto& thing : things) {
    push_thing(lua, thing);
    lua_rawseti(lua, -2, ++place);
  }
}

/// Pushes the things, or only those of the kind that the optional argument names. Returns 1.
int push_of_kind(lua_State* lua, int kind_index, std::vector<sim::Thing> things);

sim::EntityId id_of(const Handle& entity);
/// The id that scripts and clients know an entity by.
inline std::int64_t number_of(const Handle& entity) { return entity[1] + 1; }
/// Raises an error if the entity is gone. The reference lasts until the next spawn, which even a
/// read from one of the script's tables may cause.
const sim::Entity& entity_of(lua_State* lua, const Handle& handle);
inline const sim::Entity& entity_at(lua_State* lua, int index) {
  return entity_of(lua, handle_at(lua, index, Class::kEntity));
}
inline bool is_player(const sim::Entity& entity) { return entity.spec.kind == sim::kPlayerKind; }
/// Also raises an error if it is no character.
sim::EntityId character_at(lua_State* lua, int index);
/// With the kind that it has now.
sim::Tile tile_at(lua_State* lua, int index);
sim::Line line_at(lua_State* lua, int index);
sim::Sector sector_at(lua_State* lua, int index);
/// The least box that holds the sector. It charges for reading the level's lines.
sim::Box box_of_sector(lua_State* lua, sim::Sector sector);

/// The name of its kind.
std::string_view kind_of(const sim::World& world, const sim::Thing& thing);
inline constexpr std::string_view kOutsideKind = "outside";

}  // namespace sidestep::script::lua
