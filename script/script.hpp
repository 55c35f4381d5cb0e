#pragma once

#include <memory>
#include <string>
#include <variant>

#include "script/host.hpp"
#include "script/modules.hpp"
#include "script/transfers.hpp"
#include "sim/characters/tick.hpp"
#include "sim/world/world.hpp"

namespace sidestep::script {
namespace lua {
struct Context;
}

/// One who asks for a seat.
struct Applicant {
  std::string name;
  std::string user_id;
  bool spectator = false;
  sim::Value options;
  sim::Value data;
  // The seats that others have, whether or not they have connected.
  std::size_t players = 0;
  std::size_t spectators = 0;
};

/// A line of chat, as it is to be heard.
struct Chat {
  std::string text;
  std::optional<std::vector<Person>> hearers;  ///< Sorted. With no list, everybody hears.
};

/// One room's Lua script; see docs/lua.md. A handler that fails is reported to the host. After
/// `end_step`, all that the script remembers is in the world, so another `Script` of the same
/// source could take over.
class Script {
 public:
  /// Runs the text of a script. That leaves the world as it is, but for `sim::keep_trails` if the
  /// script loads and needs them. `file` is the path that messages give for it. The world and the
  /// host must outlive the script. A failure's `problem` is whole, with any traceback, and has a
  /// line for each further fault.
  static std::variant<std::unique_ptr<Script>, Failure> load(std::string_view file,
                                                             std::string_view text,
                                                             sim::World& world, const Setup& setup,
                                                             Host& host,
                                                             const Modules& modules = {});
  ~Script();

  /// From now on each call is passed to the room's predicted script first, if it can have such a
  /// handler. The two must have been loaded with the same world.
  void pair_with(std::unique_ptr<Script> predicted);

  /// Its questions, notices and states, for the world to use while the script lives.
  [[nodiscard]] sim::Behaviours behaviours() const;
  /// Whether it has an `on_message`. If not, a custom message changes nothing.
  [[nodiscard]] bool reads_messages() const;
  [[nodiscard]] bool has_may_join() const;
  [[nodiscard]] bool has_on_chat() const;
  [[nodiscard]] bool has_on_command() const;
  /// Whether `on_join`, or `on_spectate`, has a parameter for the join's options.
  [[nodiscard]] bool reads_options(bool of_spectator);

  /// Why they are refused, if they are.
  std::optional<std::string> may_join(const Applicant& applicant);
  /// Nothing if the line is dropped.
  std::optional<Chat> on_chat(Person speaker, const std::string& text);
  /// The answer, as JSON. Nothing if the handler fails.
  std::optional<std::string> on_command(const std::string& name, const sim::Value& value);

  void on_start(const sim::Value& options = {});
  void on_reload();
  /// For a spectator, it calls `on_spectate`.
  void on_join(Person person, const sim::Value& data, const sim::Value& options = {});
  void on_drop(sim::EntityId player);
  void on_resume(sim::EntityId player);
  /// They can begin no transfer from now on.
  void begin_leaving(sim::EntityId player);
  void on_leave(sim::EntityId player);
  void on_transfer_refused(sim::EntityId player, const Transfer& transfer,
                           const TransferRefusal& refusal);
  void on_message(sim::EntityId player, const std::string& name, const sim::Value& data);
  /// Shows these to the script until the next `end_step`.
  void show_inputs(std::span<const sim::PlayerIntent> inputs);
  /// `bit` is the button's place in `sim::Intent::buttons`, from 0.
  void on_press(sim::EntityId player, int bit);
  /// For each player, oldest first.
  void on_player_ticks();
  void on_player_tick(sim::EntityId player);
  /// Fires the timers that are due, and then `on_tick`.
  void on_tick();

  /// Follows a tick, and each call between ticks. Lets go of the data that handlers have opened,
  /// and renews the tick's budget.
  void end_step();
  /// Since the last `end_step`.
  [[nodiscard]] std::int64_t instructions_used() const;

  /// It hears what the script prints and what fails, as the host does. It must outlive the script.
  void set_listener(Host* listener);
  /// For script/testing.
  [[nodiscard]] lua::Context& context() { return *context_; }

 private:
  explicit Script(std::unique_ptr<lua::Context> context);

  void seed_random(sim::EntityId player);

  std::unique_ptr<lua::Context> context_;
  std::unique_ptr<Script> predicted_;
};

}  // namespace sidestep::script
