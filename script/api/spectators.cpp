#include "script/api/classes.hpp"

namespace sidestep::script::lua {

constexpr Members kSpectatorMembers{};

}  // namespace sidestep::script::lua
