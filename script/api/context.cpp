#include "script/api/context.hpp"

namespace sidestep::script::lua {

void Context::report(const Failure& failure) {
  if (failure.fault == Fault::kTime || failure.fault == Fault::kMemory) {
    ++host.unrepeatable_failures;
  }
  host.failed(failure.fault, concat({place_of(failure), lua::describe(failure)}));
}

bool Context::call_defined(const Handler& handler, StackWork arguments, StackWork read) {
  has_run = true;
  std::optional<Failure> failure = run([&](lua_State* lua) {
    lua_pushnil(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, handler.reference);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, room);
    arguments(lua);
    lua_call(lua, lua_gettop(lua) - 2, 1);
    read(lua);
  });
  // A spent budget fails every handler under way, and the outermost speaks for them all.
  if (failure && !stopped()) {
    if (failure->line <= 0) failure->line = handler.line;
    failure->problem = concat({"in ", handler.name, ": ", failure->problem});
    report(*failure);
  }
  return !failure;
}

bool Context::lets_pass(const Handler* handler, StackWork arguments) {
  bool refused = false;
  call(handler, arguments, [&](lua_State* lua) { refused = is_false(lua, -1); });
  return !refused;
}

std::string Context::place_of(const Failure& failure) const {
  return failure.line > 0 ? concat({file, ":", failure.line, ": "}) : concat({file, ": "});
}

std::int64_t Context::pay_for_work(std::uint64_t before) {
  constexpr std::int64_t kCostOfWork = 8;
  const std::uint64_t work = unpaid_work() - before;
  paid_work += work;
  return static_cast<std::int64_t>(work) * kCostOfWork;
}

std::string describe(const Failure& failure) {
  if (failure.traceback.empty()) return failure.problem;
  return concat({failure.problem, " (traceback: ", failure.traceback, ")"});
}

const sim::World& tile_world_of(lua_State* lua) {
  if (has_sectors(world_of(lua).game())) {
    raise(lua, "this world has sectors, not tiles: use entity.sector or room:sector_at");
  }
  return world_of(lua);
}

const sim::World& sector_world_of(lua_State* lua) {
  if (!has_sectors(world_of(lua).game())) raise(lua, "this world has tiles, not lines and sectors");
  return world_of(lua);
}

sim::World& world_to_change(lua_State* lua, std::int64_t cost) {
  Context& context = Context::of(lua);
  if (context.loading) raise(lua, "this is for handlers: there is no room while the script loads");
  if (context.questions > 0) raise(lua, "a question may only read; do this in a notice");
  context.charge(cost);
  return context.world;
}

}  // namespace sidestep::script::lua
