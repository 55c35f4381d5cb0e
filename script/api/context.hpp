#pragma once

#include <forward_list>
#include <map>
#include <set>

#include "script/api/hooks.hpp"
#include "script/api/root.hpp"
#include "script/host.hpp"
#include "script/sandbox/sandbox.hpp"
#include "sim/characters/tick.hpp"
#include "sim/world/world.hpp"

namespace sidestep::script::lua {

/// The sorts of userdata. As keys of a table, they come in this order. Saved data holds their
/// numbers.
enum class Class : std::uint8_t { kRoom, kTile, kEntity, kArea, kTeam, kLine, kSector, kSpectator };
inline constexpr std::size_t kClassCount = 8;

inline bool is_false(lua_State* lua, int index) {
  return lua_isboolean(lua, index) && lua_toboolean(lua, index) == 0;
}

inline constexpr auto kNoWork = [](lua_State*) {};

/// The problem, and the traceback if there is one.
inline std::string describe(const Failure& failure) {
  if (failure.traceback.empty()) return failure.problem;
  return concat({failure.problem, " (traceback: ", failure.traceback, ")"});
}

/// Takes in what the room's other script has changed in the tables that this one has open.
void refresh_stale_roots(lua_State* lua);

/// A sandbox, with the room that its script runs in.
struct Context : Sandbox {
  Context(std::string_view script_file, sim::World& room_world, const Setup& room_setup, Host& out)
      : Sandbox{room_setup.limits, room_setup.services.cpu_seconds},
        file{script_file},
        world{room_world},
        setup{room_setup},
        host{out},
        layers{world.game().layer_names},
        layer_names{layers.begin(), layers.end()} {}

  static Context& of(lua_State* lua) { return static_cast<Context&>(Sandbox::of(lua)); }

  /// Calls the handler, if there is one, with the room and whatever `arguments` pushes. Then calls
  /// `read` with its results on top of the stack. Returns whether all that was done; a failure is
  /// reported. Index 1 is spare, for `arguments` to leave `read` a value.
  bool call(const Handler* handler, StackWork arguments = kNoWork, StackWork read = kNoWork,
            int results = 1) {
    return handler != nullptr && call_defined(*handler, arguments, read, results);
  }

  [[nodiscard]] bool is_predicted() const { return setup.role != Setup::Role::kServer; }

  /// False only if the handler returns false itself: not if it is absent, fails or returns nothing.
  bool lets_pass(const Handler* handler, StackWork arguments) {
    bool refused = false;
    call(handler, arguments, [&](lua_State* lua) { refused = is_false(lua, -1); });
    return !refused;
  }

  /// For differences only: it rises with the steps and the path finding that the script has
  /// ordered, and has not paid for.
  [[nodiscard]] std::uint64_t unpaid_work() const { return world.work_ordered() - paid_work; }
  /// Counts all since `unpaid_work` gave `before` as paid, and gives its cost in instructions.
  std::int64_t pay_for_work(std::uint64_t before) {
    constexpr std::int64_t kCostOfWork = 8;
    const std::uint64_t work = unpaid_work() - before;
    paid_work += work;
    return static_cast<std::int64_t>(work) * kCostOfWork;
  }

  void report(const Failure& failure) {
    if (failure.fault == Fault::kTime || failure.fault == Fault::kMemory) {
      ++host.unrepeatable_failures;
    }
    const std::string message = concat({place_of(failure), lua::describe(failure)});
    host.failed(failure.fault, message);
    if (listener != nullptr) listener->failed(failure.fault, message);
  }

  /// "file:line: "
  [[nodiscard]] std::string place_of(const Failure& failure) const {
    const std::string path = failure.module.empty()
                                 ? file
                                 : concat({file.substr(0, file.rfind('/') + 1), failure.module});
    return failure.line > 0 ? concat({path, ":", failure.line, ": "}) : concat({path, ": "});
  }

  std::string file;
  sim::World& world;
  Setup setup;
  Host& host;
  Host* listener = nullptr;         ///< See `Script::set_listener`.
  Context* partner = nullptr;       ///< That of the room's other script, if it has both.
  std::vector<std::string> layers;  ///< A copy, since a client's world may be given another game.
  std::vector<std::string_view> layer_names;  ///< Those, as `choice_at` takes them.
  sim::EntityId subject;                      ///< See `Subject`.
  bool draws_for_players = false;             ///< It is predicted, and mentions `random`.
  bool loading = true;
  int questions = 0;  ///< How many are being asked.
  std::uint64_t paid_work = 0;
  std::optional<std::uint64_t> unpaid_before_tick;

  std::forward_list<Handler> handlers;  ///< All that the script has. The next three refer to them.
  Handlers room_handlers;
  std::map<std::string, const Handler*, std::less<>> timers;
  sim::Behaviours behaviours;

  // Each of these lasts until `Script::end_step`.
  bool has_run = false;
  std::vector<sim::PlayerIntent> inputs;  ///< By the player's slot.
  std::vector<Root> open_roots;           ///< Those that are in `root_proxies`.
  std::set<Root> stale_roots;             ///< Those that the partner has changed.
  std::vector<std::string> team_names;    ///< Those that the script has asked for.
  std::map<std::string, std::uint32_t, std::less<>> team_places;  ///< In `team_names`.

  sim::EntityId leaving;  ///< The last player who began to leave.

  /// By `Entity::born`: the teams of those whose `room:spawn` is still giving notices.
  std::map<std::uint64_t, std::string> newborn_teams;

  // References in the registry.
  int room = LUA_NOREF;
  std::array<int, Root::kKindCount> root_proxies{};
  std::array<int, kClassCount> metatables{};
  std::array<int, kClassCount> handles{};  ///< Weak tables, so that one thing is one userdata.

 private:
  bool call_defined(const Handler& handler, StackWork arguments, StackWork read, int results) {
    has_run = true;
    std::optional<Failure> failure = run([&](lua_State* lua) {
      if (!stale_roots.empty()) refresh_stale_roots(lua);
      lua_pushnil(lua);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, handler.reference);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, room);
      arguments(lua);
      lua_call(lua, lua_gettop(lua) - 2, results);
      read(lua);
    });
    if (partner != nullptr && partner->is_running() && !partner->stale_roots.empty()) {
      partner->run(&refresh_stale_roots);
    }
    // A spent budget fails every handler under way, and the outermost speaks for them all.
    if (failure && !stopped()) {
      if (failure->line <= 0) {
        failure->line = handler.line;
        failure->module = handler.module;
      }
      failure->problem = concat({"in ", handler.name, ": ", failure->problem});
      report(*failure);
    }
    return !failure;
  }
};

inline const sim::World& world_of(lua_State* lua) { return Context::of(lua).world; }
inline int tick_rate_of(lua_State* lua) { return Context::of(lua).setup.tick_rate; }
inline const Services& services_of(lua_State* lua) { return Context::of(lua).setup.services; }
inline bool has_sectors(const sim::Game& game) { return game.kind == sim::WorldKind::kSectors; }
inline bool has_heights(const sim::Game& game) {
  return has_sectors(game) || game.kind == sim::WorldKind::kIsometric;
}

/// This and the next raise an error in the other kind of world.
inline const sim::World& tile_world_of(lua_State* lua) {
  if (has_sectors(world_of(lua).game())) {
    raise(lua, "this world has sectors, not tiles: use entity.sector or room:sector_at");
  }
  return world_of(lua);
}

inline const sim::World& sector_world_of(lua_State* lua) {
  if (!has_sectors(world_of(lua).game())) raise(lua, "this world has tiles, not lines and sectors");
  return world_of(lua);
}

/// Raises an error within a question. `cost` is in instructions.
inline sim::World& world_to_change(lua_State* lua, std::int64_t cost = 10) {
  Context& context = Context::of(lua);
  if (context.loading) raise(lua, "this is for handlers: there is no room while the script loads");
  if (context.questions > 0) raise(lua, "a question may only read; do this in a notice");
  context.charge(cost);
  return context.world;
}

}  // namespace sidestep::script::lua
