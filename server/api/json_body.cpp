#include "server/api/json_body.hpp"

#include <nlohmann/json.hpp>

namespace sidestep::server {

std::optional<Refusal> parse_body(const std::string& text, nlohmann::json& body) {
  constexpr int kMostDepth = 16;
  const auto fault = [](std::string why) { return Refusal{Cause::kBadRequest, std::move(why)}; };
  if (text.find_first_not_of(" \t\r\n") == std::string::npos) return std::nullopt;
  bool too_deep = false;
  try {
    body = nlohmann::json::parse(text, [&](int depth, auto, auto&) {
      too_deep = too_deep || depth > kMostDepth;
      return !too_deep;
    });
  } catch (const nlohmann::json::parse_error& error) {
    return fault("the body is not JSON: it goes wrong at byte " + std::to_string(error.byte));
  } catch (const nlohmann::json::out_of_range&) {
    return fault("the body holds a number that is too large");
  }
  if (too_deep) return fault("the body is nested more than 16 deep");
  if (!body.is_object()) return fault("the body must be a JSON object");
  return std::nullopt;
}

bool is_given(const nlohmann::json& body, const char* key) {
  return body.contains(key) && !body[key].is_null();
}

}  // namespace sidestep::server
