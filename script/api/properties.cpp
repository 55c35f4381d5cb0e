#include "script/api/saved_data.hpp"
#include "script/api/values.hpp"
#include "script/sandbox/frozen.hpp"

// `entity.properties`. Unlike data, it reads and writes the world at once, because ready-made
// behaviours change properties too.

namespace sidestep::script::lua {
namespace {

constexpr const char* kAssignWhole = "to change a table in properties, assign a whole new one";

void store_properties(lua_State* lua, sim::EntityId owner, sim::Table changed) {
  sim::World& world = Context::of(lua).world;
  const std::int64_t weight_before = weight_in(world.properties(owner));
  check_properties(lua, changed);
  check_room_for(lua, weight_in(changed) - weight_before);
  *world.edit_properties(owner) = std::move(changed);
}

sim::EntityId owner_of_properties(lua_State* lua) {
  return entity_of(lua, handle_at(lua, 1, Class::kProperties)).id;
}

int get_property(lua_State* lua) {
  push_value(lua, world_of(lua).properties(owner_of_properties(lua)).get(text_at(lua, 2)),
             Form::kPublic);
  make_read_only(lua, kAssignWhole);
  return 1;
}

int set_property(lua_State* lua) {
  const sim::World& world = world_to_change(lua);
  const sim::EntityId owner = owner_of_properties(lua);
  if (lua_type(lua, 2) != LUA_TSTRING) raise(lua, "a property's name must be a string");
  const std::string name = *value_at(lua, 2, Form::kPublic, "a property's name").string();
  sim::Value value =
      value_at(lua, 3, Form::kPublic, concat({"properties.", name}), sim::kMaxValueDepth - 1);
  if (world.properties(owner).get(name) == value) return 0;
  sim::Table changed = world.properties(owner);
  changed.set(name, std::move(value));
  store_properties(lua, owner, std::move(changed));
  return 0;
}

int property_pairs(lua_State* lua) {
  lua_pushcfunction(lua, ordered_pairs);
  push_table(lua, world_of(lua).properties(owner_of_properties(lua)), Form::kPublic);
  make_read_only(lua, kAssignWhole);
  lua_call(lua, 1, 3);
  return 3;
}

}  // namespace

void check_properties(lua_State* lua, const sim::Table& properties) {
  charge(lua, 4 * cost_of_bytes(properties.weight()));
  if (const auto fault = services_of(lua).find_properties_fault(properties)) raise(lua, *fault);
}

void replace_properties(lua_State* lua) {
  world_to_change(lua);
  const sim::EntityId owner = own_id(lua);
  store_properties(lua, owner, table_at(lua, 3, Form::kPublic, "properties"));
}

void set_properties_metamethods(lua_State* lua) {
  set_function(lua, "__index", get_property);
  set_function(lua, "__newindex", set_property);
  set_function(lua, "__pairs", property_pairs);
}

}  // namespace sidestep::script::lua
