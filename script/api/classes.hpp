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

/// Those members of a class that one file defines.
struct Members {
  std::span<const Field> fields;
  std::span<const luaL_Reg> methods;
};
extern const Members kRoomMembers;
extern const Members kRoomQueryMembers;
extern const Members kRoomSectorMembers;
extern const Members kRoomAdmissionMembers;
extern const Members kSpectatorMembers;
extern const Members kSpectatorRightMembers;
extern const Members kTeamMembers;
extern const Members kTileMembers;
extern const Members kAreaMembers;
extern const Members kLineMembers;
extern const Members kSectorMembers;
extern const Members kEntityMembers;
extern const Members kSpecMembers;  ///< Also an entity's, as are the rest.
extern const Members kMoveMembers;
extern const Members kCharacterMembers;
extern const Members kIntentMembers;
extern const Members kSeatMembers;
extern const Members kSaveAndTransferMembers;
extern const Members kVisibilityMembers;

// What a script makes known outside its room. Each raises an error for what cannot go.
int entity_send(lua_State* lua);
int entity_broadcast(lua_State* lua);
/// The name is at index 2, and the value at 3.
int send_to_players(lua_State* lua, std::span<const sim::EntityId> players);
int room_broadcast(lua_State* lua);
int room_emit(lua_State* lua);
int print_line(lua_State* lua);

/// `math.random`, which draws on the world, or on the subject's own generator.
int draw_random(lua_State* lua);

struct ClassDescription {
  const char* name;
  std::vector<Field> fields;
  std::vector<luaL_Reg> methods;
};
/// In the order of `Class`.
const std::array<ClassDescription, kClassCount>& class_descriptions();

/// Makes the classes, and defines `print` and `math.random`.
void open_api(lua_State* lua);

/// The class, and then an entity's birth, slot and generation; a tile's level, row and column;
/// an area's id; a line's or a sector's level and index; or for a team, two numbers that its name
/// gives, and its place in `Context::team_names`.
using Handle = UserdataRank;

/// Whether a handle that was read from saved data could be one of this game's.
bool is_possible(const sim::Game& game, const Handle& handle);
void push_handle(lua_State* lua, const Handle& handle);
/// Null unless the value is of that class.
const Handle* to_handle(lua_State* lua, int index, Class wanted);
/// Raises an error unless it is.
const Handle& handle_at(lua_State* lua, int index, Class wanted);

// `push` is overloaded for each type that has only one form in Lua; see also arguments.hpp.

/// Pushes nil for an entity that is gone.
void push(lua_State* lua, sim::EntityId id);
void push(lua_State* lua, const sim::Thing& thing);

/// Pushes a list. Returns 1, as a method must.
int push_things(lua_State* lua, const auto& things) {
  charge(lua, 4 * std::ssize(things));
  lua_createtable(lua, static_cast<int>(things.size()), 0);
  lua_Integer place = 0;
  for (const auto& thing : things) {
    push(lua, thing);
    lua_rawseti(lua, -2, ++place);
  }
  return 1;
}

/// Pushes the things, or only those of the kind that the optional argument names.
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
inline sim::EntityId id_at(lua_State* lua, int index) { return entity_at(lua, index).id; }
inline sim::EntityId own_id(lua_State* lua) { return id_at(lua, 1); }
inline bool is_player(const sim::Entity& entity) { return entity.spec.kind == sim::kPlayerKind; }
/// As `own_id`, but also raises an error if it is no character.
sim::EntityId own_character(lua_State* lua);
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
