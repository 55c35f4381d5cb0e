#pragma once

#include <optional>

#include "sim/core/position.hpp"
#include "sim/core/value.hpp"

namespace sidestep::sim {

/// The solid pixels of a tile that is solid only in part. Pixels count from the tile's top-left.
class Shape {
 public:
  /// Starts with nothing solid.
  explicit Shape(Size size);

  /// Takes what `words` gives. Nothing if they are not those of a shape of this size.
  static std::optional<Shape> of_words(Size size, std::vector<std::uint64_t> words);

  /// Makes the pixels of `box` solid. Whatever lies outside the tile is ignored.
  void fill(const Box& box);

  /// Makes the solid pixels of `other` solid here too. It must be of the same size.
  void add(const Shape& other);

  /// How many solid pixels `box` covers.
  [[nodiscard]] int count(const Box& box) const;

  [[nodiscard]] Size size() const { return size_; }

  /// Row after row, each padded to whole words; bit 0 of a word is its westmost pixel.
  [[nodiscard]] const std::vector<std::uint64_t>& words() const { return words_; }

  friend bool operator==(const Shape&, const Shape&) = default;

 private:
  Size size_;
  std::vector<std::uint64_t> words_;
};

/// Cancels the move of whatever enters the tile, and slides it `distance` pixels along `heading`.
struct Redirect {
  Heading heading = Heading::kNorth;
  int distance = 0;
  friend bool operator==(const Redirect&, const Redirect&) = default;
};

/// Jumps whatever enters the tile, centring it on `to`. No teleporter fires again for that mover
/// until it has left the ones that it arrived on.
struct Teleport {
  Point to;
  std::optional<LevelId> level;  ///< If not the tile's own.
  friend bool operator==(const Teleport&, const Teleport&) = default;
};

/// Slides what is on it, once a tick however many such tiles that covers.
struct Conveyor {
  Heading heading = Heading::kNorth;
  Fixed speed;  ///< In pixels per tick. At 0 it is a belt that has stopped.
  friend bool operator==(const Conveyor&, const Conveyor&) = default;
};

using TileBehaviour = std::variant<std::monostate, Redirect, Teleport, Conveyor>;

/// No entity may be so large that it could cover more tiles than this.
inline constexpr int kMaxTilesPerEntity = 1 << 14;
/// No floor is higher than this, or lower than its negative. In pixels.
inline constexpr int kMaxFloorHeight = 1 << 20;
inline constexpr Fixed kUsualGrip = Fixed::from_pixels(1);
inline constexpr Fixed kMaxGrip = Fixed::from_pixels(16);
inline constexpr Fixed kUsualPace = Fixed::from_pixels(1);
inline constexpr Fixed kMaxPace = Fixed::from_pixels(16);

/// A floor that climbs evenly across its tile, from `TileKind::floor_height` at one edge.
struct Ramp {
  Heading heading = Heading::kNorth;  ///< Uphill.
  int rise = 0;                       ///< In pixels, up to `kMaxFloorHeight`. 0 is a flat floor.
  friend bool operator==(const Ramp&, const Ramp&) = default;
};

/// What some of a map's cells have in common.
struct TileKind {
  std::string name;  ///< The class that the map gave it, if any.
  bool solid = false;
  /// An index into `TileMap::shapes`, if only those pixels are solid.
  std::optional<std::uint32_t> shape;
  HeadingSet no_entry;
  HeadingSet no_exit;
  TileBehaviour behaviour;
  LayerSet layers = kDefaultLayer;
  bool no_way_round = false;  ///< Lips never slip round it, so it is always bumped.
  Table properties;           ///< The game's own, for scripts and clients to read.

  /// In pixels, for isometric worlds. There, what is `solid` is a wall of endless height.
  int floor_height = 0;
  Ramp ramp;
  /// For side view: a floor right across the cell, this many pixels below its top edge, that stops
  /// only what comes down on it and can be dropped through. Less than the tile's height.
  std::optional<int> one_way_top;
  bool ladder = false;  ///< In side view, the top of a run of these is a one-way floor.
  bool water = false;
  Fixed grip = kUsualGrip;  ///< Scales acceleration and friction on it; from 0 to `kMaxGrip`.
  /// An index into `TileMap::shapes`, if its one-way floor is not level: the floor's own pixels,
  /// one thick. `one_way_top` must then be set too, and is only roughly where it is.
  std::optional<std::uint32_t> one_way_shape;
  Fixed pace = kUsualPace;  ///< Scales the speed of what walks on it; above 0, up to `kMaxPace`.

  friend bool operator==(const TileKind&, const TileKind&) = default;
};

/// Whether it sends elsewhere what enters it.
[[nodiscard]] inline bool is_trigger(const TileKind& kind) {
  return std::holds_alternative<Redirect>(kind.behaviour) ||
         std::holds_alternative<Teleport>(kind.behaviour);
}

/// An index into `TileMap::kinds`.
using TileKindId = std::uint32_t;

/// An index into `Game::areas`.
using AreaId = std::uint16_t;

/// A level as it was loaded. It never changes, so all the rooms of a world share one.
/// Static objects and offset layers are already cut up into the shapes of the cells they cover.
struct TileMap {
  Size tile{32, 32};
  Cell first;  ///< The top-left cell.
  int columns = 0;
  int rows = 0;
  std::vector<TileKind> kinds{TileKind{}};  ///< Kind 0 is open ground.
  std::vector<Shape> shapes;                ///< Each is as large as a tile.
  std::vector<TileKindId> cells;            ///< Row after row.
  std::vector<Point> spawns;                ///< Players start centred on these.
  std::vector<AreaId> areas;                ///< As `cells`; or empty, if all are in area 0.

  [[nodiscard]] bool contains(Cell cell) const {
    return cell.column >= first.column && cell.column < first.column + columns &&
           cell.row >= first.row && cell.row < first.row + rows;
  }

  /// `cell` must be inside the map.
  [[nodiscard]] std::size_t index_of(Cell cell) const {
    return static_cast<std::size_t>(cell.row - first.row) * columns + (cell.column - first.column);
  }

  /// `cell` must be inside the map.
  [[nodiscard]] const TileKind& kind_at(Cell cell) const { return kinds[cells[index_of(cell)]]; }

  /// `cell` must be inside the map.
  [[nodiscard]] AreaId area_at(Cell cell) const {
    return areas.empty() ? 0 : areas[index_of(cell)];
  }

  /// The first that has the name.
  [[nodiscard]] std::optional<TileKindId> find_kind(std::string_view name) const;

  /// In pixels.
  [[nodiscard]] Box bounds() const;

  /// Whether `box` covers a solid pixel or reaches outside the map.
  [[nodiscard]] bool hits_wall(const Box& box) const;

  friend bool operator==(const TileMap&, const TileMap&) = default;
};

}  // namespace sidestep::sim
