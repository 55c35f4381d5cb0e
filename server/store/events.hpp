#pragma once

#include "server/store/store_queue.hpp"

// The events that wait for the webhook, and those that it has not taken.

namespace sidestep::server {

/// It is due at once.
void add_event(Database& database, const Event& event);

}  // namespace sidestep::server
