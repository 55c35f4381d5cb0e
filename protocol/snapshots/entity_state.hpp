#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/proto/game.pb.h"
#include "sim/core/position.hpp"
#include "sim/core/value.hpp"

namespace sidestep::protocol {

/// How many entities one client can see at once.
inline constexpr std::uint32_t kViewSlots = 2048;

/// The most that one whole entity may take of a snapshot.
inline constexpr std::uint32_t kMaxRecordBytes = 640;

/// What changes as an entity walks about. It costs four bytes on the wire.
struct Place {
  sim::Point corner;
  v1::Facing facing = v1::FACING_SOUTH;
  friend bool operator==(const Place&, const Place&) = default;
};

/// What seldom changes. When it does, the whole entity is sent again. game.proto explains each.
struct Traits {
  sim::Size size;
  bool solid = false;
  std::uint32_t jumps = 0;
  std::uint32_t kind = 0;
  std::string name;
  sim::LevelId level = 0;
  std::uint32_t container = 0;
  sim::Table properties;
  std::vector<sim::Box> boxes;
  sim::Point bound_offset;
  sim::LayerSet layers = sim::kDefaultLayer;
  sim::LayerSet mask = sim::kAllLayers;  ///< The layers that block it.
  std::uint32_t glide_ticks = 0;
  std::string body;
  friend bool operator==(const Traits&, const Traits&) = default;
};

/// An entity as clients know it.
struct EntityState {
  std::uint32_t id = 0;  ///< 0 is nobody.
  Place place;
  Traits traits;

  [[nodiscard]] sim::Box box() const { return sim::box_at(place.corner, traits.size); }
  friend bool operator==(const EntityState&, const EntityState&) = default;
};

void write_entity(std::uint32_t id, const Place& place, const Traits& traits, v1::Entity& out);

/// The most that the entity adds to a snapshot, wherever it is.
[[nodiscard]] std::uint32_t most_record_bytes(const Traits& traits);

/// False if a field is out of range.
[[nodiscard]] bool read_entity(const v1::Entity& entity, EntityState& out);

/// A packed place is measured from this far before the snapshot's origin.
inline constexpr int kPlaceReach = 1 << 13;

constexpr bool can_pack(sim::Point corner, sim::Point origin) {
  return static_cast<unsigned>(corner.x - origin.x + kPlaceReach) < 2 * kPlaceReach &&
         static_cast<unsigned>(corner.y - origin.y + kPlaceReach) < 2 * kPlaceReach;
}

constexpr std::uint32_t pack(const Place& place, sim::Point origin) {
  return static_cast<std::uint32_t>((place.corner.x - origin.x + kPlaceReach) |
                                    (place.corner.y - origin.y + kPlaceReach) << 14 |
                                    place.facing << 28);
}

constexpr Place unpack(std::uint32_t bits, sim::Point origin) {
  return {{origin.x - kPlaceReach + static_cast<int>(bits & 0x3FFF),
           origin.y - kPlaceReach + static_cast<int>(bits >> 14 & 0x3FFF)},
          static_cast<v1::Facing>(bits >> 28 & 7)};
}

constexpr bool in_world(sim::Point point) {
  return point.x >= -sim::kMaxPixel && point.x <= sim::kMaxPixel && point.y >= -sim::kMaxPixel &&
         point.y <= sim::kMaxPixel;
}

}  // namespace sidestep::protocol
