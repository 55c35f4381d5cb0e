#include "config/maps/level/properties.hpp"

#include "config/files/words.hpp"

namespace sidestep::config {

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

std::string_view text_of(const Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  return found == properties.end() ? "" : found->second.value;
}

bool is_true(const Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  return found != properties.end() && found->second.is_true();
}

void inherit(Properties& own, const Properties& defaults, Budget& budget, const Place& where) {
  for (const auto& [name, property] : defaults) {
    budget.spend(256 + 2 * name.size() + property.value.size(), where);
    own.emplace(name, property);
  }
}

}  // namespace sidestep::config
