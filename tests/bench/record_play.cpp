// usage: record_play CONFIG TICKS ROUND_TRIP_MS
// Plays a game's first world at random, and prints the client core's calls for a browser to repeat.
// The last line has how many inputs were replayed for each snapshot, on average.

#include <iostream>

#include "config/settings/load_settings.hpp"
#include "tests/server/predict/flat_player.hpp"

int main(int count, char** words) try {
  using namespace sidestep;
  if (count != 4) throw std::runtime_error{"usage: record_play CONFIG TICKS ROUND_TRIP_MS"};
  const config::Settings settings = config::load_settings({.config = words[1]}, {});
  const config::Settings patient = server::patient_settings();
  server::Rig rig{{server::load_world(settings.worlds.front(), patient.limits)}, patient};
  server::FlatPlayer player{rig, std::stod(words[3]), &std::cout};
  player.play(30);
  player.play_at_random(std::stoi(words[2]), 1);
  std::cout << "replayed " << player.mean_replay() << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
