#pragma once

#include "client/bots/load_options.hpp"

namespace sidestep::client {

/// Runs bots on this thread until they have all left. Throws Error if a URL is bad, or if no
/// Sidestep server answers there.
LoadReport run_load_test(const LoadOptions& options);

}  // namespace sidestep::client
