#pragma once

#include "client/core/session_core.hpp"

namespace sidestep::client {

/// Runs a room's predicted script in a predictor. All that needs Lua is behind this, so that a core
/// can be built without it.
class ScriptRunner {
 public:
  virtual ~ScriptRunner() = default;

  /// What the tables were after that tick. `script` is that of SCOPE_SCRIPT.
  virtual void add_change(std::uint32_t tick, const SharedState& state,
                          const sim::Table& script) = 0;
  /// For just before the predictor is given that snapshot.
  virtual void prepare(std::uint32_t tick, std::uint32_t last_input) = 0;
  /// Takes a ServerMessage whose Custom has these fields, and a `predicted_tick`. Gives what the
  /// game should hear in its place, which is nothing if it has had that effect already.
  virtual std::optional<std::string> hear_echo(std::string_view message, std::string_view name,
                                               std::string_view value, std::uint32_t tick) = 0;

  /// What the script has sent its own player since the last call, as ServerMessages.
  virtual std::vector<std::string> take_effects() = 0;
  [[nodiscard]] virtual const ScriptStatus& status() const = 0;
};

/// Null in a core that has no Lua. The predictor must not be used once the runner is gone.
std::unique_ptr<ScriptRunner> make_script_runner(sim::Predictor& predictor);

}  // namespace sidestep::client
