#pragma once

#include <map>
#include <string>
#include <string_view>

#include "config/maps/budget.hpp"
#include "config/maps/syntax/source.hpp"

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

/// Its value, or nothing if it is not there.
std::string_view text_of(const Properties& properties, std::string_view name);

/// Whether the property is there and true.
bool is_true(const Properties& properties, std::string_view name);

/// Adds those of `defaults` that `own` does not override.
void inherit(Properties& own, const Properties& defaults, Budget& budget, const Place& where);

}  // namespace sidestep::config
