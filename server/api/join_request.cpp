#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "config/files/words.hpp"
#include "protocol/version.hpp"
#include "server/api/api.hpp"

namespace sidestep::server {
namespace {

constexpr int kMostJsonDepth = 16;
constexpr std::size_t kMostNameBytes = 64;
constexpr std::size_t kMostIdBytes = 256;

/// What is wrong, unless the text is empty or a JSON object that is not deeply nested.
std::optional<std::string> parse_body(const std::string& text, nlohmann::json& body) {
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return std::nullopt;
  bool too_deep = false;
  try {
    body = nlohmann::json::parse(text, [&](int depth, auto, auto&) {
      too_deep = too_deep || depth > kMostJsonDepth;
      return !too_deep;
    });
  } catch (const nlohmann::json::parse_error& error) {
    return "the body is not JSON: it goes wrong at byte " + std::to_string(error.byte);
  } catch (const nlohmann::json::out_of_range&) {
    return "the body holds a number that is too large";
  }
  if (too_deep) return "the body is nested more than 16 deep";
  if (!body.is_object()) return "the body must be a JSON object";
  return std::nullopt;
}

bool is_given(const nlohmann::json& body, const char* key) {
  return body.contains(key) && !body[key].is_null();
}

// Other unknown keys are let by, so that a newer client can join an older server.
std::optional<Refusal> find_misspelt_key(const nlohmann::json& body) {
  static const std::vector<std::string> keys{"world",     "room",     "name",    "resume",
                                             "spectator", "protocol", "user_id", "data"};
  for (const auto& [key, value] : body.items()) {
    const std::string meant = config::near_miss(keys, key);
    if (meant.empty() || meant == key) continue;
    return Refusal{Cause::kBadRequest,
                   fmt::format(R"(unknown key "{}"; did you mean "{}"?)", key, meant)};
  }
  return std::nullopt;
}

}  // namespace

std::variant<JoinRequest, Refusal> read_join_request(const HttpRequest& request, bool trusted) {
  nlohmann::json body = nlohmann::json::object();
  if (std::optional<std::string> fault = parse_body(request.body, body)) {
    return Refusal{Cause::kBadRequest, std::move(*fault)};
  }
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
           std::tuple{"user_id", &join.profile.user_id, kMostIdBytes},
       }) {
    if (!is_given(body, key)) continue;
    if (!body[key].is_string() || body[key].get_to(*text).size() > most_bytes) {
      return Refusal{Cause::kBadRequest,
                     fmt::format("\"{}\" must be a string of at most {} bytes", key, most_bytes)};
    }
  }
  if (is_given(body, "spectator")) {
    if (!body["spectator"].is_boolean()) {
      return Refusal{Cause::kBadRequest, "\"spectator\" must be true or false"};
    }
    join.profile.spectator = body["spectator"];
  }
  if (is_given(body, "data")) join.profile.data = body["data"].dump();
  return join;
}

}  // namespace sidestep::server
