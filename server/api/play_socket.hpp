#pragma once

#include "server/api/router.hpp"
#include "server/lobby/switchboard.hpp"

namespace sidestep::server {

/// Answers `GET /v1/play?ticket=...`, joining the WebSocket to the switchboard.
RouteAnswer play(const Call& call, const Lobby& lobby, Switchboard& switchboard);

}  // namespace sidestep::server
