#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string_view>
#include <vector>

#include "protocol/worlds/world_data.hpp"
#include "sim/predict/map_editor.hpp"

namespace sidestep::client {

/// What some cells of one level are from `tick` on.
struct TileChanges {
  std::uint32_t tick = 0;
  sim::LevelId level = 0;
  std::vector<sim::Tile> tiles;
};

/// Takes the message of that name. Nothing if it is damaged, or if the game lacks one of its tiles.
std::optional<TileChanges> decode_tile_changes(std::string_view bytes, const sim::Game& game);

/// Holds changes until their tick, and then makes them in one world's maps.
class TileQueue {
 public:
  void add(TileChanges changes) { waiting_.push_back(std::move(changes)); }

  /// Makes the oldest changes and gives them, unless they are for later than `tick`.
  std::optional<TileChanges> apply_next(std::uint32_t tick, protocol::WorldData& world);

 private:
  std::list<TileChanges> waiting_;
  sim::MapEditor editor_;
};

}  // namespace sidestep::client
