#pragma once

#include <compare>
#include <cstdint>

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

}  // namespace sidestep::sim
