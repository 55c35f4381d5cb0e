#include "client/core/tile_changes.hpp"

#include "protocol/proto/schema.hpp"
#include "protocol/wire/reader.hpp"

namespace sidestep::client {

std::optional<TileChanges> decode_tile_changes(std::string_view bytes, const sim::Game& game) {
  using Fields = protocol::schema::TileChanges;
  TileChanges changes;
  std::uint32_t level = 0;
  std::vector<int> columns;
  std::vector<int> rows;
  std::vector<std::uint32_t> kinds;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::tick, changes.tick);
    in.read(Fields::columns, columns);
    in.read(Fields::rows, rows);
    in.read(Fields::kinds, kinds);
    in.read(Fields::level, level);
  }
  if (!in.ok() || columns.size() != kinds.size() || rows.size() != kinds.size() ||
      level >= game.levels.size()) {
    return std::nullopt;
  }
  changes.level = static_cast<sim::LevelId>(level);
  const sim::TileMap& map = *game.levels[level].map;
  for (std::size_t at = 0; at < kinds.size(); ++at) {
    const sim::Cell cell{columns[at], rows[at]};
    if (!map.contains(cell) || kinds[at] >= map.kinds.size()) return std::nullopt;
    changes.tiles.push_back({cell, kinds[at], changes.level});
  }
  return changes;
}

std::optional<TileChanges> TileQueue::apply_next(std::uint32_t tick, protocol::WorldData& world) {
  if (waiting_.empty() || waiting_.front().tick > tick) return std::nullopt;
  TileChanges changes = std::move(waiting_.front());
  waiting_.pop_front();
  for (const sim::Tile& tile : changes.tiles) editor_.set(tile, world.game);
  return changes;
}

}  // namespace sidestep::client
