#pragma once

#include "server/api/dispatch.hpp"
#include "server/transport/connection_router.hpp"

namespace sidestep::server {

/// Answers `GET /v1/play?ticket=...`, joining the WebSocket to the router.
RouteAnswer play(const Call& call, const Lobby& lobby, ConnectionRouter& router);

}  // namespace sidestep::server
