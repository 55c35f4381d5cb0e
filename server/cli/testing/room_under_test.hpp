#pragma once

#include "script/testing/tested_room.hpp"
#include "server/simulation/hosted_world.hpp"

namespace sidestep::cli {

/// A real room with real clients, on a clock of its own. It does the lobby's part itself. The
/// settings and the listener must outlive it.
std::unique_ptr<script::TestedRoom> open_room_under_test(const config::Settings& settings,
                                                         const server::HostedWorld& world,
                                                         const script::RoomRequest& request,
                                                         script::Host& listener);

}  // namespace sidestep::cli
