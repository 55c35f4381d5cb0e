#pragma once

#include <nlohmann/json_fwd.hpp>

#include "config/files/embedded_file.hpp"
#include "server/transport/transport_server.hpp"

namespace sidestep::server {

struct StoreQueue;
class TokenVerifier;

/// What the routes can see and do. It must outlive them.
struct ApiContext {
  const config::Settings& settings;
  Lobby& lobby;
  ConnectionRouter& router;
  const Advertiser& advertiser;
  const TransportServers& transports;
  Metrics& metrics;
  std::function<bool()> responsive;  ///< Whether every worker's loop is turning.
  std::function<void()> drain;
  std::function<HostedWorlds()> load_worlds;  ///< Reads them again. It may throw.
  /// Runs `work` on another thread, after any earlier work, and `then` back on this one.
  std::function<void(std::function<void()> work, std::function<void()> then)> in_background;
  std::function<std::string()> metrics_text;
  /// Runs the task on this thread, once the delay has passed.
  std::function<void(Duration delay, std::function<void()> task)> after;
  TokenVerifier* tokens = nullptr;  ///< It is needed if the settings accept JWTs.
  StoreQueue* store = nullptr;      ///< Null if the server has none.
};

// docs/openapi.yaml describes both sets.
std::vector<Route> public_routes(const ApiContext& server);
std::vector<Route> admin_routes(const ApiContext& server);

/// `/healthz` and `/readyz`, which both ports have.
std::vector<Route> health_routes(const ApiContext& server);

/// Reads the worlds again, and responds once they are in use, or with why nothing changed.
void reload_worlds(const ApiContext& server, const Respond& respond);

/// The body of `POST /v1/join`.
struct JoinBody {
  JoinRequest request;
  std::string guest;  ///< The secret, or empty.
};

/// Only a `trusted` caller may give `user_id` and `data`.
std::variant<JoinBody, Refusal> read_join_request(const HttpRequest& request, bool trusted);

/// Whether a join with no identity is made a guest's.
bool makes_guests(const ApiContext& server);
/// Asks the lobby for the seat. Any account's id must be in the request by now.
RouteAnswer answer_join(const ApiContext& server, JoinBody body, const Directions& directions,
                        Time now);

/// Reads the body and the Idempotency-Key of `POST /v1/admin/rooms/ID/command`.
std::variant<Command, Refusal> read_command_request(const HttpRequest& request);

/// What client/web/scripts/build_page.ts writes. With SIDESTEP_WEB off there is nothing.
std::span<const config::EmbeddedFile> page_files();
/// The answer to `GET /`.
RouteAnswer play_page(const HttpRequest& request);
/// The answer to `GET /cores/NAME`: a build of the client core, which that page fetches.
RouteAnswer page_core(std::string_view name);

nlohmann::json describe(const RoomEntry& room);
HttpResponse json_response(const nlohmann::json& body);

}  // namespace sidestep::server
