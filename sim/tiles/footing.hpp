#pragma once

#include <array>
#include <optional>

#include "sim/core/move.hpp"
#include "sim/tiles/stepper.hpp"

// What is under a body's feet, in side view and on heights alike. These move nothing.
namespace sidestep::sim {

inline constexpr std::array kHeadings{Heading::kNorth, Heading::kSouth, Heading::kEast,
                                      Heading::kWest};

[[nodiscard]] inline bool is_held_up(Stepper& stepper) {
  return !stepper.allows(stepper.step_up(-1));
}

/// Fills in `floor`, `one_way`, `grip` and `standing_on`.
[[nodiscard]] Contacts feel_footing(Stepper& stepper);

/// Whether its gait is `kDrop`, and that is all that lets it go down from here.
[[nodiscard]] bool is_dropping_through(Stepper& stepper);

/// How far below the top of its cell the tile has a one-way floor.
[[nodiscard]] inline std::optional<int> one_way_top_of(const LiveTiles& tiles, Cell cell,
                                                       const TileKind& kind) {
  if (kind.one_way_top || !kind.ladder) return kind.one_way_top;
  if (tiles.kind(tiles.at({cell.column, cell.row - 1})).ladder) return std::nullopt;
  return 0;
}

}  // namespace sidestep::sim
