#pragma once

#include "sim/core/fixed.hpp"

namespace sidestep::sim {

/// No part of a map lies further than this from the origin, so sums of pixels fit an int.
inline constexpr int kMaxPixel = 1 << 29;

/// A whole pixel. x grows east and y grows south.
struct Point {
  int x = 0;
  int y = 0;
  friend constexpr bool operator==(Point, Point) = default;
};

/// In pixels.
struct Size {
  int width = 0;
  int height = 0;
  friend constexpr bool operator==(Size, Size) = default;
};

/// Half-open: the pixels at `right` and `bottom` are outside, so touching is not overlapping.
struct Box {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
  friend constexpr bool operator==(const Box&, const Box&) = default;
};

constexpr Box box_at(Point corner, Size size) {
  return {corner.x, corner.y, corner.x + size.width, corner.y + size.height};
}

constexpr bool overlaps(const Box& a, const Box& b) {
  // With &&, each comparison would be a branch that cannot be foreseen.
  return (a.left < b.right) & (b.left < a.right) & (a.top < b.bottom) & (b.top < a.bottom);
}

/// A tile's place in the grid. Cell (0, 0) starts at pixel (0, 0); both may be negative.
struct Cell {
  int column = 0;
  int row = 0;
  friend constexpr bool operator==(Cell, Cell) = default;
};

constexpr int tile_of(int pixel, int tile_size) {
  // Plain division rounds toward zero, which would make tile 0 almost twice as wide.
  return pixel / tile_size - (pixel % tile_size < 0 ? 1 : 0);
}

constexpr Cell cell_of(Point pixel, Size tile) {
  return {tile_of(pixel.x, tile.width), tile_of(pixel.y, tile.height)};
}

constexpr Box box_of(Cell cell, Size tile) {
  return box_at({cell.column * tile.width, cell.row * tile.height}, tile);
}

/// The direction of one step.
enum class Heading : std::uint8_t { kNorth, kSouth, kEast, kWest };

struct HeadingSet {
  std::uint8_t bits = 0;

  constexpr void add(Heading heading) { bits |= bit(heading); }
  [[nodiscard]] constexpr bool contains(Heading heading) const { return bits & bit(heading); }
  friend constexpr auto operator<=>(HeadingSet, HeadingSet) = default;

 private:
  static constexpr std::uint8_t bit(Heading heading) {
    return static_cast<std::uint8_t>(1U << static_cast<unsigned>(heading));
  }
};

/// Which of a game's maps: an index into `Game::levels`.
using LevelId = std::uint16_t;

/// A place in any kind of world. On a tile map, x and y are whole pixels.
struct Position {
  Fixed x;
  Fixed y;
  Fixed elevation;
  LevelId level = 0;
  friend constexpr bool operator==(const Position&, const Position&) = default;
};

constexpr Position position_of(Point pixel, LevelId level = 0) {
  return {Fixed::from_pixels(pixel.x), Fixed::from_pixels(pixel.y), Fixed{}, level};
}

constexpr Point pixel_of(const Position& position) {
  return {static_cast<int>(position.x.floor()), static_cast<int>(position.y.floor())};
}

/// Collision layers, one to a bit.
using LayerSet = std::uint32_t;
inline constexpr LayerSet kDefaultLayer = 1;
inline constexpr LayerSet kAllLayers = UINT32_MAX;

enum class Axis : std::uint8_t { kHorizontal, kVertical };

/// A distance along the ground.
struct Offset {
  Fixed x;
  Fixed y;

  constexpr Fixed& operator[](Axis axis) { return axis == Axis::kHorizontal ? x : y; }
  constexpr Fixed operator[](Axis axis) const { return axis == Axis::kHorizontal ? x : y; }
  friend constexpr bool operator==(const Offset&, const Offset&) = default;
};

/// In pixels per tick. y is south, and `up` raises the elevation.
struct Velocity {
  Fixed x;
  Fixed y;
  Fixed up;
  friend constexpr bool operator==(const Velocity&, const Velocity&) = default;
};

constexpr Offset pixels(std::int64_t x, std::int64_t y) {
  return {Fixed::from_pixels(x), Fixed::from_pixels(y)};
}

/// Clockwise from north.
enum class Facing : std::uint8_t {
  kNorth,
  kNorthEast,
  kEast,
  kSouthEast,
  kSouth,
  kSouthWest,
  kWest,
  kNorthWest,
};

}  // namespace sidestep::sim
