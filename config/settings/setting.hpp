#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "config/settings/settings.hpp"
#include "sim/core/value.hpp"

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

template <class Enum>
struct ChoiceField {
  Enum* value;
  std::span<const std::string_view> names;  ///< In the order of the enumerators.
};

/// Never shown, in a message or anywhere else.
struct SecretField {
  std::string* value;
  bool from_file = false;  ///< What is given is the path of a file that holds the secret.
};

/// Where a setting's value is kept, and what it may be.
using SettingField =
    std::variant<bool*, std::optional<bool>*, std::optional<sim::WorldKind>*,
                 std::vector<sim::Box>*, std::vector<sim::Waypoint>*, std::filesystem::path*,
                 NumberField<int>, NumberField<std::int64_t>, NumberField<double>, AutoNumberField,
                 SizeField, TextField, ListField, ChoiceField<LogFormat>, ChoiceField<sim::Facing>,
                 ChoiceField<sim::Bias>, SecretField>;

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

/// A value from a file, a variable or a flag. It is all text, so 30 and "30" read the same.
struct GivenValue {
  std::vector<std::string> items;  ///< One, unless it is a list.
  bool is_list = false;
  SourcePosition where;
  std::filesystem::path holder;  ///< The file that paths are relative to, if any.
};

/// Stores the value, or throws Error and changes nothing.
void assign(const Setting& setting, const GivenValue& given);

/// The value that it has now, as TOML would have it. A secret is hidden.
std::string show(const Setting& setting);

/// "SIDESTEP_LIMITS_ROOMS" for "limits.rooms". The "server." of a name is left out.
std::string variable_for(std::string_view name);

/// A name or choice as the tables spell it: "Tick-Rate" is "tick_rate".
std::string usual_spelling(std::string_view name);

/// Sets `table.a.b` for the path a, b, making tables on the way. A step such as "2" is that number.
/// False, with nothing changed, if the tables would nest too deep.
[[nodiscard]] bool set_nested(sim::Table& table, std::span<const std::string> path,
                              sim::Value value);

}  // namespace sidestep::config
