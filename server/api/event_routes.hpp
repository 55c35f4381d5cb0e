#pragma once

#include "server/api/api.hpp"

// The admin routes at /v1/admin/failed-events.

namespace sidestep::server {

RouteAnswer show_failed_events(const ApiContext& server, const Call& call);
RouteAnswer resend_event(const ApiContext& server, const Call& call);
RouteAnswer resend_all_events(const ApiContext& server, const Call& call);
RouteAnswer delete_event(const ApiContext& server, const Call& call);
RouteAnswer delete_all_events(const ApiContext& server, const Call& call);

}  // namespace sidestep::server
