#pragma once

#include <memory>
#include <string>
#include <variant>

#include "script/host.hpp"
#include "script/modules.hpp"
#include "sim/characters/tick.hpp"
#include "sim/world/world.hpp"

namespace sidestep::script {
namespace lua {
struct Context;
}

/// One room's Lua script; see docs/lua.md. A handler that fails is reported to the host. After
/// `end_step`, all that the script remembers is in the world, so another `Script` of the same
/// source could take over.
class Script {
 public:
  /// Runs the text of a script, and leaves the world as it is. `file` is the path that messages
  /// give for it. The world and the host must outlive the script. A failure's `problem` is whole,
  /// with any traceback, and has a line for each further fault.
  static std::variant<std::unique_ptr<Script>, Failure> load(std::string_view file,
                                                             std::string_view text,
                                                             sim::World& world, const Setup& setup,
                                                             Host& host,
                                                             const Modules& modules = {});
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
  /// Shows these to the script until the next `end_step`.
  void show_inputs(std::span<const sim::PlayerIntent> inputs);
  /// `bit` is the button's place in `sim::Intent::buttons`, from 0.
  void on_press(sim::EntityId player, int bit);
  /// Fires the timers that are due, and then `on_tick`.
  void on_tick();

  /// Follows a start, a reload, a join, a leave or a tick. Lets go of the data that handlers have
  /// opened, and renews the tick's budget.
  void end_step();

 private:
  explicit Script(std::unique_ptr<lua::Context> context);

  std::unique_ptr<lua::Context> context_;
};

}  // namespace sidestep::script
