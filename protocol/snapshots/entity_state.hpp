#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/proto/game.pb.h"
#include "sim/characters/stages.hpp"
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

/// What changes as it jumps, or aims. It costs about three bytes more than its place.
struct Stance {
  int elevation = 0;
  std::uint8_t aim = 0;
  friend bool operator==(Stance, Stance) = default;
};

/// What a character is doing. It costs about three bytes more than its stance.
struct Status {
  std::uint8_t move = 0;    ///< An index into `WorldData::move_states`.
  std::uint8_t action = 0;  ///< An index into `WorldData::action_states`.
  sim::AbilityStage stage = sim::AbilityStage::kNone;
  int health = 0;
  friend bool operator==(Status, Status) = default;
};

/// Both of those. All 0 for most of what is in a top-down world.
struct Bearing {
  Stance stance;
  Status status;
  friend bool operator==(const Bearing&, const Bearing&) = default;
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
  int depth = 0;
  bool one_way = false;
  std::string body;
  friend bool operator==(const Traits&, const Traits&) = default;
};

/// An entity as clients know it.
struct EntityState {
  std::uint32_t id = 0;  ///< 0 is nobody.
  Place place;
  Traits traits;
  Stance stance;
  Status status;

  [[nodiscard]] sim::Box box() const { return sim::box_at(place.corner, traits.size); }
  friend bool operator==(const EntityState&, const EntityState&) = default;
};

void write_entity(std::uint32_t id, const Place& place, const Traits& traits, v1::Entity& out);
void write_bearing(const Bearing& bearing, v1::Entity& out);

/// The most that the entity adds to a snapshot, wherever it is and whatever it is doing.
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

/// Set in a packed place if a stance follows it, and in a packed stance if a status does.
inline constexpr std::uint32_t kStanceFollows = 1U << 31;
inline constexpr std::uint32_t kStatusFollows = 1;

/// An entity that is further up or down than this is sent whole when it moves.
inline constexpr int kStanceReach = 1 << 22;
inline constexpr std::uint32_t kStateCount = 32;
inline constexpr std::uint32_t kHealthCount = 1 << 20;
static_assert(sim::kMaxHealth < kHealthCount);

constexpr bool can_pack(Stance stance) {
  return stance.elevation >= -kStanceReach && stance.elevation < kStanceReach;
}

constexpr std::uint32_t pack(Stance stance) {
  const int zigzag = stance.elevation < 0 ? -2 * stance.elevation - 1 : 2 * stance.elevation;
  return static_cast<std::uint32_t>(zigzag) << 9 | std::uint32_t{stance.aim} << 1;
}

constexpr Stance unpack_stance(std::uint32_t bits) {
  const auto half = static_cast<int>(bits >> 10);
  return {(bits >> 9 & 1) != 0 ? -half - 1 : half, static_cast<std::uint8_t>(bits >> 1)};
}

constexpr std::uint32_t pack(Status status) {
  return static_cast<std::uint32_t>(status.health) << 12 |
         static_cast<std::uint32_t>(status.stage) << 10 | std::uint32_t{status.action} << 5 |
         status.move;
}

constexpr Status unpack_status(std::uint32_t bits) {
  return {static_cast<std::uint8_t>(bits & 31), static_cast<std::uint8_t>(bits >> 5 & 31),
          static_cast<sim::AbilityStage>(bits >> 10 & 3), static_cast<int>(bits >> 12)};
}

constexpr bool in_world(sim::Point point) {
  return point.x >= -sim::kMaxPixel && point.x <= sim::kMaxPixel && point.y >= -sim::kMaxPixel &&
         point.y <= sim::kMaxPixel;
}

}  // namespace sidestep::protocol
