#pragma once

#include "script/testing/tested_room.hpp"

namespace sidestep::script {

/// A file of a game's tests, and all that it runs against.
struct TestFile {
  std::string name;  ///< Such as "tests/coins_test.lua".
  std::string text;
  Modules modules;
  std::vector<std::string> worlds;
  std::uint64_t seed = 0;
  std::shared_ptr<const sim::Game> game;  ///< That of any of the worlds.
  Services services;
  /// The host is for `Script::set_listener`, and outlives the room.
  std::function<std::unique_ptr<TestedRoom>(const RoomRequest&, Host&)> open_room;
};

struct TestOutcome {
  std::optional<Failure> failure;
  std::vector<std::string> printed;  ///< The last lines, from the test and its rooms.
};

/// Loads the file, and gives the names of its tests in order.
TestOutcome list_tests(const TestFile& file, std::vector<std::string>& names);

/// Loads the file afresh, so that no test can affect another, and runs one.
TestOutcome run_test(const TestFile& file, const std::string& name);

}  // namespace sidestep::script
