#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/settings/setting.hpp"

namespace sidestep::config {

/// The one of `names` that `name` may be a slip for; empty if none is near.
std::string near_miss(const std::vector<std::string>& names, std::string_view name);

/// The name in `table` that the user most likely meant by `name`, be it misspelt or in the wrong
/// section.
std::string nearest_setting_name(const std::vector<Setting>& table, std::string_view name);

}  // namespace sidestep::config
