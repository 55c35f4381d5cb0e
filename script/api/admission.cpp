#include "script/api/classes.hpp"

namespace sidestep::script::lua {

constexpr Members kRoomAdmissionMembers{};
constexpr Members kSeatMembers{};

}  // namespace sidestep::script::lua
