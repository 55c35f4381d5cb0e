#include "protocol/snapshots/entity_state.hpp"

#include <algorithm>
#include <type_traits>

#include "protocol/proto/schema.hpp"
#include "protocol/values/value_codec.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"
#include "sim/core/member_count.hpp"

namespace sidestep::protocol {
namespace {

static_assert(static_cast<int>(sim::AbilityStage::kBuildUp) == schema::STAGE_BUILD_UP &&
              static_cast<int>(sim::AbilityStage::kRecovery) == schema::STAGE_RECOVERY);
static_assert(static_cast<int>(sim::Facing::kNorth) == schema::FACING_NORTH &&
              static_cast<int>(sim::Facing::kEast) == schema::FACING_EAST &&
              static_cast<int>(sim::Facing::kNorthWest) == schema::FACING_NORTH_WEST);

using sim::Range;
using BoxesField = wire::Field<wire::Type::kUint32, wire::Label::kRepeated>;
using PropertiesField = wire::Field<wire::Type::kMessage, wire::Label::kRepeated>;

template <class Visit>
constexpr void for_each_replicated(Visit visit) {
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
  for_each_replicated([&](auto field, auto, auto, Range) {
    if constexpr (requires { field.second; }) {
      numbers.insert(numbers.end(), {field.first.number, field.second.number});
    } else if constexpr (requires { field.field; }) {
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

/// What a field that is `optional` stands for when it is absent: its member's default.
const EntityState kDefaultEntity;

class EntityWriter {
 public:
  explicit EntityWriter(std::string& out) : out_{&out}, writer_{out} {}

  template <wire::Type type, wire::Label label, class Member>
  void write(wire::Field<type, label> field, const Member& value, const Member& usual) {
    if (label != wire::Label::kOptional || value != usual) writer_.write(field, value);
  }
  template <class Field, class Member>
  void write(std::pair<Field, Field> fields, Member value, Member) {
    const auto [first, second] = value;
    writer_.write(fields.first, first);
    writer_.write(fields.second, second);
  }
  template <class Field>
  void write(Inverted<Field> inverted, std::uint32_t bits, std::uint32_t) {
    writer_.write(inverted.field, ~bits);
  }
  void write(PropertiesField field, const sim::Table& properties, const sim::Table&) {
    encode_properties(field.number, properties, *out_);
  }
  void write(BoxesField field, const std::vector<sim::Box>& boxes, const std::vector<sim::Box>&) {
    std::vector<int> numbers;
    for (const auto& [left, top, right, bottom] : boxes) {
      numbers.insert(numbers.end(), {left, top, right - left, bottom - top});
    }
    writer_.write(field, numbers);
  }

 private:
  std::string* out_;
  wire::Writer writer_;
};

/// Each `read` takes the field that `in` is at, if it is that one.
struct EntityReader {
  template <wire::Type type, wire::Label label, class Member>
  void read(wire::Field<type, label> field, Member& out) {
    const auto value = in.get(field);
    if (!value) return;
    out = static_cast<Member>(*value);
    if constexpr (std::is_scalar_v<Member>) {
      if (static_cast<std::decay_t<decltype(*value)>>(out) != *value) in.fail();
    }
  }
  template <class Field, class Member>
  void read(std::pair<Field, Field> fields, Member& out) {
    auto& [first, second] = out;
    read(fields.first, first);
    read(fields.second, second);
  }
  template <class Field>
  void read(Inverted<Field> inverted, std::uint32_t& out) {
    if (const auto bits = in.get(inverted.field)) out = ~*bits;
  }
  void read(PropertiesField field, sim::Table& out) {
    const auto entry = in.get(field);
    if (entry && decode_property(*entry, out) != Decoded::kOk) in.fail();
  }
  void read(BoxesField field, std::vector<sim::Box>&) { in.read(field, box_numbers); }

  /// Last, since they must lie within the entity's size.
  bool finish_boxes(Traits& traits) const {
    if (box_numbers.size() % 4 != 0) return false;
    for (std::size_t at = 0; at < box_numbers.size(); at += 4) {
      const std::int64_t right = std::int64_t{box_numbers[at]} + box_numbers[at + 2];
      const std::int64_t bottom = std::int64_t{box_numbers[at + 1]} + box_numbers[at + 3];
      if (right > traits.size.width || bottom > traits.size.height) return false;
      traits.boxes.push_back({static_cast<int>(box_numbers[at]),
                              static_cast<int>(box_numbers[at + 1]), static_cast<int>(right),
                              static_cast<int>(bottom)});
    }
    return true;
  }

  wire::Reader in;
  std::vector<std::uint32_t> box_numbers;
};

/// Makes a member what its field stands for when absent: unless `optional`, that is zero.
template <class Field, class Member>
void set_absent(Field, Member& member) {
  member = {};
}
template <wire::Type type, class Member>
void set_absent(wire::Field<type, wire::Label::kOptional>, Member&) {}
template <class Field, class Member>
void set_absent(Inverted<Field>, Member& member) {
  member = ~Member{};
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
  wire::Writer{out}.write(schema::Entity::slot, slot);
  EntityWriter writer{out};
  for_each_replicated([&](auto field, auto member, auto, Range) {
    writer.write(field, replicated(entity, member), replicated(kDefaultEntity, member));
  });
}

std::optional<std::uint32_t> read_entity(std::string_view record, EntityState& out) {
  EntityState entity;
  for_each_replicated(
      [&](auto field, auto member, auto, Range) { set_absent(field, replicated(entity, member)); });
  std::uint32_t slot = 0;
  EntityReader reader{wire::Reader{record}};
  while (reader.in.next()) {
    reader.in.read(schema::Entity::slot, slot);
    for_each_replicated([&](auto field, auto member, auto, Range) {
      reader.read(field, replicated(entity, member));
    });
  }
  bool sound = reader.in.ok() && slot < kViewSlots;
  for_each_replicated([&](auto, auto member, auto, Range range) {
    sound = sound && is_within(replicated(entity, member), range);
  });
  if (!sound || !reader.finish_boxes(entity.traits)) return std::nullopt;
  out = std::move(entity);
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
