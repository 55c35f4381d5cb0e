#pragma once

#include <cstdint>

#include "sim/core/fixed.hpp"
#include "sim/core/geometry.hpp"

namespace sidestep::sim {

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
