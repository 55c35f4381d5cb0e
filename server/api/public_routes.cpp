#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "config/settings/table.hpp"
#include "protocol/version.hpp"
#include "server/api/api.hpp"
#include "server/http/address_rate_limiter.hpp"
#include "server/identity/token_verifier.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::server {
namespace {

using nlohmann::json;

constexpr int kMostListsPerSecond = 20;

/// Counts a request without the join key against its address, which limits guessing too.
std::optional<Refusal> count_join(const ApiContext& server, AddressRateLimiter& joins,
                                  const Call& call) {
  if (call.request.from_loopback || joins.allow(call.request.client, call.now)) return std::nullopt;
  return Refusal{Cause::kTooManyJoins,
                 fmt::format("this address has reached limits.joins_per_second ({})",
                             server.settings.limits.joins_per_second)};
}

bool takes_jwts(const ApiContext& server) {
  return !server.settings.auth.jwt_secret.empty() || !server.settings.auth.jwks_url.empty();
}

/// For a request without the join key: whether its bearer token is to be checked as a JWT.
bool offers_jwt(const ApiContext& server, const HttpRequest& request) {
  const std::optional<std::string_view> bearer = bearer_of(request);
  if (!bearer || !takes_jwts(server)) return false;
  return looks_like_jwt(*bearer) || server.settings.server.join_key.empty();
}

Refusal needs_key(const ApiContext& server, std::string_view action) {
  return {Cause::kUnauthorized, fmt::format("{} needs the join key{}, as a bearer token", action,
                                            takes_jwts(server) ? " or an account's JWT" : "")};
}

using AccountRoute = std::function<RouteAnswer(const std::string& user_id, Time now)>;

/// Answers as `route` does, once the request's JWT has been verified.
LateResponse with_account(const ApiContext& server, const Call& call, AccountRoute route) {
  return [&server, token = std::string{bearer_of(call.request).value_or("")},
          route = std::move(route), asked = call.now](const Respond& respond) {
    const auto then = [&server, route, respond](const auto& account, Time now) {
      const auto* refusal = std::get_if<Refusal>(&account);
      respond_with(refusal != nullptr ? *refusal : route(std::get<std::string>(account), now),
                   respond, server.metrics);
    };
    server.tokens->verify(token, then, asked);
  };
}

HttpResponse list_worlds(const ApiContext& server) {
  json worlds = json::array();
  for (const auto& world : server.lobby.worlds()) {
    const config::WorldSettings& settings = world->settings;
    worlds.push_back({{"name", settings.name},
                      {"kind", config::name_of(world->data.game->kind)},
                      {"map", world->hash},
                      {"tick_rate", settings.tick_rate},
                      {"max_players", settings.max_players},
                      {"max_spectators", settings.max_spectators},
                      {"chat", settings.chat},
                      {"line_of_sight", settings.line_of_sight},
                      {"predicted_script", world->has_predicted_script()},
                      {"recording", world->recording != nullptr}});
  }
  return json_response({{"protocol", protocol::kVersion},
                        {"needs_join_key", !server.settings.server.join_key.empty()},
                        {"worlds", worlds}});
}

/// A thousand rooms take milliseconds to list, and on a busy server they change all the time. So
/// the answer is kept until it is out of date, and for a moment longer if it is asked for often.
class RoomList {
 public:
  const HttpResponse& of(const Lobby& lobby, Time now) {
    if (revision_ == lobby.revision() || !refreshes_.spend(now)) return response_;
    json rooms = json::array();
    for (const auto& [id, room] : lobby.rooms()) {
      if (room.is_listed()) rooms.push_back(describe(room));
    }
    response_ = json_response({{"rooms", std::move(rooms)}});
    response_.shared_body = std::make_shared<const std::string>(std::exchange(response_.body, {}));
    revision_ = lobby.revision();
    return response_;
  }

 private:
  RateLimiter refreshes_{kMostListsPerSecond};
  std::optional<std::uint64_t> revision_;
  HttpResponse response_;
};

// A room's name is all that it takes to join, so named rooms are left out unless their world lists
// them, and a server with a join key tells only those who may join.
RouteAnswer list_rooms(const ApiContext& server, RoomList& list, AddressRateLimiter& joins,
                       const Call& call) {
  const std::string& key = server.settings.server.join_key;
  if (key.empty() || has_bearer(call.request, key)) return list.of(server.lobby, call.now);
  if (auto refusal = count_join(server, joins, call)) return *refusal;
  if (!offers_jwt(server, call.request)) return needs_key(server, "listing rooms");
  return with_account(server, call, [&server, &list](const std::string&, Time now) {
    return list.of(server.lobby, now);
  });
}

RouteAnswer get_map(const Lobby& lobby, std::string_view hash) {
  const auto serve = [](const std::shared_ptr<const HostedWorld>& world) {
    return HttpResponse{.content_type = "application/x-protobuf",
                        .headers = {{"Cache-Control", "public, max-age=31536000, immutable"}},
                        .shared_body = {world, &world->encoded}};
  };
  for (const auto& world : lobby.worlds()) {
    if (world->hash == hash) return serve(world);
  }
  // A room that opened before a reload may be the only one left with its map.
  for (const auto& [id, room] : lobby.rooms()) {
    if (room.world->hash == hash) return serve(room.world);
  }
  return Refusal{Cause::kNotFound, "no world has a map with that hash"};
}

RouteAnswer join(const ApiContext& server, AddressRateLimiter& joins, const Call& call) {
  const std::string& key = server.settings.server.join_key;
  const bool trusted = has_bearer(call.request, key);
  const bool exempt = trusted || call.request.from_loopback;
  if (auto refusal = trusted ? std::nullopt : count_join(server, joins, call)) return *refusal;
  std::variant<JoinBody, Refusal> read = read_join_request(call.request, trusted);
  auto* body = std::get_if<JoinBody>(&read);
  // A resume hands out no new seat, and its secret is proof enough.
  const bool is_proven = trusted || (body != nullptr && !body->request.resume.empty());
  const bool has_jwt = !is_proven && offers_jwt(server, call.request);
  if (!is_proven && !has_jwt && !key.empty()) return needs_key(server, "joining");
  if (body == nullptr) return std::get<Refusal>(std::move(read));
  if (!exempt) body->request.origin = call.request.client;
  const Directions directions = server.advertiser.directions_for(call.request);
  if (has_jwt) {
    return with_account(
        server, call,
        [&server, asked = *body, directions](const std::string& user_id, Time now) mutable {
          asked.request.profile.user_id = user_id;
          return answer_join(server, asked, directions, now);
        });
  }
  // Otherwise one who has signed in would play as a guest, and earn nothing for their account.
  if (!is_proven && looks_like_jwt(bearer_of(call.request).value_or("")) && makes_guests(server)) {
    return Refusal{Cause::kInvalidToken,
                   "this server takes no JWTs; set auth.jwt_secret or auth.jwks_url"};
  }
  return answer_join(server, std::move(*body), directions, call.now);
}

HttpResponse health(const ApiContext& server, bool needs_open_doors) {
  if (!server.responsive()) return error_response(503, "stalled", "a worker's loop has stopped");
  if (needs_open_doors && server.lobby.draining()) {
    return error_response(503, code_of(Cause::kDraining), "the server takes no new players");
  }
  return json_response({{"status", "ok"}});
}

}  // namespace

HttpResponse json_response(const nlohmann::json& body) {
  return {.body = body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n',
          .headers = {{"Cache-Control", "no-store"}}};
}

nlohmann::json describe(const RoomEntry& room) {
  return {{"name", room.name},
          {"world", room.world->settings.name},
          {"named", room.named},
          {"matchable", is_matchable(room, /*spectator=*/false)},
          {"locked", room.status.locked},
          {"metadata", json::parse(to_json(room.status.metadata))},
          {"players", room.players()},
          {"spectators", room.spectators},
          {"max_players", room.world->settings.max_players}};
}

std::vector<Route> health_routes(const ApiContext& server) {
  return {{"GET", "/healthz", [&](const Call&) { return health(server, false); }},
          {"GET", "/readyz", [&](const Call&) { return health(server, true); }}};
}

std::vector<Route> public_routes(const ApiContext& server) {
  const auto joins = std::make_shared<AddressRateLimiter>(server.settings.limits.joins_per_second);
  const auto list = std::make_shared<RoomList>();
  std::vector<Route> routes = health_routes(server);
  routes.insert(
      routes.end(),
      {{"GET", "/", [](const Call& call) { return play_page(call.request); }},
       {"GET", "/cores/*", [](const Call& call) { return page_core(call.argument); }},
       {"GET", "/v1/worlds", [&](const Call&) { return list_worlds(server); }},
       {"GET", "/v1/rooms",
        [&, list, joins](const Call& call) { return list_rooms(server, *list, *joins, call); }},
       {"GET", "/v1/maps/*",
        [&](const Call& call) { return get_map(server.lobby, call.argument); }},
       {"POST", "/v1/join", [&, joins](const Call& call) { return join(server, *joins, call); }}});
  for (const auto& transport : server.transports) {
    for (Route& route : transport->routes()) routes.push_back(std::move(route));
  }
  return routes;
}

}  // namespace sidestep::server
