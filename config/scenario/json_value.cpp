#include "config/scenario/json_value.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/files/words.hpp"

namespace sidestep::config {
namespace {

std::string describe(const Node& value) {
  constexpr std::size_t kLongestShown = 60;
  if (value.is_null()) return "null";
  if (value.is_list()) return fmt::format("a list of {}", value.children().size());
  return value.is_object() ? "an object" : json_quoted(value.text().substr(0, kLongestShown));
}

[[noreturn]] void fail_expecting(const JsonValue& value, std::string_view wanted) {
  const std::string subject = value.name().empty() ? "this" : json_quoted(value.name());
  value.fail("{} must be {}, not {}", subject, wanted, describe(value));
}

std::vector<JsonValue> values_in(const Node& holder) {
  const std::vector<Node> children = holder.children();
  return {children.begin(), children.end()};
}

}  // namespace

bool JsonValue::boolean() const {
  return one_of(std::array<std::string_view, 2>{"true", "false"}) == 0;
}

double JsonValue::number(double least, double most) const {
  const std::optional<double> value = parse_decimal(text());
  if (value && *value >= least && *value <= most) return *value;
  fail_expecting(*this, fmt::format("a number from {:g} to {:g}", least, most));
}

int JsonValue::whole_number(int least, int most) const {
  if (const auto value = parse_whole(text(), least, most)) return static_cast<int>(*value);
  fail_expecting(*this, fmt::format("a whole number from {} to {}", least, most));
}

std::string JsonValue::string() const {
  if (is_null() || is_list() || is_object()) fail_expecting(*this, "a string");
  return std::string{text()};
}

std::size_t JsonValue::one_of(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, fold(text()));
  if (found == words.end()) fail_expecting(*this, fmt::format("one of {}", join_with(words, ", ")));
  return found - words.begin();
}

std::vector<JsonValue> JsonValue::items() const {
  if (!is_list()) fail_expecting(*this, "a list");
  return values_in(*this);
}

std::array<JsonValue, 2> JsonValue::pair() const {
  const std::vector<JsonValue> both = values_in(*this);
  if (!is_list() || both.size() != 2) fail_expecting(*this, "a list of two numbers");
  return {both[0], both[1]};
}

std::vector<JsonValue> JsonValue::members() const {
  if (!is_object()) fail_expecting(*this, "an object");
  return values_in(*this);
}

void JsonValue::allow_keys(const std::vector<std::string_view>& keys) const {
  std::vector<bool> seen(keys.size());
  for (const JsonValue& member : members()) {
    const auto found = std::ranges::find(keys, fold(member.name()));
    if (found == keys.end()) {
      member.fail("unknown key {}; the keys here are {}", json_quoted(member.name()),
                  join_with(keys, ", "));
    }
    if (seen[found - keys.begin()]) member.fail("{} is given twice", json_quoted(member.name()));
    seen[found - keys.begin()] = true;
  }
}

std::optional<JsonValue> JsonValue::find(std::string_view key) const {
  for (const JsonValue& member : members()) {
    if (!member.is_null() && fold(member.name()) == key) return member;
  }
  return std::nullopt;
}

JsonValue JsonValue::need(std::string_view key) const {
  const std::optional<JsonValue> member = find(key);
  if (!member) fail("{} is missing", json_quoted(key));
  return *member;
}

}  // namespace sidestep::config
