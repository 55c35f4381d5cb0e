#pragma once

#include <map>
#include <vector>

#include "config/maps/budget.hpp"
#include "config/settings/setting.hpp"

namespace sidestep::config {

/// Whatever its type, a value is kept as it was written, so `true` and `"true"` are the same.
struct Property {
  std::string_view value;  ///< Part of a file that is being loaded.
  Place where;
  std::string name;      ///< As written.
  bool is_text = false;  ///< Even if it looks like a number.

  /// "true", "yes" or "on" in any letter case, or a number other than 0.
  [[nodiscard]] bool is_true() const;
  /// Compares as truth values, as numbers or as names, whichever `wanted` is.
  [[nodiscard]] bool equals(std::string_view wanted) const;
};

/// By folded name. A member of a class value is "outer.inner", and an item of a list "outer.1".
using Properties = std::map<std::string, Property, std::less<>>;

/// Null if it is not there.
const Property* find_property(const Properties& properties, std::string_view name);

/// Its value, or nothing if it is not there.
std::string_view text_of(const Properties& properties, std::string_view name);

/// Whether the property is there and true.
bool is_true(const Properties& properties, std::string_view name);

/// Adds those of `defaults` that `own` does not override.
void inherit(Properties& own, const Properties& defaults, Budget& budget, const Place& where);

/// Assigns each property that has the name of a setting. One that makes no sense is only a warning,
/// because another game's map may use the same name for something else. Returns a text that is the
/// same for two sets of properties only if they assign the same.
std::string apply_properties(const std::vector<Setting>& table, const Properties& properties,
                             Warnings& warnings);

/// Adds the properties as a script sees them: under their names as written, with their types, and
/// with the members of classes and lists in tables.
void add_plain_data(sim::Table& table, const Properties& properties, Warnings& warnings);

/// The same for a kind of tile or an area; see sim/game/map_properties.hpp. As for an entity, one
/// that replaces a public property is public too.
void add_map_properties(sim::Table& table, const Properties& properties, Warnings& warnings);

}  // namespace sidestep::config
