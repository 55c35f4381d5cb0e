#pragma once

#include "server/api/api.hpp"

// The admin routes at /v1/admin/saves/USER_ID.

namespace sidestep::server {

RouteAnswer show_save(const ApiContext& server, const Call& call);
RouteAnswer put_save(const ApiContext& server, const Call& call);
RouteAnswer erase_save(const ApiContext& server, const Call& call);

/// For the admin port: a holder of the token may put a save of any size that is allowed.
std::optional<BodyLimit> save_body_limit(const config::Settings& settings, const HttpRequest& head);

}  // namespace sidestep::server
