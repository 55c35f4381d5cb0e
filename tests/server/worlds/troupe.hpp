#pragma once

#include "client/bots/tactics.hpp"
#include "tests/server/rig.hpp"

namespace sidestep::server {

/// Guests who play as bots do.
struct Troupe {
  struct Player {
    Guest& guest;
    client::Tactics tactics;
  };

  void add(client::Transport transport, const test::LinkConditions& link = {}) {
    Guest& guest = rig.join(transport, {}, link);
    guest.referee.emplace();
    players.push_back(
        {guest, client::Tactics{static_cast<std::uint32_t>(players.size() + 1) * 7919 + seed}});
  }

  void play() {
    for (Player& player : players) player.guest.input = player.tactics.next(player.guest.session);
    rig.run(1);
  }

  Rig& rig;
  std::uint32_t seed = 0;
  std::vector<Player> players;
};

}  // namespace sidestep::server
