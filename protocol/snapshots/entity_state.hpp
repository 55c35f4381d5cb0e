#pragma once

#include <optional>

#include "sim/characters/appearance.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/value.hpp"
#include "sim/game/tuning.hpp"

namespace sidestep::v1 {
enum Facing : int;  // game.pb.h names its values, which are those of `sim::Facing`.
}

namespace sidestep::protocol {

/// How many entities one client can see at once.
inline constexpr std::uint32_t kViewSlots = 2048;

/// The most that one whole entity may take of a snapshot.
inline constexpr std::uint32_t kMaxRecordBytes = 640;

/// What changes as an entity walks about. It costs four bytes on the wire.
struct Place {
  sim::Point corner;
  v1::Facing facing = static_cast<v1::Facing>(sim::Facing::kSouth);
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
  int max_health = 0;             ///< 0: that of its kind.
  bool large_properties = false;  ///< They travel apart. A client has them in `properties` too.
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

// The rest is for Sidestep's own code, and free to change.

inline constexpr std::uint32_t kStateCount = 32;
inline constexpr std::uint32_t kHealthCount = 1 << 20;
static_assert(sim::kMaxHealth < kHealthCount);

/// What a client accepts, in pixels.
inline constexpr sim::Range kCoordinates{-sim::kMaxPixel, sim::kMaxPixel};
inline constexpr sim::Range kDistances{0, sim::kMaxPixel};
inline constexpr sim::Range kLengths{1, sim::kMaxPixel};

/// In place of a member of `sim::Entity`: whoever captures the frame works the value out.
struct Computed {};

/// A field that holds the bits that its member does not.
template <class Field>
struct Inverted {
  Field field;
};
template <class Field>
Inverted(Field) -> Inverted<Field>;

/// The one list of what clients are told of an entity. Each line gives the field of `Record`, which
/// is game.proto's Entity; the member above that holds it; the member of `sim::Entity` that it is a
/// copy of; and perhaps the numbers that a client accepts, if fewer than the member can hold.
/// Copying, the check for changes, encoding and decoding all follow from it, and a field or a
/// member with no line here does not compile.
template <class Record>
constexpr void describe_entity(auto&& field) {
  using Spec = sim::EntitySpec;
  using sim::Range;
  field(Record::id, &EntityState::id, Computed{}, Range{.least = 1});
  field(std::pair{Record::x, Record::y}, &Place::corner, Computed{}, kCoordinates);
  field(Record::facing, &Place::facing, Computed{}, Range{0, 7});
  field(std::pair{Record::width, Record::height}, &Traits::size, &Spec::size, kLengths);
  field(Record::solid, &Traits::solid, &Spec::solid);
  field(Record::jumps, &Traits::jumps, &sim::Entity::jumps);
  field(Record::kind, &Traits::kind, &Spec::kind);
  field(Record::name, &Traits::name, Computed{});
  field(Record::level, &Traits::level, &sim::Position::level);
  field(Record::container, &Traits::container, Computed{});
  field(Record::properties, &Traits::properties, Computed{});
  field(Record::body, &Traits::body, Computed{});
  field(Record::boxes, &Traits::boxes, &Spec::boxes);
  field(std::pair{Record::bound_x, Record::bound_y}, &Traits::bound_offset, &Spec::bound_offset,
        kCoordinates);
  field(Record::layers, &Traits::layers, &Spec::layers);
  field(Inverted{Record::ignores}, &Traits::mask, &Spec::mask);
  field(Record::glide_ticks, &Traits::glide_ticks, &sim::Motion::glide_ticks);
  field(Record::elevation, &Stance::elevation, Computed{}, kCoordinates);
  field(Record::depth, &Traits::depth, &Spec::depth, kDistances);
  field(Record::one_way, &Traits::one_way, &Spec::one_way);
  field(Record::aim, &Stance::aim, Computed{});
  field(Record::move_state, &Status::move, Computed{}, Range{0, kStateCount - 1});
  field(Record::action_state, &Status::action, Computed{}, Range{0, kStateCount - 1});
  field(Record::stage, &Status::stage, Computed{}, Range{0, 3});
  field(Record::health, &Status::health, Computed{}, Range{0, kHealthCount - 1});
  field(Record::max_health, &Traits::max_health, Computed{}, Range{0, kHealthCount - 1});
  field(Record::large_properties, &Traits::large_properties, Computed{});
}

/// Sets those of the traits that are copies.
void copy_traits(const sim::Entity& entity, Traits& traits);
/// Whether they are still true copies. It leaves out those of the spec, which is compared whole.
[[nodiscard]] bool has_traits_beyond_spec(const sim::Entity& entity, const Traits& traits);

/// An `EntityState` whose parts are kept apart.
struct EntityParts {
  const std::uint32_t& id;
  const Place& place;
  const Traits& traits;
  const Stance& stance;
  const Status& status;
};

/// Both append the fields of an Entity of game.proto: a record.
void write_entity(std::uint32_t slot, const EntityState& entity, std::string& out);
void write_entity_parts(std::uint32_t slot, const EntityParts& entity, std::string& out);

/// Fills in `entity`, which must be new, from a record, and gives its slot. Nothing if the bytes
/// are damaged or a field is out of range.
[[nodiscard]] std::optional<std::uint32_t> read_entity(std::string_view record,
                                                       EntityState& entity);

/// The most that the entity adds to a snapshot, wherever it is and whatever it is doing.
[[nodiscard]] std::uint32_t most_record_bytes(const Traits& traits);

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

}  // namespace sidestep::protocol
