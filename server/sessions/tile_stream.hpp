#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "sim/kernel/thing.hpp"

namespace sidestep::server {

/// Which cells of a room have ever changed, and to what, by square chunks.
class ChangedTiles {
 public:
  using ChunkId = std::uint32_t;

  /// Gives the chunks that the tiles are in, each once.
  std::vector<ChunkId> add(std::span<const sim::Tile> tiles);

  /// Ids count from 0.
  [[nodiscard]] ChunkId chunk_count() const { return static_cast<ChunkId>(chunks_.size()); }
  [[nodiscard]] static bool share_a_chunk(sim::Cell one, sim::Cell other);
  /// Lower is nearer. Any chunk of the camera's level is nearer than those of others.
  [[nodiscard]] std::int64_t distance(ChunkId chunk, sim::Cell from, sim::LevelId level) const;
  /// The chunk's changed cells, as they are now.
  [[nodiscard]] std::vector<sim::Tile> tiles_of(ChunkId chunk) const;

 private:
  static constexpr int kSide = 16;  ///< A power of two.

  struct Place {
    sim::LevelId level = 0;
    int column = 0;  ///< Of its first cell, as is the row.
    int row = 0;
    friend auto operator<=>(const Place&, const Place&) = default;
  };
  struct Chunk {
    Place place;
    std::bitset<std::size_t{kSide} * kSide> changed;
    std::array<sim::TileKindId, std::size_t{kSide} * kSide> kinds{};
  };

  std::vector<Chunk> chunks_;
  std::map<Place, ChunkId> ids_;
};

/// The chunks that one connection has yet to be sent. However often a chunk changes, it waits once.
class TileStream {
 public:
  void owe(ChangedTiles::ChunkId chunk);
  [[nodiscard]] bool empty() const { return owed_.empty(); }

  /// Offers the chunks nearest to the camera first, until `send` takes one and returns false.
  /// The camera counts as still until it leaves its chunk.
  void take_nearest(const ChangedTiles& changed, sim::Cell from, sim::LevelId level,
                    const std::function<bool(ChangedTiles::ChunkId)>& send);

 private:
  std::vector<ChangedTiles::ChunkId> owed_;
  std::vector<bool> is_owed_;
  std::size_t heap_size_ = 0;  ///< So many of `owed_` are a heap, by distance from these two.
  sim::Cell from_;
  sim::LevelId level_ = 0;
};

}  // namespace sidestep::server
