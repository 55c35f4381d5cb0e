#include "server/rooms/tile_changes.hpp"

#include <algorithm>

#include "protocol/proto/game.pb.h"

namespace sidestep::server {

std::vector<std::string> tile_change_messages(std::span<const sim::Tile> tiles,
                                              std::uint32_t tick) {
  constexpr std::size_t kTilesPerMessage = 1024;
  std::vector<std::string> messages;
  while (!tiles.empty()) {
    const std::size_t most = std::min(tiles.size(), kTilesPerMessage);
    std::size_t count = 1;
    while (count < most && tiles[count].level == tiles.front().level) ++count;
    v1::ServerMessage message;
    v1::TileChanges& changes = *message.mutable_tile_changes();
    changes.set_tick(tick);
    changes.set_level(tiles.front().level);
    for (const sim::Tile& tile : tiles.first(count)) {
      changes.add_columns(tile.cell.column);
      changes.add_rows(tile.cell.row);
      changes.add_kinds(tile.kind);
    }
    messages.push_back(message.SerializeAsString());
    tiles = tiles.subspan(count);
  }
  return messages;
}

}  // namespace sidestep::server
