#pragma once

#include "config/settings/load_settings.hpp"

namespace sidestep::config {

/// Reports each [auth] setting that would let a forged or a foreign token in, or does nothing.
void check_auth(SettingsReport& report);

}  // namespace sidestep::config
