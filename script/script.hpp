#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "script/host.hpp"
#include "server/scripts/script_source.hpp"
#include "sim/characters/tick.hpp"
#include "sim/players/steer.hpp"

namespace sidestep::script {

/// One room's Lua script; see docs/lua.md. A handler that fails is reported to the host, and throws
/// nothing. After `settle`, all that the script remembers is in the world, so another `Script` of
/// the same source could take over.
class Script {
 public:
  /// Loads the source, and leaves the world as it is. Throws config::Error. The world and the host
  /// must outlive it.
  Script(const server::ScriptSource& source, sim::World& world, const Setup& setup, Host& host);
  ~Script();

  /// Its questions and notices, for the world to use while the script lives.
  [[nodiscard]] sim::Behaviours behaviours() const;
  /// Whether it has an `on_message`. If not, a custom message changes nothing.
  [[nodiscard]] bool reads_messages() const;

  void on_start();
  void on_reload();
  void on_join(sim::EntityId player, const sim::Value& data);
  void on_leave(sim::EntityId player);
  void on_message(sim::EntityId player, const std::string& name, const sim::Value& data);
  /// Shows these to the script until the next `settle`.
  void show_inputs(std::span<const sim::PlayerIntent> inputs);
  void on_presses(const sim::PlayerIntent& input);
  /// Fires the timers that are due, and then `on_tick`.
  void on_tick();

  /// Lets go of the data that handlers have opened, and renews the tick's budget.
  void settle();

  /// Such as "Entity.x", "Room:spawn" and "Script.on_join": all that a script can use or define.
  static std::vector<std::string> api_names();

 private:
  struct Loaded;
  std::unique_ptr<Loaded> loaded_;
};

}  // namespace sidestep::script
