#include "sim/game/ready_made.hpp"

#include <algorithm>

#include "sim/core/field_types.hpp"

namespace sidestep::sim {
namespace {

/// Whether the description has all that a setting of that type needs.
template <class Field>
constexpr bool is_settable(const BehaviourField& field) {
  using Unit = BehaviourField::Unit;
  if (std::is_same_v<Field, Fixed>) return field.range && (!field.setting || field.setting_range);
  if (field.setting == nullptr) return false;
  if (field.unit == Unit::kChannel) return std::is_same_v<Field, std::string>;
  if (field.unit == Unit::kTicks) return std::is_same_v<Field, int> && field.setting_range;
  return !std::is_integral_v<Field> || std::is_same_v<Field, bool> || field.range ||
         field.setting_range;
}

template <class Part>
consteval bool describes_every_field() {
  std::size_t described = 0;
  Part::describe([&]<class Field>(Field Part::*, const BehaviourField& field) {
    if (is_settable<Field>(field)) ++described;
  });
  return described == member_count<Part>();
}

consteval bool describes_every_behaviour() {
  ReadyMade::describe([]<class Part>(ReadyMadeMember<Part>) {
    static_assert(describes_every_field<Part>(),
                  "describe each field of the behaviour, with its setting and a number's range");
  });
  constexpr std::size_t kOneWayRules = 2;
  return kOneWayRules + kReadyMadeCount == member_count<ReadyMade>();
}
static_assert(describes_every_behaviour(), "list each behaviour in ReadyMade::describe");

std::string out_of_range(const BehaviourField::Range& range) {
  return std::string{range.subject} + " must be from " + std::to_string(range.least) + " to " +
         std::to_string(range.most) + ' ' + range.unit;
}

template <class Field>
std::optional<std::string> fault_in_range(const Field& value, const BehaviourField::Range& range) {
  if constexpr (std::is_same_v<Field, std::vector<Waypoint>>) {
    if (std::ssize(value) > range.most ||
        !std::ranges::all_of(value, [](Waypoint point) { return is_valid(point); })) {
      return std::string{range.subject} + " may have " + std::to_string(range.most) + ' ' +
             range.unit + ", each within " + std::to_string(kMaxExtent) + " pixels of its start";
    }
  } else if constexpr (std::is_same_v<Field, Fixed>) {
    if (value < Fixed::from_pixels(range.least) || value > Fixed::from_pixels(range.most)) {
      return out_of_range(range);
    }
  } else if constexpr (std::is_signed_v<Field>) {
    if (value < range.least || value > range.most) return out_of_range(range);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_ready_made_fault(const ReadyMade& all) {
  std::optional<std::string> fault;
  ReadyMade::describe([&]<class Part>(ReadyMadeMember<Part> part) {
    if (!(all.*part)) return;
    Part::describe([&](auto member, const BehaviourField& field) {
      if (!fault && field.range) fault = fault_in_range(*(all.*part).*member, *field.range);
    });
  });
  return fault;
}

Traits traits_of(const ReadyMade& all) {
  Traits traits = 0;
  ReadyMade::describe([&]<class Part>(ReadyMadeMember<Part> part) {
    if (all.*part) traits |= Part::kTraits;
  });
  return traits;
}

}  // namespace sidestep::sim
