#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sidestep::sim {

/// Letters inserted, removed or replaced.
[[nodiscard]] std::size_t edits_between(std::string_view from, std::string_view to);

/// The one of `names` that `name` may be a slip for; empty if none is near. Names are compared in
/// the form that `fold` gives them, such as lower case.
[[nodiscard]] std::string_view near_miss(std::span<const std::string_view> names,
                                         std::string_view name,
                                         std::string (&fold)(std::string_view));

}  // namespace sidestep::sim
