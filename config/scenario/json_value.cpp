#include "config/scenario/json_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "config/files/unicode.hpp"
#include "config/maps/syntax/document.hpp"

namespace sidestep::config {
namespace {

std::string describe(const JsonValue& value) {
  constexpr std::size_t kLongestShown = 60;
  switch (value.type) {
    case JsonValue::Type::kNull:
      return "null";
    case JsonValue::Type::kScalar:
      return json_quoted(value.text.substr(0, kLongestShown));
    case JsonValue::Type::kList:
      return fmt::format("a list of {}", value.items.size());
    case JsonValue::Type::kObject:
      break;
  }
  return "an object";
}

[[noreturn]] void fail_expecting(const JsonValue& value, std::string_view wanted) {
  const std::string subject = value.key.empty() ? "this" : json_quoted(value.key);
  value.fail(fmt::format("{} must be {}, not {}", subject, wanted, describe(value)));
}

/// NaN if it is not a number, which fails every comparison.
double number_or_nan(const JsonValue& value) {
  return parse_decimal(value.text).value_or(std::nan(""));
}

}  // namespace

void JsonValue::fail(const std::string& problem) const { throw Error{where(), problem}; }

bool JsonValue::boolean() const { return one_of({"true", "false"}) == 0; }

double JsonValue::number(double least, double most) const {
  const double value = number_or_nan(*this);
  if (value >= least && value <= most) return value;
  fail_expecting(*this, fmt::format("a number from {:g} to {:g}", least, most));
}

int JsonValue::integer(int least, int most) const {
  const double value = number_or_nan(*this);
  if (value >= least && value <= most && value == std::floor(value)) return static_cast<int>(value);
  fail_expecting(*this, fmt::format("a whole number from {} to {}", least, most));
}

const std::string& JsonValue::string() const {
  if (type != Type::kScalar) fail_expecting(*this, "a string");
  return text;
}

std::size_t JsonValue::one_of(std::span<const std::string_view> words) const {
  const auto found = std::ranges::find(words, fold(text));
  if (found == words.end()) fail_expecting(*this, fmt::format("one of {}", fmt::join(words, ", ")));
  return found - words.begin();
}

const std::vector<JsonValue>& JsonValue::list() const {
  if (type != Type::kList) fail_expecting(*this, "a list");
  return items;
}

const std::vector<JsonValue>& JsonValue::pair() const {
  if (type != Type::kList || items.size() != 2) fail_expecting(*this, "a list of two numbers");
  return items;
}

const std::vector<JsonValue>& JsonValue::members() const {
  if (type != Type::kObject) fail_expecting(*this, "an object");
  return items;
}

void JsonValue::allow_keys(const std::vector<std::string_view>& keys) const {
  std::vector<bool> seen(keys.size());
  for (const JsonValue& member : members()) {
    const auto found = std::ranges::find(keys, fold(member.key));
    if (found == keys.end()) {
      member.fail(fmt::format("unknown key {}; the keys here are {}", json_quoted(member.key),
                              fmt::join(keys, ", ")));
    }
    if (seen[found - keys.begin()]) member.fail(json_quoted(member.key) + " is given twice");
    seen[found - keys.begin()] = true;
  }
}

const JsonValue* JsonValue::find(std::string_view name) const {
  for (const JsonValue& member : members()) {
    if (member.type != Type::kNull && fold(member.key) == name) return &member;
  }
  return nullptr;
}

const JsonValue& JsonValue::need(std::string_view name) const {
  const JsonValue* member = find(name);
  if (!member) fail(fmt::format("\"{}\" is missing", name));
  return *member;
}

}  // namespace sidestep::config
