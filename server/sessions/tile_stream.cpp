#include "server/sessions/tile_stream.hpp"

#include <algorithm>
#include <cstdlib>

namespace sidestep::server {

std::vector<ChangedTiles::ChunkId> ChangedTiles::add(std::span<const sim::Tile> tiles) {
  std::vector<ChunkId> touched;
  for (const auto& [cell, kind, level] : tiles) {
    // A map may have cells below 0, where dividing would round the wrong way.
    const Place place{level, cell.column & -kSide, cell.row & -kSide};
    if (touched.empty() || chunks_[touched.back()].place != place) {
      const auto [found, added] = ids_.try_emplace(place, chunk_count());
      if (added) chunks_.push_back({place});
      touched.push_back(found->second);
    }
    const int at = (cell.row - place.row) * kSide + cell.column - place.column;
    chunks_[touched.back()].changed.set(at);
    chunks_[touched.back()].kinds[at] = kind;
  }
  std::ranges::sort(touched);
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
  return touched;
}

bool ChangedTiles::share_a_chunk(sim::Cell one, sim::Cell other) {
  return (one.column & -kSide) == (other.column & -kSide) &&
         (one.row & -kSide) == (other.row & -kSide);
}

std::int64_t ChangedTiles::distance(ChunkId chunk, sim::Cell from, sim::LevelId level) const {
  constexpr std::int64_t kAnotherLevel = std::int64_t{1} << 32;
  const Place& place = chunks_[chunk].place;
  return (place.level == level ? 0 : kAnotherLevel) +
         std::max(std::abs(place.column + kSide / 2 - from.column),
                  std::abs(place.row + kSide / 2 - from.row));
}

std::vector<sim::Tile> ChangedTiles::tiles_of(ChunkId chunk) const {
  const auto& [place, changed, kinds] = chunks_[chunk];
  std::vector<sim::Tile> tiles;
  for (int at = 0; at < kSide * kSide; ++at) {
    if (!changed[at]) continue;
    const sim::Cell cell{place.column + at % kSide, place.row + at / kSide};
    tiles.push_back({cell, kinds[at], place.level});
  }
  return tiles;
}

void TileStream::owe(ChangedTiles::ChunkId chunk) {
  if (chunk >= is_owed_.size()) is_owed_.resize(chunk + 1);
  if (is_owed_[chunk]) return;
  is_owed_[chunk] = true;
  owed_.push_back(chunk);
}

void TileStream::take_nearest(const ChangedTiles& changed, sim::Cell from, sim::LevelId level,
                              const std::function<bool(ChangedTiles::ChunkId)>& send) {
  const auto distance = [&](ChangedTiles::ChunkId chunk) {
    return std::pair{changed.distance(chunk, from_, level_), chunk};
  };
  if (heap_size_ == 0 || level != level_ || !ChangedTiles::share_a_chunk(from, from_)) {
    from_ = from;
    level_ = level;
    std::ranges::make_heap(owed_, std::greater{}, distance);
    heap_size_ = owed_.size();
  }
  while (heap_size_ < owed_.size()) {
    std::ranges::push_heap(std::span{owed_}.first(++heap_size_), std::greater{}, distance);
  }
  for (bool more = true; more && !owed_.empty(); owed_.pop_back()) {
    std::ranges::pop_heap(owed_, std::greater{}, distance);
    --heap_size_;
    is_owed_[owed_.back()] = false;
    more = send(owed_.back());
  }
}

}  // namespace sidestep::server
