#include "server/scripts/api/saved_data.hpp"

#include <fmt/core.h>

#include "server/scripts/api/classes.hpp"
#include "server/scripts/api/values.hpp"
#include "server/scripts/sandbox/frozen.hpp"
#include "server/scripts/timers.hpp"

namespace sidestep::server::lua {
namespace {

lua_Integer lending_key(sim::EntityId owner) {
  return static_cast<lua_Integer>(std::uint64_t{owner.slot} << 32 | owner.generation);
}

/// Lends the table on top of the stack, and leaves it there.
void lend(lua_State* lua, sim::EntityId owner) {
  Context& context = Context::of(lua);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, context.data_tables);
  if (lua_rawgeti(lua, -1, lending_key(owner)) == LUA_TNIL) context.data_lent.push_back(owner);
  lua_copy(lua, -3, -1);
  lua_rawseti(lua, -2, lending_key(owner));
  lua_pop(lua, 1);
}

bool admit_weight(Context& context, std::int64_t growth) {
  std::optional<std::int64_t>& total = context.saved_weight;
  if (growth > 0 && !total) {
    const sim::World& world = context.world;
    total = weight_in(world.room_data()) + static_cast<std::int64_t>(weight_of_timers(world));
    for (const sim::Entity& entity : world.entities()) {
      *total += weight_in(world.data(entity.id)) + weight_in(world.properties(entity.id));
    }
  }
  if (growth > 0 && *total + growth > context.limits().data_bytes) return false;
  if (total) *total += growth;
  return true;
}

std::string past_data_limit(const Context& context) {
  return fmt::format("the room's data would pass limits.script_data_bytes ({})",
                     context.limits().data_bytes);
}

void save_one(Context& context, ValueReader& reader, sim::EntityId owner) {
  sim::Table* saved = owner ? context.world.edit_data(owner) : &context.world.room_data();
  if (saved == nullptr) return;
  const auto report = [&](const std::string& problem) {
    const std::string_view name = owner ? kind_of(context.world, owner) : "room";
    context.report(
        {.fault = ScriptFault::kState, .problem = fmt::format("{}.data{}", name, problem)});
  };
  sim::Value value = reader.read(-1);
  if (reader.weight_left() < 0 ||
      !admit_weight(context, weight_in(*value.table()) - weight_in(*saved))) {
    report(" keeps what it had before this tick: " + past_data_limit(context));
    return;
  }
  if (!reader.problem().empty()) report(reader.problem() + ", and was not saved");
  *saved = std::move(*value.table());
}

}  // namespace

void push_data(lua_State* lua, sim::EntityId owner) {
  const Context& context = Context::of(lua);
  lua_rawgeti(lua, LUA_REGISTRYINDEX, context.data_tables);
  if (lua_rawgeti(lua, -1, lending_key(owner)) == LUA_TNIL) {
    push_table(lua, owner ? context.world.data(owner) : context.world.room_data(), Form::kSaved);
    lend(lua, owner);
  }
  if (context.questions > 0) make_read_only(lua, "a question may only read");
}

void replace_data(lua_State* lua, sim::EntityId owner, int table) {
  world_to_change(lua);
  if (!lua_istable(lua, table)) raise(lua, "data must be a table");
  lua_pushvalue(lua, table);
  lend(lua, owner);
}

void save_data(lua_State* lua) {
  Context& context = Context::of(lua);
  context.saved_weight.reset();
  // One allowance for all of them bounds the work, and twice the limit lets the others be saved
  // after one that is too large.
  std::int64_t weight_left = 2 * context.limits().data_bytes;
  lua_rawgeti(lua, LUA_REGISTRYINDEX, context.data_tables);
  for (const sim::EntityId owner : std::exchange(context.data_lent, {})) {
    const std::int64_t allowed = std::min(weight_left, context.limits().data_bytes);
    ValueReader reader{lua, Form::kSaved, allowed, sim::kMaxValueDepth};
    if (lua_rawgeti(lua, -1, lending_key(owner)) == LUA_TTABLE) save_one(context, reader, owner);
    weight_left -= allowed - std::max<std::int64_t>(reader.weight_left(), 0);
    lua_pop(lua, 1);
    lua_pushnil(lua);
    lua_rawseti(lua, -2, lending_key(owner));
  }
  lua_pop(lua, 1);
  context.saved_weight.reset();
}

std::int64_t weight_in(const sim::Table& table) {
  return table.empty() ? 0 : static_cast<std::int64_t>(table.weight());
}

void claim_weight(lua_State* lua, std::int64_t growth) {
  Context& context = Context::of(lua);
  if (!admit_weight(context, growth)) raise(lua, past_data_limit(context));
}

}  // namespace sidestep::server::lua
