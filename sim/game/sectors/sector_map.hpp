#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sim/core/fields.hpp"

// Everything in this namespace is in a WAD's own coordinates: x east, y NORTH and z up.
namespace sidestep::sim::sectors {

using LineId = std::uint32_t;    ///< An index into `SectorMap::lines`.
using SectorId = std::uint32_t;  ///< An index into `SectorMap::sectors`.

inline constexpr LineId kNoLine = UINT32_MAX;
inline constexpr SectorId kNoSector = UINT32_MAX;

// Bits of `MapLine::flags`.
inline constexpr std::uint16_t kStopsAll = 1;
inline constexpr std::uint16_t kStopsNonPlayers = 2;
inline constexpr std::uint16_t kSecretLine = 32;

// Values of `MapThing::type`. Types 1 to 4 are the starts of players 1 to 4.
inline constexpr std::uint16_t kFirstPlayerStart = 1;
inline constexpr std::uint16_t kLastPlayerStart = 4;
inline constexpr std::uint16_t kDeathmatchStart = 11;
inline constexpr std::uint16_t kTeleportExit = 14;

/// Of lines, of sectors, of things and of nodes, each.
inline constexpr std::size_t kMostRecords = 1 << 18;
inline constexpr int kDeepestNode = 256;

struct Vertex {
  std::int16_t x = 0;
  std::int16_t y = 0;
  friend constexpr bool operator==(Vertex, Vertex) = default;
};

/// Its front is on the right of someone who walks from `from` to `to`.
struct MapLine {
  Vertex from;
  Vertex to;
  SectorId front = 0;
  SectorId back = kNoSector;
  std::uint16_t flags = 0;
  std::uint16_t special = 0;
  std::uint16_t tag = 0;

  [[nodiscard]] constexpr bool is_two_sided() const { return back != kNoSector; }
  friend constexpr bool operator==(const MapLine&, const MapLine&) = default;
};

/// As it is when the level starts.
struct MapSector {
  std::int16_t floor = 0;
  std::int16_t ceiling = 0;
  std::uint8_t light = 160;
  std::uint16_t special = 0;
  std::uint16_t tag = 0;
  std::string floor_texture;  ///< Only for drawing, as is `light`.
  friend bool operator==(const MapSector&, const MapSector&) = default;
};

/// A sector's heights, as they are now.
struct Planes {
  Fixed floor;
  Fixed ceiling;
  friend constexpr bool operator==(Planes, Planes) = default;
};

struct MapThing {
  Vertex at;
  std::int16_t angle = 0;  ///< In degrees: 0 is east and 90 north.
  std::uint16_t type = 0;
  std::uint16_t flags = 0;
  friend constexpr bool operator==(const MapThing&, const MapThing&) = default;
};

/// A divider of the level's BSP tree. A child is an earlier node, or `kLeaf` plus a sector.
struct MapNode {
  static constexpr std::uint32_t kLeaf = 1U << 31;

  Vertex at;
  Vertex along;
  std::uint32_t right = kLeaf;
  std::uint32_t left = kLeaf;
  friend constexpr bool operator==(const MapNode&, const MapNode&) = default;
};

/// A level of walls at any angle, as plain data. Lines and sectors keep the file's numbers.
struct SectorMap {
  std::vector<MapLine> lines;
  std::vector<MapSector> sectors;
  std::vector<MapThing> things;
  std::vector<MapNode> nodes;  ///< The root is last. May be empty.
  friend bool operator==(const SectorMap&, const SectorMap&) = default;
};

/// What is wrong with the map, if anything. Nothing else may be done with one that has a fault.
[[nodiscard]] std::optional<std::string> find_fault(const SectorMap& map);

/// The same for `nodes` alone, without which the map would still do.
[[nodiscard]] std::optional<std::string> find_fault_in_nodes(const SectorMap& map);

/// The starts of players 1 to 4, of duplicates the last, and then every deathmatch start.
[[nodiscard]] std::vector<MapThing> starts_of(const SectorMap& map);

void visit_fields(MaybeConst<Vertex> auto& vertex, auto&& visit) {
  visit("x", vertex.x);
  visit("y", vertex.y);
}

void visit_fields(MaybeConst<MapLine> auto& line, auto&& visit) {
  visit("from", line.from);
  visit("to", line.to);
  visit("front", line.front);
  visit("back", line.back);
  visit("flags", line.flags);
  visit("special", line.special);
  visit("tag", line.tag);
}

void visit_fields(MaybeConst<MapSector> auto& sector, auto&& visit) {
  visit("floor", sector.floor);
  visit("ceiling", sector.ceiling);
  visit("light", sector.light);
  visit("special", sector.special);
  visit("tag", sector.tag);
  visit("floor_texture", sector.floor_texture);
}

void visit_fields(MaybeConst<Planes> auto& planes, auto&& visit) {
  visit("floor", planes.floor.raw);
  visit("ceiling", planes.ceiling.raw);
}

void visit_fields(MaybeConst<MapThing> auto& thing, auto&& visit) {
  visit("at", thing.at);
  visit("angle", thing.angle);
  visit("type", thing.type);
  visit("flags", thing.flags);
}

void visit_fields(MaybeConst<MapNode> auto& node, auto&& visit) {
  visit("at", node.at);
  visit("along", node.along);
  visit("right", node.right);
  visit("left", node.left);
}

void visit_fields(MaybeConst<SectorMap> auto& map, auto&& visit) {
  visit("lines", map.lines);
  visit("sectors", map.sectors);
  visit("things", map.things);
  visit("nodes", map.nodes);
}

}  // namespace sidestep::sim::sectors

namespace sidestep::sim {
using sectors::SectorMap;
}
