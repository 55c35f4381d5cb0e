#pragma once

#include <array>
#include <map>
#include <span>

#include "sim/core/boxes.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::protocol {

/// What stops sight on one level of tiles, as it is now. A cell is cut into 4 by 4 *parts*, each of
/// which is a wall if its middle pixel is.
class TileWalls {
 public:
  static constexpr int kPartBits = 2;
  static constexpr int kParts = 1 << kPartBits;
  static constexpr std::uint16_t kAllParts = 0xFFFF;

  struct Kind {
    int floor = 0;
    /// A bit for each part that is no wall: column after column, and then row after row.
    std::array<std::uint16_t, 2> open{kAllParts, kAllParts};
    friend auto operator<=>(const Kind&, const Kind&) = default;
  };

  /// The map must outlive it.
  explicit TileWalls(const sim::TileMap& map);

  /// `doors` are the boxes of the shut doors on the cell, which must be inside the map.
  void set(sim::Cell cell, sim::TileKindId kind, std::span<const sim::Box> doors);

  [[nodiscard]] const sim::TileMap& map() const { return *map_; }
  /// Both count from the map's first cell.
  [[nodiscard]] const Kind& at(int column, int row) const { return kinds_[rows_[row][column]]; }
  /// A bit for each of 64 cells that is open in any part: along a row from a column, or else down a
  /// column from a row. Those beyond the map's edge mean nothing. It ignores floors.
  [[nodiscard]] std::uint64_t open_cells(bool along_row, int line, int first) const {
    const std::size_t at =
        static_cast<std::size_t>(line) * (along_row ? map_->columns : map_->rows) + first;
    const std::uint64_t* words = &open_cells_[along_row ? 1 : 0][at / 64];
    return words[0] >> at % 64 | words[1] << 1 << (63 - at % 64);
  }
  /// Whether the part that has the pixel is one.
  [[nodiscard]] bool is_wall(sim::Point pixel) const;
  /// Whether any kind of cell is a wall only in part.
  [[nodiscard]] bool has_partial_walls() const { return has_partial_walls_; }
  [[nodiscard]] bool has_floors() const { return has_floors_; }

 private:
  void add(const Kind& kind);
  void note_if_open(int column, int row);

  const sim::TileMap* map_;
  std::vector<Kind> kinds_;  ///< Those of the map, and then those that doors have made.
  std::map<Kind, sim::TileKindId> door_kinds_;
  /// Each is the map's own until a cell of it changes.
  std::vector<const sim::TileKindId*> rows_;
  std::map<int, std::vector<sim::TileKindId>> changed_rows_;
  /// Column after column, and row after row.
  std::array<std::vector<std::uint64_t>, 2> open_cells_;
  bool has_partial_walls_ = false;
  bool has_floors_ = false;
};

}  // namespace sidestep::protocol
