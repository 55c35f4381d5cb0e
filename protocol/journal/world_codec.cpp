#include "protocol/journal/world_codec.hpp"

#include "protocol/journal/columns.hpp"
#include "sim/game/game_fields.hpp"
#include "sim/game/sectors/layout.hpp"
#include "sim/world/unpacked_state.hpp"

namespace sidestep::journal {

void write_game(const sim::Game& game, stored::Column& out) { write_column(game, out); }

void write_state(const sim::WorldState& state, stored::Column& out) {
  write_column(sim::UnpackedState{state}, out);
}

sim::Game read_game(const stored::Column& column, std::size_t most_bytes) {
  auto game = read_whole<sim::Game>(column, most_bytes);
  if (const std::optional<std::string> fault = sim::find_fault(game)) {
    throw Unreadable{"its world has a fault: " + *fault};
  }
  for (sim::Level& level : game.levels) {
    if (level.sectors) level.layout = std::make_shared<const sim::sectors::Layout>(level.sectors);
  }
  return game;
}

sim::WorldState read_state(const stored::Column& column, std::size_t most_bytes) {
  return read_whole<sim::UnpackedState>(column, most_bytes).packed();
}

}  // namespace sidestep::journal
