#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "protocol/version.hpp"
#include "server/api/api.hpp"
#include "server/identity/guest.hpp"

namespace sidestep::server {
namespace {

using nlohmann::json;

HttpResponse grant_response(const ApiContext& server, const Grant& grant,
                            const Directions& directions, const std::string& guest, Time now) {
  const Seat& seat = *grant.seat;
  const HostedWorld& world = *seat.room->world;
  // A reload gives a room the present script, though it keeps its map.
  const HostedWorld* present = world_named(server.lobby.worlds(), world.settings.name);
  json answer = {
      {"protocol", protocol::kVersion},
      {"world", world.settings.name},
      {"room", seat.room->name},
      {"private", seat.room->status.is_private},
      {"chat", world.settings.chat},
      {"line_of_sight", world.settings.line_of_sight},
      {"predicted_script", (present != nullptr ? *present : world).has_predicted_script()},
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
  if (body.guest.empty() && !has_account && !join.profile.spectator && makes_guests(server)) {
    body.guest = make_secret();
  }
  if (body.guest.empty()) return;
  (has_account ? join.former_user_id : join.profile.user_id) = guest_id_of(body.guest);
}

}  // namespace

bool makes_guests(const ApiContext& server) {
  const auto has_saves = [](const auto& world) { return world->settings.has_saves(); };
  return server.settings.has_store() && std::ranges::any_of(server.lobby.worlds(), has_saves);
}

RouteAnswer answer_join(const ApiContext& server, JoinBody body, const Directions& directions,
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

}  // namespace sidestep::server
