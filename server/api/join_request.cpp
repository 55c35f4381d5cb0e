#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "config/files/words.hpp"
#include "protocol/version.hpp"
#include "server/api/api.hpp"
#include "server/api/json_body.hpp"
#include "server/identity/guest.hpp"
#include "server/identity/user_id.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostNameBytes = 64;
constexpr std::size_t kMostIdBytes = 256;
constexpr std::size_t kMostOptionsBytes = 4096;
constexpr std::size_t kMostMatchBytes = 1024;

Refusal bad_join(std::string why) { return {Cause::kBadRequest, std::move(why)}; }

Refusal too_much_json(std::string_view key, std::size_t most_bytes) {
  return bad_join(fmt::format("\"{}\" may take at most {} bytes as JSON", key, most_bytes));
}

// Other unknown keys are let by, so that a newer client can join an older server.
std::optional<Refusal> find_misspelt_key(const nlohmann::json& body) {
  static const std::vector<std::string> keys{"world",    "room",    "name", "resume",  "spectator",
                                             "protocol", "user_id", "data", "options", "create",
                                             "private",  "match",   "guest"};
  for (const auto& [key, value] : body.items()) {
    const std::string meant = config::near_miss(keys, key);
    if (meant.empty() || meant == key) continue;
    return bad_join(fmt::format(R"(unknown key "{}"; did you mean "{}"?)", key, meant));
  }
  return std::nullopt;
}

bool holds_null(const nlohmann::json& node) {
  return node.is_structured() ? std::any_of(node.begin(), node.end(), holds_null) : node.is_null();
}

std::optional<Refusal> read_match(const nlohmann::json& match, JoinRequest& join) {
  // A script's table cannot hold a null, so it would match every room.
  if (!match.is_object() || holds_null(match)) {
    return bad_join("\"match\" must be an object with no null in it");
  }
  const std::string text = match.dump();
  if (text.size() > kMostMatchBytes) return too_much_json("match", kMostMatchBytes);
  join.match = *from_json(text).table();
  if (join.match.weight() <= script::kMostMetadataBytes) return std::nullopt;
  return bad_join("\"match\" has more values than a room's metadata can hold");
}

std::optional<Refusal> find_contradiction(const JoinRequest& join) {
  if (!join.is_private || !join.resume.empty()) return std::nullopt;
  if (!join.room.empty()) {
    return bad_join(R"("private" opens a room whose name the server chooses, so leave out "room"; )"
                    R"(to join a private room, give only its code as "room")");
  }
  if (!join.create) return bad_join(R"("private" opens a room, which "create": false forbids)");
  return std::nullopt;
}

std::optional<Refusal> find_bad_name(const JoinRequest& join) {
  if (join.room.find('\0') != std::string::npos) {
    return bad_join(R"("room" must not hold a zero byte)");
  }
  if (join.profile.user_id.empty()) return std::nullopt;
  const std::optional<std::string> fault = find_account_id_fault(join.profile.user_id);
  return fault ? std::optional{bad_join(R"("user_id" )" + *fault)} : std::nullopt;
}

std::variant<JoinBody, Refusal> add_guest(const nlohmann::json& body, JoinRequest join) {
  if (!is_given(body, "guest")) return JoinBody{std::move(join)};
  const auto* secret = body["guest"].get_ptr<const std::string*>();
  if (secret != nullptr && is_guest_secret(*secret)) return JoinBody{std::move(join), *secret};
  return bad_join(
      R"("guest" must be the secret that an earlier join gave: 32 hexadecimal digits, in lower case)");
}

}  // namespace

std::variant<JoinBody, Refusal> read_join_request(const HttpRequest& request, bool trusted) {
  nlohmann::json body = nlohmann::json::object();
  if (std::optional<Refusal> fault = parse_body(request.body, body)) return std::move(*fault);
  if (is_given(body, "protocol") && body["protocol"] != protocol::kVersion) {
    return Refusal{Cause::kProtocolVersion,
                   fmt::format("this server speaks protocol {}", protocol::kVersion)};
  }
  if (!trusted && (is_given(body, "user_id") || is_given(body, "data"))) {
    return Refusal{Cause::kUnauthorized, "only a holder of the join key may give user_id or data"};
  }

  if (std::optional<Refusal> slip = find_misspelt_key(body)) return std::move(*slip);

  JoinRequest join;
  for (const auto& [key, text, most_bytes] : {
           std::tuple{"world", &join.world, kMostIdBytes},
           std::tuple{"room", &join.room, kMostNameBytes},
           std::tuple{"name", &join.profile.name, kMostNameBytes},
           std::tuple{"resume", &join.resume, kMostIdBytes},
           std::tuple{"user_id", &join.profile.user_id, kMostUserIdBytes},
       }) {
    if (!is_given(body, key)) continue;
    if (!body[key].is_string() || body[key].get_to(*text).size() > most_bytes) {
      return Refusal{Cause::kBadRequest,
                     fmt::format("\"{}\" must be a string of at most {} bytes", key, most_bytes)};
    }
  }
  for (const auto& [key, flag] :
       {std::pair{"spectator", &join.profile.spectator}, std::pair{"create", &join.create},
        std::pair{"private", &join.is_private}}) {
    if (!is_given(body, key)) continue;
    if (!body[key].is_boolean()) return bad_join(fmt::format("\"{}\" must be true or false", key));
    *flag = body[key];
  }
  if (is_given(body, "data")) join.profile.data = body["data"].dump();
  if (is_given(body, "options")) join.profile.options = body["options"].dump();
  if (join.profile.options.size() > kMostOptionsBytes) {
    return too_much_json("options", kMostOptionsBytes);
  }
  if (is_given(body, "match")) {
    if (std::optional<Refusal> fault = read_match(body["match"], join)) return std::move(*fault);
  }
  if (std::optional<Refusal> fault = find_contradiction(join)) return std::move(*fault);
  if (std::optional<Refusal> fault = find_bad_name(join)) return std::move(*fault);
  return add_guest(body, std::move(join));
}

}  // namespace sidestep::server
