#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/core/fields.hpp"

namespace sidestep::sim {

/// Picks an entity's `Behaviour`, and its place in `Game::entity_kinds` if it has one.
using EntityKindId = std::uint16_t;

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
inline constexpr int kMaxStepHeight = 1024;
/// In pixels: the most for a depth, for each part of a way-point, and for each part of a velocity.
inline constexpr int kMaxExtent = 1 << 20;
inline constexpr std::size_t kMaxBoxesPerEntity = 32;

/// What an entity is, apart from where it is.
struct EntitySpec {
  Size size{32, 32};
  EntityKindId kind = 0;
  bool solid = true;
  bool edge_slide = true;
  Bias bias = Bias::kHorizontal;
  /// The most sideways pixels that one forward pixel may take along a slanted wall. 0 is off.
  std::uint8_t slope_limit = 4;
  Lips lips;
  /// `World::move` slides this far, or one tile if that is more, and jumps any further.
  Fixed step_size;
  Fixed speed;         ///< How far a step goes, in pixels. At 0, `step_size` says.
  Point bound_offset;  ///< From the entity's origin to the top-left corner of its box.
  /// A solid mover is blocked by the solid things that have a layer in its mask.
  LayerSet layers = kDefaultLayer;
  LayerSet mask = kAllLayers;
  bool tile_mover = false;    ///< Its origin is always on the corner of a tile.
  bool no_way_round = false;  ///< Lips never slip round it, so it is always bumped.
  bool anchored = false;      ///< Conveyors do not move it.
  /// If there are any, the entity is only these. They count from its box's corner, and lie in it.
  std::vector<Box> boxes;
  /// How tall it is, in pixels. At 0 it meets other entities whatever their elevations.
  int depth = 0;
  int step_height = 0;   ///< The highest rise that it walks up, in pixels.
  bool one_way = false;  ///< Only its top blocks.
  bool falls = false;    ///< `Game::gravity` pulls it. A character's states see to their own.
  friend bool operator==(const EntitySpec&, const EntitySpec&) = default;
};

/// The values that a number may have, both ends included.
struct Range {
  std::int64_t least = INT64_MIN;
  std::int64_t most = INT64_MAX;

  [[nodiscard]] constexpr bool holds(auto number) const {
    return static_cast<std::int64_t>(number) >= least && static_cast<std::int64_t>(number) <= most;
  }
};

template <auto kMember>
struct SpecField {
  const char* name;
  Range range{};
};

/// The one list of a spec's members. Hashes, files, `is_valid` and scripts follow from it, and a
/// member with no line here does not compile. Its order is that of hashes, so add at the end.
constexpr void describe_spec(auto&& field) {
  field(SpecField<&EntitySpec::size>{"size"});
  field(SpecField<&EntitySpec::kind>{"kind"});
  field(SpecField<&EntitySpec::solid>{"solid"});
  field(SpecField<&EntitySpec::edge_slide>{"edge_slide"});
  field(SpecField<&EntitySpec::bias>{"bias", {0, static_cast<int>(Bias::kLastAxis)}});
  field(SpecField<&EntitySpec::slope_limit>{"slope_limit", {0, kMaxSlopeLimit}});
  field(SpecField<&EntitySpec::lips>{"lips"});
  field(SpecField<&EntitySpec::step_size>{"step_size"});
  field(SpecField<&EntitySpec::speed>{"speed"});
  field(SpecField<&EntitySpec::bound_offset>{"bound_offset"});
  field(SpecField<&EntitySpec::layers>{"layers"});
  field(SpecField<&EntitySpec::mask>{"mask"});
  field(SpecField<&EntitySpec::tile_mover>{"tile_mover"});
  field(SpecField<&EntitySpec::no_way_round>{"no_way_round"});
  field(SpecField<&EntitySpec::anchored>{"anchored"});
  field(SpecField<&EntitySpec::boxes>{"boxes"});
  field(SpecField<&EntitySpec::depth>{"depth", {0, kMaxExtent}});
  field(SpecField<&EntitySpec::step_height>{"step_height", {0, kMaxStepHeight}});
  field(SpecField<&EntitySpec::one_way>{"one_way"});
  field(SpecField<&EntitySpec::falls>{"falls"});
}

/// The box of such an entity, were its origin there.
inline Box box_for(const EntitySpec& spec, const Position& origin) {
  const Point pixel = pixel_of(origin);
  return box_at({pixel.x + spec.bound_offset.x, pixel.y + spec.bound_offset.y}, spec.size);
}

/// A distance in whole pixels. y is south.
struct Waypoint {
  int x = 0;
  int y = 0;
  int up = 0;
  friend constexpr bool operator==(Waypoint, Waypoint) = default;
};

/// What one move leaves for the next. A client needs it, with the position, to predict itself.
struct Motion {
  Offset remainder;                    ///< Less than a pixel either way, on each axis.
  Axis last_axis = Axis::kHorizontal;  ///< That of the latest straight slide.
  Facing facing = Facing::kSouth;
  // For tile movers only:
  std::uint16_t glide_ticks = 0;  ///< How long a client should take to show its latest slide.
  std::uint16_t rest_ticks = 0;   ///< How many more times `steer` waits for that to end.
  std::uint16_t belt_ticks = 0;   ///< How long it has waited on a conveyor.

  Fixed rise_remainder;  ///< As `remainder`, for the elevation.
  Velocity velocity;     ///< Of what falls. A character has its own.
  // For platforms only:
  std::uint32_t path_start = 0;  ///< The tick at which it set out.
  Waypoint path_owed;            ///< How far it is behind where its path says that it should be.
  friend constexpr bool operator==(const Motion&, const Motion&) = default;
};

struct Entity {
  EntityId id;
  std::uint64_t born = 0;  ///< How many entities the world had spawned before this one.
  Position position;       ///< Its origin. In a container, it is the container's.
  Motion motion;
  std::uint32_t jumps = 0;  ///< Rises with every jump, so that clients know not to smooth one.
  EntityId container;       ///< If it has one, it is off the map, and overlaps nothing.
  EntitySpec spec;

  [[nodiscard]] Box box() const { return box_for(spec, position); }
  friend bool operator==(const Entity&, const Entity&) = default;
};

[[nodiscard]] bool is_valid(const EntitySpec& spec);
[[nodiscard]] bool is_valid(const Motion& motion);
[[nodiscard]] bool is_valid(Waypoint point);

// The bindings are so that a member that is left out does not compile.

void visit_fields(MaybeConst<Entity> auto& entity, auto&& visit) {
  auto& [id, born, position, motion, jumps, container, spec] = entity;
  visit("id", id);
  visit("born", born);
  visit("position", position);
  visit("motion", motion);
  visit("jumps", jumps);
  visit("container", container);
  visit("spec", spec);
}

void visit_fields(MaybeConst<Motion> auto& motion, auto&& visit) {
  auto& [remainder, last_axis, facing, glide_ticks, rest_ticks, belt_ticks, rise_remainder,
         velocity, path_start, path_owed] = motion;
  visit("remainder_x", remainder.x.raw);
  visit("remainder_y", remainder.y.raw);
  visit("last_axis", last_axis);
  visit("facing", facing);
  visit("glide_ticks", glide_ticks);
  visit("rest_ticks", rest_ticks);
  visit("belt_ticks", belt_ticks);
  visit("rise_remainder", rise_remainder.raw);
  visit("velocity", velocity);
  visit("path_start", path_start);
  visit("path_owed", path_owed);
}

void visit_fields(MaybeConst<Waypoint> auto& point, auto&& visit) {
  visit("x", point.x);
  visit("y", point.y);
  visit("up", point.up);
}

void visit_fields(MaybeConst<EntitySpec> auto& spec, auto&& visit) {
  describe_spec([&]<auto kMember>(SpecField<kMember> field) {
    auto& member = spec.*kMember;
    using Member = std::remove_cvref_t<decltype(member)>;
    if constexpr (std::is_same_v<Member, Size>) {
      visit_fields(member, visit);
    } else if constexpr (std::is_same_v<Member, Fixed>) {
      visit(field.name, member.raw);
    } else if constexpr (std::is_same_v<Member, Lips>) {
      visit(field.name, member.edges);
    } else {
      visit(field.name, member);
    }
  });
}

void visit_fields(MaybeConst<EdgeLips> auto& lips, auto&& visit) {
  visit("low", lips.low);
  visit("high", lips.high);
}

}  // namespace sidestep::sim
