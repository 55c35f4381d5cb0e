#pragma once

#include <cstdlib>
#include <string>

namespace sidestep::sim {

/// How many seeds a property test tries. Set GAMES in the environment for a longer run.
inline int game_count(int usual = 150) {
  const char* games = std::getenv("GAMES");
  return games ? std::stoi(games) : usual;
}

}  // namespace sidestep::sim
