#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "config/settings/table.hpp"
#include "protocol/version.hpp"
#include "server/api/api.hpp"
#include "server/http/address_rate_limiter.hpp"
#include "server/identity/guest.hpp"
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
// them, and a server with a join key tells only those who have it.
RouteAnswer list_rooms(const ApiContext& server, RoomList& list, AddressRateLimiter& joins,
                       const Call& call) {
  const std::string& key = server.settings.server.join_key;
  if (key.empty() || has_bearer(call.request, key)) return list.of(server.lobby, call.now);
  if (auto refusal = count_join(server, joins, call)) return *refusal;
  return Refusal{Cause::kUnauthorized, "listing rooms needs the join key, as a bearer token"};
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

HttpResponse grant_response(const ApiContext& server, const Grant& grant,
                            const Directions& directions, const std::string& guest, Time now) {
  const Seat& seat = *grant.seat;
  const HostedWorld& world = *seat.room->world;
  json answer = {{"protocol", protocol::kVersion},
                 {"world", world.settings.name},
                 {"room", seat.room->name},
                 {"private", seat.room->status.is_private},
                 {"chat", world.settings.chat},
                 {"line_of_sight", world.settings.line_of_sight},
                 {"map", world.hash},
                 {"tick_rate", world.settings.tick_rate},
                 {"player", number(seat.profile.id)},
                 {"name", seat.profile.name},
                 {"spectator", seat.profile.spectator},
                 {"recording", world.recording != nullptr},
                 {"resume", grant.resume},
                 {"expires_seconds", server.settings.sessions.seat_seconds}};
  if (!seat.profile.user_id.empty()) answer["user_id"] = seat.profile.user_id;
  if (!guest.empty() && guest_id_of(guest) == seat.profile.user_id) answer["guest"] = guest;
  for (const auto& transport : server.transports) {
    for (const auto& [key, value] : transport->join_fields(grant.ticket, directions, now)) {
      answer[key] = std::visit([](const auto& each) { return json(each); }, value);
    }
  }
  return json_response(answer);
}

/// Gives the join the guest's id, unless it has an account's.
void identify_guest(const ApiContext& server, JoinBody& body) {
  JoinRequest& join = body.request;
  const bool has_account = !join.profile.user_id.empty();
  const bool keeps_saves = server.settings.has_store() &&
                           std::ranges::any_of(server.lobby.worlds(), [](const auto& world) {
                             return world->settings.has_saves();
                           });
  if (body.guest.empty() && keeps_saves && !has_account && !join.profile.spectator) {
    body.guest = make_secret();
  }
  if (body.guest.empty()) return;
  (has_account ? join.former_user_id : join.profile.user_id) = guest_id_of(body.guest);
}

RouteAnswer ask_lobby(const ApiContext& server, JoinBody body, const Directions& directions,
                      Time now) {
  if (body.request.resume.empty()) identify_guest(server, body);
  body.request.url = directions.http_base();
  JoinOutcome outcome = server.lobby.join(body.request, now);
  if (auto* refusal = std::get_if<Refusal>(&outcome)) return std::move(*refusal);
  if (const auto* grant = std::get_if<Grant>(&outcome)) {
    return grant_response(server, *grant, directions, body.guest, now);
  }
  return LateResponse{[&server, pending = std::get<PendingJoin>(outcome), directions,
                       guest = body.guest](const Respond& respond) {
    server.lobby.when_answered(
        pending, [&server, directions, guest, respond](const JoinAnswer& answer, Time then) {
          const auto* grant = std::get_if<Grant>(&answer);
          respond(grant != nullptr ? grant_response(server, *grant, directions, guest, then)
                                   : refusal_response(std::get<Refusal>(answer), server.metrics));
        });
  }};
}

RouteAnswer join(const ApiContext& server, AddressRateLimiter& joins, const Call& call) {
  const std::string& key = server.settings.server.join_key;
  const bool trusted = has_bearer(call.request, key);
  const bool exempt = trusted || call.request.from_loopback;
  if (auto refusal = trusted ? std::nullopt : count_join(server, joins, call)) return *refusal;
  std::variant<JoinBody, Refusal> read = read_join_request(call.request, trusted);
  // A resume hands out no new seat, and its secret is proof enough.
  auto* body = std::get_if<JoinBody>(&read);
  if (!trusted && !key.empty() && (body == nullptr || body->request.resume.empty())) {
    return Refusal{Cause::kUnauthorized, "joining needs the join key, as a bearer token"};
  }
  if (body == nullptr) return std::get<Refusal>(std::move(read));
  if (!exempt) body->request.origin = call.request.client;
  return ask_lobby(server, std::move(*body), server.advertiser.directions_for(call.request),
                   call.now);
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
