#include "protocol/snapshots/entity_state.hpp"

#include <algorithm>

#include "protocol/proto/schema.hpp"
#include "protocol/values/value_codec.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"
#include "sim/core/field_types.hpp"

namespace sidestep::protocol {
namespace {

static_assert(static_cast<int>(sim::AbilityStage::kBuildUp) == schema::STAGE_BUILD_UP &&
              static_cast<int>(sim::AbilityStage::kRecovery) == schema::STAGE_RECOVERY);
static_assert(static_cast<int>(sim::Facing::kNorth) == schema::FACING_NORTH &&
              static_cast<int>(sim::Facing::kEast) == schema::FACING_EAST &&
              static_cast<int>(sim::Facing::kNorthWest) == schema::FACING_NORTH_WEST);

using sim::kIs;
using sim::Range;

constexpr void for_each_replicated(auto visit) {
  describe_entity<schema::Entity>([&](auto field, auto member, auto source, Range range = {}) {
    visit(field, member, source, range);
  });
}

/// The member, in whichever part of an `EntityState` or `EntityParts` has it.
template <class State, class Member, class Part>
auto& replicated(State& state, Member Part::* member) {
  if constexpr (std::is_same_v<Part, EntityState>) return state.id;
  if constexpr (std::is_same_v<Part, Place>) return state.place.*member;
  if constexpr (std::is_same_v<Part, Traits>) return state.traits.*member;
  if constexpr (std::is_same_v<Part, Stance>) return state.stance.*member;
  if constexpr (std::is_same_v<Part, Status>) return state.status.*member;
}

/// The member, in whichever part of a `sim::Entity` has it.
template <class Member, class Part>
const Member& simulated(const sim::Entity& entity, Member Part::* member) {
  if constexpr (std::is_same_v<Part, sim::Entity>) return entity.*member;
  if constexpr (std::is_same_v<Part, sim::Position>) return entity.position.*member;
  if constexpr (std::is_same_v<Part, sim::Motion>) return entity.motion.*member;
  if constexpr (std::is_same_v<Part, sim::EntitySpec>) return entity.spec.*member;
}

template <class Part, class Pointer>
constexpr bool kIsMemberOf = false;
template <class Part, class Member>
constexpr bool kIsMemberOf<Part, Member Part::*> = true;

/// Whether each member of `Part` has exactly one line of the table.
template <class Part>
constexpr bool describes_each_member() {
  std::size_t lines = 0;
  std::size_t matches = 0;
  for_each_replicated([&]<class Member>(auto, Member member, auto, Range) {
    if constexpr (kIsMemberOf<Part, Member>) {
      ++lines;
      for_each_replicated([&]<class Other>(auto, Other other, auto, Range) {
        if constexpr (std::is_same_v<Member, Other>) matches += member == other;
      });
    }
  });
  return lines == sim::member_count<Part>() && matches == lines;
}

/// Whether the table has each field of the message, in the order of their numbers.
constexpr bool describes_each_field() {
  std::vector<std::uint32_t> numbers{schema::Entity::slot.number};
  for_each_replicated([&]<class Field>(Field field, auto, auto, Range) {
    if constexpr (kIs<Field, std::pair>) {
      numbers.insert(numbers.end(), {field.first.number, field.second.number});
    } else if constexpr (kIs<Field, Inverted>) {
      numbers.push_back(field.field.number);
    } else {
      numbers.push_back(field.number);
    }
  });
  return numbers.size() == schema::Entity::kFieldCount &&
         std::ranges::adjacent_find(numbers, std::greater_equal{}) == numbers.end();
}

static_assert(describes_each_member<Place>() && describes_each_member<Traits>() &&
                  describes_each_member<Stance>() && describes_each_member<Status>(),
              "each member needs one line in describe_entity");
static_assert(describes_each_field(),
              "each field of Entity in game.proto needs one line in describe_entity, in order");

/// A field that is `optional` stands for its member's default when it is absent, and not for zero.
template <class Field>
constexpr bool kIsOptionalField = false;
template <wire::Type type>
constexpr bool kIsOptionalField<wire::Field<type, wire::Label::kOptional>> = true;

const EntityState kDefaultEntity;

template <class Field, class Member>
void write_member(Field field, const Member& value, const Member& usual, wire::Writer& writer) {
  if constexpr (kIs<Field, std::pair>) {
    const auto [first, second] = value;
    writer.write(field.first, first);
    writer.write(field.second, second);
  } else if constexpr (kIs<Field, Inverted>) {
    writer.write(field.field, ~value);
  } else if constexpr (std::is_same_v<Member, sim::Table>) {
    encode_properties(field.number, value, writer);
  } else if constexpr (std::is_same_v<Member, std::vector<sim::Box>>) {
    std::vector<int> numbers;
    for (const auto& [left, top, right, bottom] : value) {
      numbers.insert(numbers.end(), {left, top, right - left, bottom - top});
    }
    writer.write(field, numbers);
  } else if (!kIsOptionalField<Field> || value != usual) {
    writer.write(field, value);
  }
}

/// Takes the field that `in` is at, if it is that one. Boxes are left for `add_boxes`.
template <class Field, class Member>
void read_member(wire::Reader& in, Field field, Member& out) {
  if constexpr (kIs<Field, std::pair>) {
    auto& [first, second] = out;
    read_member(in, field.first, first);
    read_member(in, field.second, second);
  } else if constexpr (kIs<Field, Inverted>) {
    if (const auto bits = in.get(field.field)) out = ~*bits;
  } else if constexpr (std::is_same_v<Member, sim::Table>) {
    const auto entry = in.get(field);
    if (entry && decode_property(*entry, out) != Decoded::kOk) in.fail();
  } else if constexpr (std::is_scalar_v<Member>) {
    const auto value = in.get(field);
    if (!value) return;
    out = static_cast<Member>(*value);
    if (static_cast<std::decay_t<decltype(*value)>>(out) != *value) in.fail();
  } else if constexpr (!std::is_same_v<Member, std::vector<sim::Box>>) {
    in.read(field, out);
  }
}

/// False unless they lie within the entity's size.
bool add_boxes(const std::vector<std::uint32_t>& numbers, Traits& traits) {
  if (numbers.size() % 4 != 0) return false;
  for (std::size_t at = 0; at < numbers.size(); at += 4) {
    const std::int64_t right = std::int64_t{numbers[at]} + numbers[at + 2];
    const std::int64_t bottom = std::int64_t{numbers[at + 1]} + numbers[at + 3];
    if (right > traits.size.width || bottom > traits.size.height) return false;
    traits.boxes.push_back({static_cast<int>(numbers[at]), static_cast<int>(numbers[at + 1]),
                            static_cast<int>(right), static_cast<int>(bottom)});
  }
  return true;
}

template <class Member>
bool is_within(const Member& member, Range range) {
  if constexpr (std::is_same_v<Member, sim::Point> || std::is_same_v<Member, sim::Size>) {
    const auto [first, second] = member;
    return is_within(first, range) && is_within(second, range);
  } else if constexpr (std::is_integral_v<Member> || std::is_enum_v<Member>) {
    return range.holds(member);
  } else {
    return true;
  }
}

}  // namespace

void copy_traits(const sim::Entity& entity, Traits& traits) {
  for_each_replicated([&]<class Source>(auto, auto member, Source source, Range) {
    if constexpr (!std::is_same_v<Source, Computed>) traits.*member = simulated(entity, source);
  });
}

bool has_traits_beyond_spec(const sim::Entity& entity, const Traits& traits) {
  bool same = true;
  for_each_replicated([&]<class Source>(auto, auto member, Source source, Range) {
    if constexpr (!std::is_same_v<Source, Computed> && !kIsMemberOf<sim::EntitySpec, Source>) {
      same = same && traits.*member == simulated(entity, source);
    }
  });
  return same;
}

void write_entity(std::uint32_t slot, const EntityState& entity, std::string& out) {
  write_entity_parts(slot, {entity.id, entity.place, entity.traits, entity.stance, entity.status},
                     out);
}

void write_entity_parts(std::uint32_t slot, const EntityParts& entity, std::string& out) {
  wire::Writer writer{out};
  writer.write(schema::Entity::slot, slot);
  for_each_replicated([&](auto field, auto member, auto, Range) {
    write_member(field, replicated(entity, member), replicated(kDefaultEntity, member), writer);
  });
}

std::optional<std::uint32_t> read_entity(std::string_view record, EntityState& entity) {
  // Each member starts as what its field stands for when it is absent.
  for_each_replicated([&]<class Field>(Field, auto member, auto, Range) {
    if constexpr (!kIsOptionalField<Field>) replicated(entity, member) = {};
    if constexpr (kIs<Field, Inverted>) replicated(entity, member) = ~0U;
  });
  std::uint32_t slot = 0;
  std::vector<std::uint32_t> boxes;
  wire::Reader in{record};
  while (in.next()) {
    in.read(schema::Entity::slot, slot);
    in.read(schema::Entity::boxes, boxes);
    for_each_replicated([&](auto field, auto member, auto, Range) {
      read_member(in, field, replicated(entity, member));
    });
  }
  bool sound = in.ok() && slot < kViewSlots;
  for_each_replicated([&](auto, auto member, auto, Range range) {
    sound = sound && is_within(replicated(entity, member), range);
  });
  if (!sound || !add_boxes(boxes, entity.traits)) return std::nullopt;
  return slot;
}

std::uint32_t most_record_bytes(const Traits& traits) {
  // A tag and a length, the slot, the id, both coordinates, the facing, the stance and the status.
  constexpr std::size_t kMostForTheRest = 3 + 3 + 6 + 12 + 2 + 11 + 14;
  thread_local std::string record;
  record.clear();
  write_entity_parts(0, {0, {.facing = {}}, traits, {}, {}}, record);
  return static_cast<std::uint32_t>(record.size() + kMostForTheRest);
}

}  // namespace sidestep::protocol
