#pragma once

#include <functional>
#include <map>

#include "script/testing/tested_room.hpp"
#include "server/simulation/hosted_world.hpp"

namespace sidestep::cli {

/// What one test's rooms share, in place of a lobby and a store. Both maps are by user_id.
struct TestUsers {
  std::map<std::string, sim::Table> saves;  ///< As they were when their players last left.
  /// Each takes away the seat that its user last had, if they still have it.
  std::map<std::string, std::function<void()>> displacers;
  int guests = 0;
};

/// A real room with real clients, on a clock of its own. It does the lobby's part itself. The
/// settings, the listener and the users must outlive it.
std::unique_ptr<script::TestedRoom> open_room_under_test(const config::Settings& settings,
                                                         const server::HostedWorld& world,
                                                         const script::RoomRequest& request,
                                                         script::Host& listener, TestUsers& users);

}  // namespace sidestep::cli
