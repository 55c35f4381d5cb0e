#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "server/api/api.hpp"
#include "server/api/json_body.hpp"

namespace sidestep::server {

std::variant<Command, Refusal> read_command_request(const HttpRequest& request) {
  constexpr std::size_t kMostCommandNameBytes = 64;
  constexpr std::size_t kMostKeyBytes = 255;
  nlohmann::json body = nlohmann::json::object();
  if (std::optional<Refusal> fault = parse_body(request.body, body)) return std::move(*fault);
  if (body.size() > body.count("name") + body.count("value")) {
    return Refusal{Cause::kBadRequest, R"(a command has only the keys "name" and "value")"};
  }

  Command command;
  if (body["name"].is_string()) body["name"].get_to(command.name);
  if (command.name.empty() || command.name.size() > kMostCommandNameBytes) {
    return Refusal{Cause::kBadRequest, fmt::format("\"name\" must be a string of 1 to {} bytes",
                                                   kMostCommandNameBytes)};
  }
  // Its keys come out sorted, so a repeat that is only laid out differently is still the same.
  if (is_given(body, "value")) command.value = body["value"].dump();
  if (const std::optional<std::string_view> key = request.header("idempotency-key")) {
    if (key->empty() || key->size() > kMostKeyBytes) {
      return Refusal{Cause::kBadRequest,
                     fmt::format("Idempotency-Key must have 1 to {} bytes", kMostKeyBytes)};
    }
    command.key = *key;
  }
  return command;
}

}  // namespace sidestep::server
