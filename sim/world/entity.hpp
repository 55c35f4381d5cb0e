#pragma once

#include <array>
#include <cstdint>

#include "sim/core/id.hpp"
#include "sim/core/position.hpp"

namespace sidestep::sim {

/// The game's own number for a kind of entity. It picks the entity's `Behaviour`.
using EntityKind = std::uint16_t;

/// Which axis steps first when a diagonal slide has a step due on both.
enum class Bias : std::uint8_t { kHorizontal, kVertical, kLastAxis };

/// The stretches at the ends of one edge that slip round a corner, in pixels. 0 is off.
struct EdgeLips {
  int low = 0;  ///< The north or west end.
  int high = 0;
  friend constexpr bool operator==(EdgeLips, EdgeLips) = default;
};

struct Lips {
  std::array<EdgeLips, 4> edges{};  ///< In the order of `Heading`.

  static constexpr Lips all(int size) {
    const EdgeLips edge{size, size};
    return {{edge, edge, edge, edge}};
  }

  constexpr EdgeLips& operator[](Heading edge) { return edges[static_cast<std::size_t>(edge)]; }
  constexpr EdgeLips operator[](Heading edge) const {
    return edges[static_cast<std::size_t>(edge)];
  }
  friend constexpr bool operator==(const Lips&, const Lips&) = default;
};

inline constexpr int kMaxSlopeLimit = 64;

/// What an entity is, apart from where it is.
struct EntitySpec {
  Size size{32, 32};
  EntityKind kind = 0;
  bool solid = true;
  bool edge_slide = true;
  Bias bias = Bias::kHorizontal;
  /// The most sideways pixels that one forward pixel may take along a slanted wall. 0 is off.
  std::uint8_t slope_limit = 4;
  Lips lips;
  /// `World::move` slides this far, or one tile if that is more, and jumps any further.
  Fixed step_size;
  friend constexpr bool operator==(const EntitySpec&, const EntitySpec&) = default;
};

/// What one move leaves for the next. A client needs it, with the position, to predict itself.
struct Motion {
  Offset remainder;                    ///< Less than a pixel either way, on each axis.
  Axis last_axis = Axis::kHorizontal;  ///< That of the latest straight slide.
  Facing facing = Facing::kSouth;
  friend constexpr bool operator==(const Motion&, const Motion&) = default;
};

struct Entity {
  EntityId id;
  std::uint64_t born = 0;  ///< How many entities the world had spawned before this one.
  Position position;       ///< The top-left corner of its box.
  Motion motion;
  std::uint32_t jumps = 0;  ///< Rises with every jump, so that clients know not to smooth one.
  EntitySpec spec;

  [[nodiscard]] constexpr Box box() const { return box_at(pixel_of(position), spec.size); }
  friend constexpr bool operator==(const Entity&, const Entity&) = default;
};

}  // namespace sidestep::sim
