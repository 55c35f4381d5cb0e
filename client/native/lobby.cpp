#include "client/native/lobby.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "client/native/url.hpp"
#include "protocol/base64.hpp"
#include "protocol/version.hpp"

namespace sidestep::client {
namespace {

using nlohmann::json;

/// Empty unless `object` has that key and it holds a string.
std::string text_at(const json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : std::string{};
}

bool flag_at(const json& object, const char* key, bool absent) {
  const auto found = object.find(key);
  return found != object.end() && found->is_boolean() ? found->get<bool>() : absent;
}

json parse_join_option(const char* name, const std::string& text) {
  json value = json::parse(text, nullptr, false);
  if (value.is_discarded()) throw Error{"bad_request", fmt::format("`{}` is not JSON", name)};
  return value;
}

Error refusal_in(const HttpResponse& response) {
  if (response.location.starts_with("https:")) {
    return {"no_tls", "the server redirects to https, and this client has no TLS"};
  }
  const json body = json::parse(response.body, nullptr, false);
  if (std::string code = text_at(body, "code"); !code.empty()) {
    return {std::move(code), text_at(body, "message"), response.status};
  }
  return {"bad_response",
          fmt::format("the answer was HTTP {}, and not Sidestep's; check the URL, "
                      "and note that this client has no TLS",
                      response.status),
          response.status};
}

/// Throws Error unless it is a success.
const std::string& body_of(const HttpResponse& response) {
  if (!response.is_success()) throw refusal_in(response);
  return response.body;
}

protocol::WorldData read_world(const std::string& body, const std::string& hash) {
  std::optional<protocol::WorldData> world;
  if (protocol::hash_world(body) == hash) world = protocol::decode_world(body);
  if (!world) throw Error{"bad_response", fmt::format("map {} arrived damaged", hash)};
  return *world;
}

std::string write_join_request(const JoinOptions& options) {
  json body{{"protocol", protocol::kVersion}};
  if (!options.world.empty()) body["world"] = options.world;
  if (!options.room.empty()) body["room"] = options.room;
  if (!options.name.empty()) body["name"] = options.name;
  if (!options.resume.empty()) body["resume"] = options.resume;
  if (!options.guest.empty()) body["guest"] = options.guest;
  if (options.spectator) body["spectator"] = true;
  if (!options.options.empty()) body["options"] = parse_join_option("options", options.options);
  if (!options.match.empty()) body["match"] = parse_join_option("match", options.match);
  if (!options.create) body["create"] = false;
  if (options.is_private) body["private"] = true;
  return body.dump(-1, ' ', false, json::error_handler_t::replace);
}

/// The join key or the token. Empty if there is neither.
const std::string& bearer_in(const JoinOptions& options) {
  const auto is_control = [](unsigned char byte) { return byte < ' '; };
  if (std::ranges::any_of(options.join_key, is_control)) {
    throw Error{"bad_join_key", "the join key has a line break or another control character"};
  }
  if (std::ranges::any_of(options.token, is_control)) {
    throw Error{"invalid_token", "the token has a line break or another control character"};
  }
  if (!options.join_key.empty() && !options.token.empty()) {
    throw Error{"bad_request", "a join can carry a join key or a token, but not both"};
  }
  return options.token.empty() ? options.join_key : options.token;
}

}  // namespace

Seat read_seat(std::string_view text) {
  const json body = json::parse(text, nullptr, false);
  Seat seat{.world = text_at(body, "world"),
            .room = text_at(body, "room"),
            .map_hash = text_at(body, "map"),
            .resume = text_at(body, "resume"),
            .udp_host = text_at(body, "udp_host"),
            .websocket_url = text_at(body, "websocket_url"),
            .is_private = flag_at(body, "private", false),
            .chat = flag_at(body, "chat", true),
            .user_id = text_at(body, "user_id"),
            .guest = text_at(body, "guest")};
  if (const auto port = body.find("udp_port"); port != body.end() && port->is_number_unsigned()) {
    seat.udp_port = port->get<std::uint16_t>();
  }
  if (auto token = protocol::from_base64(text_at(body, "token"))) {
    seat.connect_token = std::move(*token);
  }
  if (seat.connect_token.empty() || seat.websocket_url.empty() || seat.map_hash.empty() ||
      seat.map_hash.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw Error{"bad_response", "the answer to the join is not a Sidestep seat; check the URL"};
  }
  return seat;
}

Lobby::Lobby(Io& io, std::string_view url) : io_{io}, url_{server_url(url, "http")} {
  // A link to the play page is as good as the server's address.
  url_.target.erase(std::min(url_.target.find('?'), url_.target.size()));
  if (url_.target.ends_with('/')) url_.target.pop_back();
}

protocol::Url Lobby::route(const std::string& path) const {
  return {url_.scheme, url_.place, url_.target + path};
}

void Lobby::join(const JoinOptions& options, const std::function<void(const Seat&)>& done,
                 const OnError& failed) {
  const std::string& bearer = bearer_in(options);
  HttpRequest request{route("/v1/join"), "POST", write_join_request(options)};
  if (!bearer.empty()) request.headers = {"Authorization: Bearer " + bearer};
  const auto read = [done, guest = options.guest](const HttpResponse& response) {
    Seat seat = read_seat(body_of(response));
    // A world with no saves names no guest, and the one that was sent is still the player's.
    if (seat.guest.empty()) seat.guest = guest;
    done(seat);
  };
  io_.fetch(std::move(request), read, failed);
}

void Lobby::fetch_world(const std::string& map_hash, WorldDone done, OnError failed) {
  Download& download = downloads_[map_hash];
  if (download.world) return done(*download.world);
  download.waiting.emplace_back(std::move(done), std::move(failed));
  if (download.waiting.size() > 1) return;
  const auto read = [&download, map_hash](const HttpResponse& response) {
    download.world = read_world(body_of(response), map_hash);
    for (const auto& [give, fail] : std::exchange(download.waiting, {})) give(*download.world);
  };
  io_.fetch({route("/v1/maps/" + map_hash)}, read, [&download](const Error& error) {
    for (const auto& [give, fail] : std::exchange(download.waiting, {})) fail(error);
  });
}

}  // namespace sidestep::client
