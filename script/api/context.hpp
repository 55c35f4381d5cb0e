#pragma once

#include <array>
#include <map>

#include "script/sandbox/sandbox.hpp"
#include "script/script.hpp"

namespace sidestep::script::lua {

/// One of the script's functions.
struct Handler {
  int reference = LUA_NOREF;  ///< In the registry.
  std::string name;           ///< Such as "tiles.ice.on_entered".
  int line = 0;

  explicit operator bool() const { return reference != LUA_NOREF; }
};

/// The sorts of userdata. As keys of a table, they come in this order.
enum class Class : std::uint8_t { kRoom, kTile, kEntity, kArea, kProperties, kLine, kSector };
inline constexpr std::size_t kClassCount = 7;

inline bool is_false(lua_State* lua, int index) {
  return lua_isboolean(lua, index) && lua_toboolean(lua, index) == 0;
}

/// A sandbox, with the room that its script runs in.
struct Context : Sandbox {
  Context(std::string script_file, sim::World& room_world, Setup room_setup, Host& out)
      : Sandbox{room_setup.limits.script},
        file{std::move(script_file)},
        world{room_world},
        setup{std::move(room_setup)},
        host{out} {}

  static Context& of(lua_State* lua) { return static_cast<Context&>(Sandbox::of(lua)); }

  /// Calls the handler, if there is one, with the room and whatever `push(lua_State*)` pushes.
  /// Then calls `read(lua_State*)` with its result on top of the stack. Returns whether all that
  /// was done; a failure is reported. Index 1 is spare, for `push` to leave `read` a value.
  template <class Push, class Read>
  bool call(const Handler& handler, Push push, Read read) {
    if (!handler) return false;
    has_run = true;
    std::optional<Failure> failure = run([&](lua_State* lua) {
      lua_pushnil(lua);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, handler.reference);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, room);
      push(lua);
      lua_call(lua, lua_gettop(lua) - 2, 1);
      read(lua);
    });
    if (failure) report(std::move(*failure), handler);
    return !failure;
  }
  template <class Push>
  void call(const Handler& handler, Push push) {
    call(handler, push, [](lua_State*) {});
  }
  /// False only if the handler returns false itself: not if it is absent, fails or returns nothing.
  template <class Push>
  bool lets_pass(const Handler& handler, Push push) {
    bool refused = false;
    call(handler, push, [&](lua_State* lua) { refused = is_false(lua, -1); });
    return !refused;
  }

  /// For differences only: it rises with the steps and the path finding that the script has
  /// ordered, and has not paid for.
  [[nodiscard]] std::uint64_t unpaid_work() const { return world.work_ordered() - paid_work; }
  /// Counts all since `unpaid_work` gave `before` as paid, and gives its cost in instructions.
  std::int64_t pay_for_work(std::uint64_t before);

  void report(const Failure& failure);
  void report(Failure failure, const Handler& handler);
  /// "file:line: "
  [[nodiscard]] std::string place_of(const Failure& failure) const;

  std::string file;
  sim::World& world;
  Setup setup;
  Host& host;
  std::map<std::string, Handler, std::less<>> timers;
  bool loading = true;
  int questions = 0;  ///< How many are being asked.
  std::uint64_t paid_work = 0;

  // Each of these lasts until the script is next settled.
  bool has_run = false;
  std::vector<sim::PlayerIntent> inputs;   ///< By the player's slot.
  std::vector<sim::EntityId> data_owners;  ///< Whose data is in `data_tables`. Null is the room.

  // References in the registry.
  int room = LUA_NOREF;
  int data_tables = LUA_NOREF;
  std::array<int, kClassCount> metatables{};
  std::array<int, kClassCount> handles{};  ///< Weak tables, so that one thing is one userdata.
};

/// The problem, and the traceback if there is one.
std::string describe(const Failure& failure);

inline const sim::World& world_of(lua_State* lua) { return Context::of(lua).world; }
inline bool has_sectors(const sim::Game& game) { return game.kind == sim::WorldKind::kSectors; }
inline bool has_heights(const sim::Game& game) {
  return has_sectors(game) || game.kind == sim::WorldKind::kIsometric;
}
/// The same as `world_of`, but each raises an error in the wrong kind of world.
const sim::World& tile_world_of(lua_State* lua);
const sim::World& sector_world_of(lua_State* lua);
/// Raises an error within a question. `cost` is in instructions.
sim::World& world_to_change(lua_State* lua, std::int64_t cost = 10);

}  // namespace sidestep::script::lua
