#include <charconv>
#include <nlohmann/json.hpp>

#include "server/api/api.hpp"
#include "server/api/event_routes.hpp"
#include "server/api/json_body.hpp"
#include "server/api/save_routes.hpp"
#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

using nlohmann::json;

/// Text that is no number gives 0, which is nobody's id.
template <class Id>
Id parse_id(std::string_view text) {
  std::uint64_t value = 0;
  return Id{std::from_chars(text.begin(), text.end(), value).ptr == text.end() ? value : 0};
}

HttpResponse done() { return json_response({{"status", "ok"}}); }

RouteAnswer show_rooms(const ApiContext& server, const Call& /*call*/) {
  json rooms = json::array();
  for (const auto& [id, room] : server.lobby.rooms()) {
    if (room.opener) continue;
    rooms.push_back(describe(room));
    rooms.back().update({{"id", number(id)},
                         {"map", room.world->hash},
                         {"slowed", room.slowed},
                         {"paused", room.paused},
                         {"private", room.status.is_private},
                         {"listed", room.is_listed()}});
  }
  return json_response({{"rooms", rooms}});
}

std::string_view state_of(const ApiContext& server, const Seat& seat) {
  if (!seat.connection) return seat.entered ? "dropped" : "reserved";
  return name_of(server.router.find(*seat.connection)->transport);
}

RouteAnswer show_players(const ApiContext& server, const Call& call) {
  const std::optional<std::string_view> room = call.request.parameter("room_id");
  if (room && !server.lobby.rooms().contains(parse_id<RoomId>(*room))) {
    return Refusal{Cause::kNotFound, "there is no room with that id; /v1/admin/rooms lists them"};
  }
  json players = json::array();
  for (const auto& [id, seat] : server.lobby.seats()) {
    if (room && parse_id<RoomId>(*room) != seat.room->id) continue;
    players.push_back({{"id", number(id)},
                       {"name", seat.profile.name},
                       {"user_id", seat.profile.user_id},
                       {"spectator", seat.profile.spectator},
                       {"room_id", number(seat.room->id)},
                       {"connection", state_of(server, seat)}});
  }
  return json_response({{"players", players}});
}

RouteAnswer kick_player(const ApiContext& server, const Call& call) {
  if (server.lobby.kick(parse_id<PlayerId>(call.argument),
                        {DisconnectReason::REASON_KICKED, "an operator removed you"}, call.now)) {
    return done();
  }
  return Refusal{Cause::kNotFound, "there is no player with that id"};
}

RouteAnswer close_room(const ApiContext& server, const Call& call) {
  if (server.lobby.close_room(parse_id<RoomId>(call.argument),
                              {DisconnectReason::REASON_ROOM_CLOSED, "an operator closed the room"},
                              call.now)) {
    return done();
  }
  return Refusal{Cause::kNotFound, "there is no room with that id"};
}

RouteAnswer run_command(const ApiContext& server, const Call& call) {
  const std::variant<Command, Refusal> command = read_command_request(call.request);
  if (const auto* refusal = std::get_if<Refusal>(&command)) return *refusal;
  const auto response_to = [&server](const CommandAnswer& answer) -> HttpResponse {
    if (const auto* refusal = std::get_if<Refusal>(&answer)) {
      return refusal_response(*refusal, server.metrics);
    }
    return {.body = std::get<std::string>(answer) + '\n',
            .headers = {{"Cache-Control", "no-store"}}};
  };
  return LateResponse{[&server, response_to, command, room = parse_id<RoomId>(call.argument),
                       now = call.now](const Respond& respond) {
    server.lobby.command(
        room, std::get<Command>(command),
        [=](const CommandAnswer& answer) { respond(response_to(answer)); }, now);
  }};
}

RouteAnswer start_drain(const ApiContext& server, const Call& call) {
  json body = json::object();
  if (std::optional<Refusal> fault = parse_body(call.request.body, body)) return *fault;
  const json closes = is_given(body, "close_rooms") ? body["close_rooms"] : json(false);
  body.erase("close_rooms");
  if (!closes.is_boolean() || !body.empty()) {
    return Refusal{Cause::kBadRequest, R"(the body may have only "close_rooms", as true or false)"};
  }
  if (closes.get<bool>()) {
    if (server.lobby.saving()) {
      return Refusal{Cause::kDraining, "it is too late to close the rooms, which are being saved"};
    }
    server.lobby.close_rooms_at_stop();
  }
  server.drain();
  return done();
}

RouteAnswer reload(const ApiContext& server, const Call& /*call*/) {
  return LateResponse{[&server](const Respond& respond) { reload_worlds(server, respond); }};
}

}  // namespace

// A large map takes seconds to load, and every player's input comes in on this thread.
void reload_worlds(const ApiContext& server, const Respond& respond) {
  const auto outcome = std::make_shared<std::variant<HostedWorlds, Refusal>>();
  const auto load = [outcome, load_worlds = server.load_worlds] {
    try {
      outcome->emplace<HostedWorlds>(load_worlds());
    } catch (const std::exception& error) {
      log_error("the reload changed nothing: {}", error.what());
      outcome->emplace<Refusal>(Refusal{Cause::kReloadFailed, error.what()});
    }
  };
  server.in_background(load, [&server, outcome, respond] {
    if (const auto* refusal = std::get_if<Refusal>(&*outcome)) {
      return respond(refusal_response(*refusal, server.metrics));
    }
    server.lobby.replace_worlds(std::get<HostedWorlds>(std::move(*outcome)));
    respond(done());
  });
}

std::vector<Route> admin_routes(const ApiContext& server) {
  const auto guarded = [&](RouteAnswer (*answer)(const ApiContext&, const Call&)) {
    return [&server, answer](const Call& call) -> RouteAnswer {
      const std::string& token = server.settings.server.admin_token;
      if (token.empty()) {
        return Refusal{Cause::kNotFound, "the admin routes are off; set SIDESTEP_ADMIN_TOKEN"};
      }
      if (!has_bearer(call.request, token)) {
        return Refusal{Cause::kUnauthorized, "this needs the admin token, as a bearer token"};
      }
      return answer(server, call);
    };
  };
  const auto metrics = [&](const Call&) {
    return HttpResponse{.body = server.metrics_text(),
                        .content_type = "text/plain; version=0.0.4; charset=utf-8"};
  };
  std::vector<Route> routes = health_routes(server);
  routes.insert(routes.end(),
                {{"GET", "/metrics", metrics},
                 {"GET", "/v1/admin/rooms", guarded(show_rooms)},
                 {"POST", "/v1/admin/rooms/*/close", guarded(close_room)},
                 {"POST", "/v1/admin/rooms/*/command", guarded(run_command)},
                 {"GET", "/v1/admin/players", guarded(show_players)},
                 {"POST", "/v1/admin/players/*/kick", guarded(kick_player)},
                 {"GET", "/v1/admin/saves/*", guarded(show_save)},
                 {"PUT", "/v1/admin/saves/*", guarded(put_save)},
                 {"DELETE", "/v1/admin/saves/*", guarded(erase_save)},
                 {"GET", "/v1/admin/failed-events", guarded(show_failed_events)},
                 {"DELETE", "/v1/admin/failed-events", guarded(delete_all_events)},
                 {"POST", "/v1/admin/failed-events/resend", guarded(resend_all_events)},
                 {"DELETE", "/v1/admin/failed-events/*", guarded(delete_event)},
                 {"POST", "/v1/admin/failed-events/*/resend", guarded(resend_event)},
                 {"POST", "/v1/admin/drain", guarded(start_drain)},
                 {"POST", "/v1/admin/reload", guarded(reload)}});
  return routes;
}

}  // namespace sidestep::server
