#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "config/maps/budget.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::config {

/// The kinds and shapes of a level under construction, each held once. Kind 0 is open ground.
class Palette {
 public:
  explicit Palette(Budget& budget);

  sim::TileKindId intern(const sim::TileKind& kind, const Place& where);
  std::uint32_t intern(const sim::Shape& shape, const Place& where);

  /// Lasts until a kind is added.
  [[nodiscard]] const sim::TileKind& kind(sim::TileKindId id) const { return kinds_[id]; }

  /// The kind of a cell that has both: as solid as the two together, and otherwise as the upper.
  sim::TileKindId stack(sim::TileKindId lower, sim::TileKindId upper, const Place& where) {
    if (lower == 0 || lower == upper) return upper;
    const std::uint64_t pair = std::uint64_t{lower} << 32 | upper;
    if (pair != last_pair_) {
      last_stacked_ = find_stacked(pair, where);
      last_pair_ = pair;
    }
    return last_stacked_;
  }

  /// Gives `map` the kinds of `first`, then those that its cells ended up with, and their shapes.
  /// Renumbers the cells.
  void move_into(sim::TileMap& map, const std::vector<sim::TileKindId>& first) &&;

 private:
  sim::TileKindId find_stacked(std::uint64_t pair, const Place& where);
  sim::TileKindId combine(const sim::TileKind& lower, sim::TileKind upper, const Place& where);

  /// The one-way floors of both, if either has a slope.
  std::optional<std::uint32_t> stack_slopes(const sim::TileKind& lower, const sim::TileKind& upper,
                                            const Place& where);

  Budget& budget_;
  std::vector<sim::TileKind> kinds_;
  std::vector<sim::Shape> shapes_;
  std::unordered_multimap<std::size_t, std::uint32_t> kinds_by_hash_;
  std::unordered_multimap<std::size_t, std::uint32_t> shapes_by_hash_;
  std::unordered_map<std::uint64_t, sim::TileKindId> stacked_;
  std::uint64_t last_pair_ = 0;
  sim::TileKindId last_stacked_ = 0;
};

}  // namespace sidestep::config
