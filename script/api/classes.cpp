#include "script/api/classes.hpp"

#include "script/api/arguments.hpp"
#include "script/api/predicted.hpp"
#include "script/api/teams.hpp"

namespace sidestep::script::lua {
namespace {

ClassDescription describe_class(const char* name, std::initializer_list<Members> parts) {
  ClassDescription whole{.name = name};
  for (const auto& [fields, methods] : parts) {
    for (const Field& field : fields) whole.fields.push_back(field);
    for (const luaL_Reg& method : methods) whole.methods.push_back(method);
  }
  return whole;
}

const Handle& own_handle(lua_State* lua) { return *static_cast<Handle*>(lua_touserdata(lua, 1)); }

/// Pushes a method and returns null, or returns a field. The members are the first upvalue.
const Field* find_member(lua_State* lua) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
    return static_cast<const Field*>(lua_touserdata(lua, -1));
  }
  const ClassDescription& description = class_descriptions()[own_handle(lua)[0]];
  const auto type = static_cast<Class>(own_handle(lua)[0]);
  const NameList members = joined(names_of(description.fields), names_of(description.methods));
  charge(lua, 8 * std::ssize(members));
  if (place_in(members, text_at(lua, 2)) < members.size()) {
    reject_in_predicted(lua, concat({"'", text_at(lua, 2), "'"}));
  }
  const bool has_data =
      (type == Class::kRoom || type == Class::kEntity) && !Context::of(lua).is_predicted();
  raise(lua, {unknown_name(lua, concat({description.name, " field"}), text_at(lua, 2), members),
              has_data ? " Your own go in .data." : ""});
}

int get_member(lua_State* lua) {
  if (const Field* field = find_member(lua)) field->get(lua);
  return 1;
}

int set_member(lua_State* lua) {
  const Field* field = find_member(lua);
  if (field == nullptr || field->set == nullptr) {
    raise(lua, {"'", text_at(lua, 2), "' is read-only"});
  }
  field->set(lua);
  return 0;
}

/// The second upvalue has the names of the members whose access is `Access::kOwn`.
template <lua_CFunction Use>
int guarded(lua_State* lua) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(2)) != LUA_TNIL) check_own(lua, text_at(lua, 2));
  lua_pop(lua, 1);
  return Use(lua);
}

int handle_to_text(lua_State* lua) {
  const Handle& handle = own_handle(lua);
  const sim::World& world = world_of(lua);
  std::string text = class_descriptions()[handle[0]].name;
  if (to_handle(lua, 1, Class::kEntity) != nullptr) {
    const bool gone = world.find(id_of(handle)) == nullptr;
    text = concat({gone ? "gone" : kind_of(world, id_of(handle)), " ", number_of(handle)});
  } else if (to_handle(lua, 1, Class::kTile) != nullptr) {
    text = concat({"tile ", handle[3], ",", handle[2]});
  } else if (to_handle(lua, 1, Class::kArea) != nullptr) {
    text = concat({"area ", world.game().areas[handle[1]].name});
  } else if (to_handle(lua, 1, Class::kTeam) != nullptr) {
    text = concat({"team ", name_of_team(lua, 1)});
  } else if (to_handle(lua, 1, Class::kLine) != nullptr) {
    text = concat({"line ", handle[2]});
  } else if (to_handle(lua, 1, Class::kSector) != nullptr) {
    text = concat({"sector ", handle[2]});
  } else if (to_handle(lua, 1, Class::kSpectator) != nullptr) {
    text = concat({"spectator ", handle[1]});
  }
  return push_all(lua, text);
}

void push_class_metatable(lua_State* lua, Class type) {
  const ClassDescription& description = class_descriptions()[static_cast<std::size_t>(type)];
  const bool is_predicted = Context::of(lua).is_predicted();
  lua_newtable(lua);
  set_field(lua, "__name", description.name);
  lua_newtable(lua);  // The members.
  lua_newtable(lua);  // The names of those that `check_own` guards.
  const auto add_member = [&](const char* name) {
    const Access access = is_predicted ? predicted_access(type, name) : Access::kAll;
    access == Access::kNone ? lua_pop(lua, 1) : lua_setfield(lua, -3, name);
    if (access == Access::kOwn) set_field(lua, name, true);
  };
  for (const Field& field : description.fields) {
    lua_pushlightuserdata(lua, const_cast<Field*>(&field));
    add_member(field.name);
  }
  for (const luaL_Reg& method : description.methods) {
    lua_pushcfunction(lua, method.func);
    add_member(method.name);
  }
  const luaL_Reg metamethods[] = {{"__index", is_predicted ? guarded<get_member> : get_member},
                                  {"__newindex", is_predicted ? guarded<set_member> : set_member},
                                  {"__tostring", handle_to_text},
                                  {nullptr, nullptr}};
  luaL_setfuncs(lua, metamethods, 2);
}

void push_weak_table(lua_State* lua) {
  lua_newtable(lua);
  lua_newtable(lua);
  set_field(lua, "__mode", "v");
  lua_setmetatable(lua, -2);
}

}  // namespace

const std::array<ClassDescription, kClassCount>& class_descriptions() {
  static const std::array<ClassDescription, kClassCount> kDescriptions{
      describe_class("Room",
                     {kRoomMembers, kRoomQueryMembers, kRoomSectorMembers, kRoomAdmissionMembers}),
      describe_class("Tile", {kTileMembers}),
      describe_class("Entity",
                     {kEntityMembers, kSpecMembers, kMoveMembers, kCharacterMembers, kIntentMembers,
                      kSeatMembers, kSaveAndTransferMembers, kVisibilityMembers}),
      describe_class("Area", {kAreaMembers}),
      describe_class("Team", {kTeamMembers}),
      describe_class("Line", {kLineMembers}),
      describe_class("Sector", {kSectorMembers}),
      describe_class("Spectator", {kSpectatorMembers, kSpectatorRightMembers}),
  };
  return kDescriptions;
}

void open_api(lua_State* lua) {
  Context& context = Context::of(lua);
  for (std::size_t type = 0; type < kClassCount; ++type) {
    push_class_metatable(lua, static_cast<Class>(type));
    context.metatables[type] = luaL_ref(lua, LUA_REGISTRYINDEX);
    push_weak_table(lua);
    context.handles[type] = luaL_ref(lua, LUA_REGISTRYINDEX);
  }
  push_handle(lua, {static_cast<int>(Class::kRoom)});
  context.room = luaL_ref(lua, LUA_REGISTRYINDEX);
  for (int& proxies : context.root_proxies) {
    lua_newtable(lua);
    proxies = luaL_ref(lua, LUA_REGISTRYINDEX);
  }
  lua_register(lua, "print", print_line);
  lua_getglobal(lua, "math");
  set_function(lua, "random", draw_random);
  lua_pop(lua, 1);
}

bool is_possible(const sim::Game& game, const Handle& handle) {
  const auto is_below = [&](int at, std::size_t end) {
    return static_cast<std::uint64_t>(handle[at]) < end;
  };
  if (!is_below(0, kClassCount)) return false;
  const auto type = static_cast<Class>(handle[0]);
  if (type == Class::kTeam) return false;
  if (type == Class::kTile) return !has_sectors(game) && is_below(1, game.levels.size());
  if (type == Class::kLine || type == Class::kSector) {
    if (!has_sectors(game) || !is_below(1, game.levels.size())) return false;
    const sim::SectorMap& map = *game.levels[handle[1]].sectors;
    return is_below(2, type == Class::kLine ? map.lines.size() : map.sectors.size());
  }
  return type != Class::kArea || is_below(1, game.areas.size());
}

void push_handle(lua_State* lua, const Handle& handle) {
  const Context& context = Context::of(lua);
  // Only tiles 2^24 apart share a key.
  const auto part = [&](int at, int shift) { return (handle[at] & 0xffffff) << shift; };
  const auto type = static_cast<Class>(handle[0]);
  const bool is_of_level = type == Class::kTile || type == Class::kLine || type == Class::kSector;
  const lua_Integer key = is_of_level ? (handle[1] << 48) | part(2, 24) | part(3, 0)
                                      : handle[type == Class::kTeam ? 3 : 1];
  lua_rawgeti(lua, LUA_REGISTRYINDEX, context.handles[handle[0]]);
  if (lua_rawgeti(lua, -1, key) == LUA_TNIL ||
      *static_cast<const Handle*>(lua_touserdata(lua, -1)) != handle) {
    lua_pop(lua, 1);
    new (lua_newuserdatauv(lua, sizeof handle, 0)) Handle{handle};
    lua_rawgeti(lua, LUA_REGISTRYINDEX, context.metatables[handle[0]]);
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, key);
  }
  lua_replace(lua, -2);
}

// A script can get hold of no other userdata than ours.
const Handle* to_handle(lua_State* lua, int index, Class wanted) {
  const auto* handle = static_cast<const Handle*>(lua_touserdata(lua, index));
  return handle != nullptr && static_cast<Class>((*handle)[0]) == wanted ? handle : nullptr;
}

const Handle& handle_at(lua_State* lua, int index, Class wanted) {
  if (const Handle* handle = to_handle(lua, index, wanted)) return *handle;
  const char* name = class_descriptions()[static_cast<std::size_t>(wanted)].name;
  if (index != 1) reject_type(lua, index, name);
  raise(lua, {"this is a method of ", name, ": call it with ':', not '.'"});
}

void push(lua_State* lua, sim::EntityId id) {
  const sim::Entity* entity = world_of(lua).find(id);
  if (entity == nullptr) return lua_pushnil(lua);
  push_handle(lua, {static_cast<int>(Class::kEntity), static_cast<std::int64_t>(entity->born),
                    id.slot, id.generation});
}

void push(lua_State* lua, const sim::Thing& thing) {
  if (const auto* tile = std::get_if<sim::Tile>(&thing)) {
    push_handle(lua,
                {static_cast<int>(Class::kTile), tile->level, tile->cell.row, tile->cell.column});
  } else if (const auto* area = std::get_if<sim::Area>(&thing)) {
    push_handle(lua, {static_cast<int>(Class::kArea), area->id});
  } else if (const auto* line = std::get_if<sim::Line>(&thing)) {
    push_handle(lua, {static_cast<int>(Class::kLine), line->level, line->index});
  } else if (const auto* sector = std::get_if<sim::Sector>(&thing)) {
    push_handle(lua, {static_cast<int>(Class::kSector), sector->level, sector->index});
  } else if (const auto* container = std::get_if<sim::Container>(&thing)) {
    push(lua, container->id);
  } else {
    push(lua, std::get<sim::EntityId>(thing));
  }
}

sim::EntityId id_of(const Handle& entity) {
  return {static_cast<std::uint32_t>(entity[2]), static_cast<std::uint32_t>(entity[3])};
}

const sim::Entity& entity_of(lua_State* lua, const Handle& handle) {
  if (const sim::Entity* entity = world_of(lua).find(id_of(handle))) return *entity;
  raise(lua, {"entity ", number_of(handle), " has been despawned; check .alive first"});
}

sim::Tile tile_at(lua_State* lua, int index) {
  const Handle& handle = handle_at(lua, index, Class::kTile);
  const sim::Cell cell{static_cast<int>(handle[3]), static_cast<int>(handle[2])};
  const auto level = static_cast<sim::LevelId>(handle[1]);
  return {cell, world_of(lua).tile_at(cell, level), level};
}

sim::Line line_at(lua_State* lua, int index) {
  const Handle& handle = handle_at(lua, index, Class::kLine);
  return {static_cast<std::uint32_t>(handle[2]), static_cast<sim::LevelId>(handle[1])};
}

sim::Sector sector_at(lua_State* lua, int index) {
  const Handle& handle = handle_at(lua, index, Class::kSector);
  return {static_cast<std::uint32_t>(handle[2]), static_cast<sim::LevelId>(handle[1])};
}

std::string_view kind_of(const sim::World& world, const sim::Thing& thing) {
  if (const auto* tile = std::get_if<sim::Tile>(&thing)) {
    if (tile->kind == sim::kOutside) return kOutsideKind;
    return world.map(tile->level).kinds[tile->kind].name;
  }
  if (const auto* area = std::get_if<sim::Area>(&thing)) return world.game().areas[area->id].name;
  if (std::holds_alternative<sim::Line>(thing)) return "line";
  if (std::holds_alternative<sim::Sector>(thing)) return "sector";
  return world.game().entity_kinds[world.find(std::get<sim::EntityId>(thing))->spec.kind].name;
}

}  // namespace sidestep::script::lua
