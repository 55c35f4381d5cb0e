// Stands in for scripts/ in a core that has no Lua.
#include "client/core/script_runner.hpp"

std::unique_ptr<sidestep::client::ScriptRunner> sidestep::client::make_script_runner(
    sim::Predictor& /*predictor*/) {
  return nullptr;
}
