#pragma once

#include <span>

#include "config/files/embedded_file.hpp"
#include "server/http/dispatch.hpp"
#include "server/transport/advertiser.hpp"
#include "server/transport/transport_server.hpp"

namespace sidestep::server {

/// What the routes can see and do. It must outlive them.
struct ApiContext {
  const config::Settings& settings;
  Lobby& lobby;
  ConnectionRouter& router;
  const Advertiser& advertiser;
  const TransportServers& transports;
  std::function<bool()> responsive;  ///< Whether every worker's loop is turning.
  std::function<void()> drain;
  std::function<HostedWorlds()> load_worlds;  ///< Reads them again. It may throw.
  /// Runs `work` on another thread, after any earlier work, and `then` back on this one.
  std::function<void(std::function<void()> work, std::function<void()> then)> in_background;
  std::function<std::string()> metrics_text;
};

// docs/openapi.yaml describes both sets.
std::vector<Route> public_routes(const ApiContext& server);
std::vector<Route> admin_routes(const ApiContext& server);

/// `/healthz` and `/readyz`, which both ports have.
std::vector<Route> health_routes(const ApiContext& server);

/// Reads the worlds again, and calls `then` with why nothing changed, if it did not.
void reload_worlds(const ApiContext& server,
                   std::function<void(const std::optional<Refusal>&)> then);

/// What client/web/scripts/build_page.ts writes. With SIDESTEP_WEB off there is nothing.
std::span<const config::EmbeddedFile> page_files();
/// The answer to `GET /`.
RouteAnswer play_page(const HttpRequest& request);

nlohmann::json describe(const RoomEntry& room);

}  // namespace sidestep::server
