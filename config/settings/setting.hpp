#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "config/error.hpp"
#include "sim/core/entity.hpp"

namespace sidestep::config {

/// No entity is wider or taller, in pixels.
inline constexpr int kLargestBody = 4096;
/// No point of a path is further from its start along any axis, in pixels.
inline constexpr int kLongestPath = 1'000'000;

template <class Number>
struct NumberField {
  Number* value;
  double least;
  double most;
};

/// A number, or "auto" for none.
struct AutoNumberField {
  std::optional<double>* value;
  double most;
  bool is_whole = false;
  double least = 0;
};

struct SizeField {
  sim::Size* value;
  int least;
  int most;
  std::string_view form = "[width, height]";
};

struct BoxesField {
  std::vector<sim::Box>* value;
};

struct PathField {
  std::vector<sim::Waypoint>* value;
};

/// A kind of text, such as an address.
struct TextForm {
  std::string_view description;
  /// The text in its usual spelling, or nothing if it is not of this form.
  std::optional<std::string> (*tidy)(std::string_view text);
};

struct TextField {
  std::string* value;
  TextForm form;
};

struct ListField {
  std::vector<std::string>* value;
  TextForm form;
};

struct ChoiceField {
  std::vector<std::string_view> names;
  std::size_t chosen;  ///< When the table was made.
  std::function<void(std::size_t)> choose;
};

/// Never shown, in a message or anywhere else.
struct SecretField {
  std::string* value;
  bool from_file = false;  ///< What is given is the path of a file that holds the secret.
};

/// Where a setting's value is kept, and what it may be.
using SettingField =
    std::variant<bool*, std::optional<bool>*, BoxesField, PathField, NumberField<int>,
                 NumberField<std::int64_t>, NumberField<double>, AutoNumberField, SizeField,
                 TextField, ListField, ChoiceField, SecretField, std::filesystem::path*>;

struct Setting {
  std::string name;  ///< With dots: "limits.rooms", or "player.speed" within a world.
  SettingField field;
};

inline constexpr TextForm kAnyText{
    "text", [](std::string_view text) { return std::optional<std::string>{text}; }};

template <class Number>
NumberField<Number> between(Number& value, double least, double most) {
  return {&value, least, most};
}

/// `names` are in the order of the enumerators.
template <class Enum>
ChoiceField one_of(Enum& value, std::vector<std::string_view> names) {
  return {std::move(names), static_cast<std::size_t>(value),
          [&value](std::size_t index) { value = static_cast<Enum>(index); }};
}

/// The same, with "auto" for none of them.
template <class Enum>
ChoiceField one_of(std::optional<Enum>& value, std::vector<std::string_view> names) {
  const std::size_t none = names.size();
  names.emplace_back("auto");
  return {std::move(names), value ? static_cast<std::size_t>(*value) : none,
          [&value, none](std::size_t index) {
            value = index == none ? std::nullopt : std::optional{static_cast<Enum>(index)};
          }};
}

/// A value from a file, a variable or a flag. It is all text, so 30 and "30" read the same.
struct GivenValue {
  std::vector<std::string> items;  ///< One, unless it is a list.
  bool is_list = false;
  SourcePosition where;
  std::filesystem::path holder;  ///< The file that paths are relative to, if any.
};

/// Stores the value, or throws Error and changes nothing.
void assign(const Setting& setting, const GivenValue& given);

/// The value as TOML would have it. A secret is hidden.
std::string show(const Setting& setting);

/// "SIDESTEP_LIMITS_ROOMS" for "limits.rooms". The "server." of a name is left out.
std::string variable_for(std::string_view name);

/// A name or choice as the tables spell it: "Tick-Rate" is "tick_rate".
std::string usual_spelling(std::string_view name);

}  // namespace sidestep::config
