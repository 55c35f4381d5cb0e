#pragma once

#include <algorithm>

#include "sim/core/position.hpp"

namespace sidestep::sim {

/// The places along one axis at which a body is tried: the middle of each tile, or of each part of
/// a tile that has room for several bodies.
class Spots {
 public:
  Spots(int tile, int body) : tile_{tile}, per_tile_{std::clamp(tile / body, 1, 4)} {
    margin_ = std::max(tile / per_tile_ - body, 0) / 2;
  }

  /// One for each `tile` pixels, with the first at `offset`.
  static Spots on_grid(int tile, int offset) {
    Spots spots{tile, tile};
    spots.margin_ = offset;
    return spots;
  }

  [[nodiscard]] int first_in(int tile_index) const { return tile_index * per_tile_; }

  [[nodiscard]] int pixel(int spot) const {
    const int tile_index = tile_of(spot, per_tile_);
    return tile_index * tile_ + (spot - first_in(tile_index)) * tile_ / per_tile_ + margin_;
  }

  [[nodiscard]] int nearest(int corner) const {
    const int middle = corner - margin_ + tile_ / per_tile_ / 2;
    const int tile_index = tile_of(middle, tile_);
    return first_in(tile_index) + (middle - tile_index * tile_) * per_tile_ / tile_;
  }

 private:
  int tile_;
  int per_tile_;
  int margin_ = 0;
};

}  // namespace sidestep::sim
