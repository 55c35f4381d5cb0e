#pragma once

#include "tests/server/rig.hpp"

// The game in tests/e2e/bazaar, for a rig. Its worlds are `market`, and `vault`, whose rooms last.
namespace sidestep::server {

/// Each edition has other rules. With a doorman, a room has a `may_join`.
std::vector<HostedWorld> bazaar_worlds(int edition = 0, bool has_doorman = true);

/// They keep events in the store. Nothing is sent anywhere.
config::Settings bazaar_settings();

/// A message to its script. `serial` is put in any event that it causes.
struct Deed {
  std::string name;
  int gold = 1;
  int serial = 0;
  std::string world;
  std::string room;
};

void send_deed(Guest& guest, const Deed& deed);

/// The gold that the store has in saves, rooms and transfers. It throws std::runtime_error if a
/// stored room lacks the claim of one of its players.
std::int64_t gold_in_store(Database& database);

}  // namespace sidestep::server
