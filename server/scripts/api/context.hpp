#pragma once

#include <array>
#include <map>

#include "server/scripts/sandbox/sandbox.hpp"
#include "server/scripts/script.hpp"

namespace sidestep::server::lua {

/// One of the script's functions.
struct Handler {
  int reference = LUA_NOREF;  ///< In the registry.
  std::string name;           ///< Such as "tiles.ice.on_entered".
  int line = 0;

  explicit operator bool() const { return reference != LUA_NOREF; }
};

/// The sorts of userdata. As keys of a table, they come in this order.
enum class Class : std::uint8_t { kRoom, kTile, kEntity, kArea, kProperties };
inline constexpr std::size_t kClassCount = 5;

/// A sandbox, with the room that its script runs in.
struct Context : Sandbox {
  Context(std::string script_file, sim::World& room_world, ScriptSetup room_setup, ScriptHost& out)
      : Sandbox{room_setup.limits.script},
        file{std::move(script_file)},
        world{room_world},
        setup{std::move(room_setup)},
        host{out} {}

  static Context& of(lua_State* lua) { return static_cast<Context&>(Sandbox::of(lua)); }

  /// Calls the handler, if there is one, with the room and whatever `push(lua_State*)` pushes.
  /// Returns whether it gave a true value. A failure is reported, and counts as false.
  template <class Push>
  bool call(const Handler& handler, Push push) {
    if (!handler) return false;
    has_run = true;
    bool answer = false;
    std::optional<ScriptFailure> failure = run([&](lua_State* lua) {
      lua_rawgeti(lua, LUA_REGISTRYINDEX, handler.reference);
      lua_rawgeti(lua, LUA_REGISTRYINDEX, room);
      push(lua);
      lua_call(lua, lua_gettop(lua) - 1, 1);
      answer = lua_toboolean(lua, -1) != 0;
    });
    if (failure) report(std::move(*failure), handler);
    return answer && !failure;
  }

  void report(const ScriptFailure& failure);
  void report(ScriptFailure failure, const Handler& handler);
  /// "file:line: "
  [[nodiscard]] std::string place_of(const ScriptFailure& failure) const;

  std::string file;
  sim::World& world;
  ScriptSetup setup;
  ScriptHost& host;
  std::map<std::string, Handler, std::less<>> timers;
  bool loading = true;
  int questions = 0;  ///< How many are being asked.

  // Each of these lasts until the script is next settled.
  bool has_run = false;
  std::vector<PlayerInput> inputs;           ///< By the player's slot.
  std::vector<sim::EntityId> data_lent;      ///< Whose data is in `data_tables`. Null is the room.
  std::optional<std::int64_t> saved_weight;  ///< Counted when first needed.

  // References in the registry.
  int room = LUA_NOREF;
  int data_tables = LUA_NOREF;
  std::array<int, kClassCount> metatables{};
  std::array<int, kClassCount> handles{};  ///< Weak tables, so that one thing is one userdata.
};

/// The problem, and the traceback if there is one.
std::string describe(const ScriptFailure& failure);

inline const sim::World& world_of(lua_State* lua) { return Context::of(lua).world; }
/// Raises an error within a question. `cost` is in instructions.
sim::World& world_to_change(lua_State* lua, std::int64_t cost = 10);

}  // namespace sidestep::server::lua
