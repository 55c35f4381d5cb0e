#include "config/settings/behaviour_settings.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "config/files/unicode.hpp"
#include "config/settings/table.hpp"

namespace sidestep::config {
namespace {

using sim::BehaviourField;
using sim::ReadyMade;
using sim::ReadyMadeMember;

/// Null unless a channel is what turns the behaviour on.
template <class Part>
constexpr std::string Part::* kChannelOf = [] {
  std::string Part::* channel = nullptr;
  Part::describe([&]<class Field>(Field Part::* member, const BehaviourField& field) {
    if constexpr (std::is_same_v<Field, std::string>) {
      if (field.unit == BehaviourField::Unit::kChannel) channel = member;
    }
  });
  return channel;
}();

/// Calls `visit(value, field)` for each field of each behaviour, all of which must be there.
void for_each_behaviour_field(ReadyMade& all, auto visit) {
  ReadyMade::describe([&]<class Part>(ReadyMadeMember<Part> part) {
    Part::describe(
        [&](auto member, const BehaviourField& field) { visit(*(all.*part).*member, field); });
  });
}

template <class Field>
bool is_timed(const Field&, const BehaviourField& field) {
  return field.unit == BehaviourField::Unit::kTicks ||
         (std::is_same_v<Field, sim::Fixed> && field.setting != nullptr);
}

template <class Field>
SettingField setting_field_of(Field& value, const BehaviourField& field) {
  if constexpr (std::is_same_v<Field, bool> || std::is_same_v<Field, std::vector<sim::Waypoint>>) {
    return &value;
  } else if constexpr (std::is_same_v<Field, std::string>) {
    return TextField{&value, kNameForm};
  } else if constexpr (std::is_same_v<Field, sim::KindNames>) {
    return ListField{&value, kNameForm};
  } else if (const auto& range = field.setting_range) {
    return between(value, range->least, range->most);
  } else {
    return between(value, field.range->least, field.range->most);
  }
}

}  // namespace

BehaviourSettings::BehaviourSettings() {
  ReadyMade::describe([&]<class Part>(ReadyMadeMember<Part> part) { fields_.*part = Part{}; });
  for_each_behaviour_field(fields_, [&](const auto& value, const BehaviourField& field) {
    if (is_timed(value, field)) timed_.push_back(field.setting_default);
  });
}

BehaviourSettings::BehaviourSettings(const BehaviourSettings&) = default;
BehaviourSettings::BehaviourSettings(BehaviourSettings&&) noexcept = default;
BehaviourSettings& BehaviourSettings::operator=(const BehaviourSettings&) = default;
BehaviourSettings& BehaviourSettings::operator=(BehaviourSettings&&) noexcept = default;
BehaviourSettings::~BehaviourSettings() = default;

void BehaviourSettings::for_each_part(auto visit) const {
  const bool* is_on = switches_.data();
  ReadyMade::describe([&]<class Part>(ReadyMadeMember<Part> part) {
    if constexpr (kChannelOf<Part> == nullptr) {
      visit(part, *is_on);
    } else {
      visit(part, !(*(fields_.*part).*kChannelOf<Part>).empty());
    }
    ++is_on;
  });
}

void BehaviourSettings::add_to(std::vector<Setting>& table) {
  bool* is_on = switches_.data();
  double* timed = timed_.data();
  const auto add_field = [&]<class Field>(Field& value, const BehaviourField& field) {
    if (is_timed(value, field)) {
      table.push_back({field.setting, setting_field_of(*timed++, field)});
    } else if constexpr (!std::is_same_v<Field, sim::Fixed>) {
      table.push_back({field.setting, setting_field_of(value, field)});
    }
  };
  ReadyMade::describe([&]<class Part>(ReadyMadeMember<Part> part) {
    if (kChannelOf<Part> == nullptr) table.push_back({Part::kName, is_on});
    ++is_on;
    Part::describe([&](auto member, const BehaviourField& field) {
      add_field(*(fields_.*part).*member, field);
    });
  });
}

std::vector<std::string_view> BehaviourSettings::names() const {
  std::vector<std::string_view> names;
  for_each_part([&]<class Part>(ReadyMadeMember<Part>, bool is_on) {
    if (is_on) names.push_back(Part::kName);
  });
  return names;
}

bool BehaviourSettings::has(sim::Traits trait) const {
  sim::Traits traits = 0;
  for_each_part([&]<class Part>(ReadyMadeMember<Part>, bool is_on) {
    if (is_on) traits |= Part::kTraits;
  });
  return (traits & trait) != 0;
}

std::vector<std::pair<const char*, sim::KindNames*>> BehaviourSettings::kind_lists() {
  std::vector<std::pair<const char*, sim::KindNames*>> lists;
  for_each_behaviour_field(fields_, [&]<class Field>(Field& value, const BehaviourField& field) {
    if constexpr (std::is_same_v<Field, sim::KindNames>) lists.emplace_back(field.setting, &value);
  });
  return lists;
}

bool BehaviourSettings::is_platform() const {
  return std::ranges::count(names(), sim::Platform::kName) > 0;
}

ReadyMade BehaviourSettings::ready_made(double speed, int tick_rate) const {
  ReadyMade made = fields_;
  const double* timed = timed_.data();
  for_each_behaviour_field(made, [&]<class Field>(Field& value, const BehaviourField& field) {
    if constexpr (std::is_same_v<Field, sim::Fixed>) {
      const double a_second = is_timed(value, field) ? *timed++ : speed;
      value = std::min(sim::Fixed::from_decimal(a_second / tick_rate),
                       sim::Fixed::from_pixels(field.range->most));
    } else if constexpr (std::is_same_v<Field, int>) {
      if (is_timed(value, field)) value = static_cast<int>(std::lround(*timed++ * tick_rate));
    } else if constexpr (std::is_same_v<Field, std::string>) {
      if (field.unit == BehaviourField::Unit::kChannel) value = fold(value);
    }
  });
  for_each_part([&](auto part, bool is_on) {
    if (!is_on) (made.*part).reset();
  });
  return made;
}

}  // namespace sidestep::config
