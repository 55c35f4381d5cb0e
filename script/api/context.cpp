#include "script/api/context.hpp"

#include <fmt/core.h>

#include "config/error.hpp"

namespace sidestep::script::lua {

void Context::report(const Failure& failure) {
  if (failure.fault == Fault::kTime || failure.fault == Fault::kMemory) {
    ++host.unrepeatable_failures;
  }
  host.failed(failure.fault, place_of(failure) + lua::describe(failure));
}

void Context::report(Failure failure, const Handler& handler) {
  // A spent budget fails every handler under way, and the outermost speaks for them all.
  if (stopped()) return;
  if (failure.line <= 0) failure.line = handler.line;
  failure.problem = fmt::format("in {}: {}", handler.name, failure.problem);
  report(failure);
}

std::string Context::place_of(const Failure& failure) const {
  return to_string(config::SourcePosition{file, failure.line}) + ": ";
}

std::int64_t Context::pay_for_work(std::uint64_t before) {
  constexpr std::int64_t kCostOfWork = 8;
  const std::uint64_t work = unpaid_work() - before;
  paid_work += work;
  return static_cast<std::int64_t>(work) * kCostOfWork;
}

std::string describe(const Failure& failure) {
  if (failure.traceback.empty()) return failure.problem;
  return fmt::format("{} (traceback: {})", failure.problem, failure.traceback);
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
