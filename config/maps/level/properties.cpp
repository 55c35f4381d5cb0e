#include "config/maps/level/properties.hpp"

#include <cmath>

#include "config/files/words.hpp"
#include "sim/game/map_properties.hpp"

namespace sidestep::config {
namespace {

/// Its text, or the items of a list.
GivenValue given_by(const Properties& properties, const std::string& name) {
  GivenValue given{.where = {"ignored a property"}};
  for (int number = 1;; ++number) {
    const Property* item = find_property(properties, name + '.' + std::to_string(number));
    if (!item) break;
    given.items.emplace_back(item->value);
  }
  given.is_list = !given.items.empty();
  if (!given.is_list) given.items.emplace_back(trim(text_of(properties, name)));
  return given;
}

sim::Value typed(const Property& property) {
  if (property.value.size() <= 5) {
    const std::string word = fold(property.value);
    if (word == "true" || word == "false") return word == "true";
  }
  const std::optional<double> number = parse_decimal(property.value);
  if (property.is_text || !number) return std::string{property.value};
  const bool is_whole = *number == std::floor(*number) && std::abs(*number) < 9e15;
  return is_whole ? sim::Value{static_cast<std::int64_t>(*number)} : sim::Real::from(*number);
}

}  // namespace

bool Property::is_true() const {
  if (value.size() > 32) return false;
  const std::string word = fold(value);
  return word == "true" || word == "yes" || word == "on" || parse_decimal(word).value_or(0) != 0;
}

bool Property::equals(std::string_view wanted) const {
  const std::string word = fold(wanted);
  if (word == "true") return is_true();
  if (const auto number = parse_decimal(word)) return parse_decimal(value) == number;
  return fold(value) == word;
}

const Property* find_property(const Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  return found == properties.end() ? nullptr : &found->second;
}

std::string_view text_of(const Properties& properties, std::string_view name) {
  const Property* found = find_property(properties, name);
  return found ? found->value : "";
}

bool is_true(const Properties& properties, std::string_view name) {
  const Property* found = find_property(properties, name);
  return found && found->is_true();
}

void inherit(Properties& own, const Properties& defaults, Budget& budget, const Place& where) {
  for (const auto& [name, property] : defaults) {
    budget.spend(256 + 2 * name.size() + property.value.size(), where);
    own.emplace(name, property);
  }
}

std::string apply_properties(const std::vector<Setting>& table, const Properties& properties,
                             Warnings& warnings) {
  std::string applied;
  for (const Setting& setting : table) {
    const Property* found = find_property(properties, setting.name);
    if (!found) continue;
    const GivenValue given = given_by(properties, setting.name);
    // Editors leave a property that was never filled in as "", or as 0 if it refers to an object.
    const bool is_name = std::holds_alternative<TextField>(setting.field);
    if (given.items[0].empty() || (is_name && given.items[0] == "0")) continue;
    try {
      assign(setting, given);
      applied += '\n' + setting.name + '=' + show(setting);
    } catch (const Error& fault) {
      warnings.add(found->where, "{}", fault.what());
    }
  }
  return applied;
}

void add_plain_data(sim::Table& table, const Properties& properties, Warnings& warnings) {
  // Each object and each stack of tiles that inherits these reads them all.
  constexpr std::size_t kMostProperties = 1000;
  if (!properties.empty() && table.size() + properties.size() > kMostProperties) {
    return warnings.add(properties.begin()->second.where,
                        "scripts will not see these properties, since there are over 1000");
  }
  // A class or a list sorts before its members, which then turn it into a table.
  for (const auto& [name, property] : properties) {
    const std::vector<std::string_view> steps = split_on(property.name, '.');
    if (!set_nested(table, std::vector<std::string>{steps.begin(), steps.end()}, typed(property))) {
      warnings.add(property.where, "ignored a property that nests too deep");
    }
  }
}

void add_map_properties(sim::Table& table, const Properties& properties, Warnings& warnings) {
  if (properties.empty()) return;
  sim::Table shown = sim::public_properties(table);
  table = sim::all_properties(table);
  add_plain_data(table, properties, warnings);
  for (const auto& entry : sim::Table{shown}) {
    shown.set(sim::view_of(entry.key), table.get(sim::view_of(entry.key)));
  }
  for (const auto& [key, value] : sim::public_properties(table))
    shown.set(sim::view_of(key), value);
  sim::overlay_properties(table, sim::as_public(std::move(shown)));
}

}  // namespace sidestep::config
