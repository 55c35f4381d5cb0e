#include "server/http/message.hpp"

#include <sodium.h>

#include "config/files/unicode.hpp"
#include "config/files/words.hpp"
#include "server/core/secret.hpp"

namespace sidestep::server {
namespace {

std::optional<std::string_view> first_named(const NamedValues& values, std::string_view wanted) {
  for (const auto& [name, value] : values) {
    if (name == wanted) return value;
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string_view> header_items(const NamedValues& headers, std::string_view wanted) {
  std::vector<std::string_view> items;
  for (const auto& [name, value] : headers) {
    if (name != wanted) continue;
    for (const std::string_view item : config::split_on(value, ',')) {
      items.push_back(config::trim(item));
    }
  }
  return items;
}

std::optional<std::string_view> HttpRequest::header(std::string_view name) const {
  return first_named(headers, name);
}

std::optional<std::string_view> HttpRequest::parameter(std::string_view name) const {
  return first_named(query, name);
}

HttpResponse error_response(int status, std::string_view code, std::string_view message) {
  return {status, "{\"code\":" + config::json_quoted(code) +
                      ",\"message\":" + config::json_quoted(message) + "}"};
}

bool has_bearer(const HttpRequest& request, std::string_view secret) {
  constexpr std::string_view kScheme = "bearer ";
  const std::string_view value = request.header("authorization").value_or("");
  if (secret.empty() || config::ascii_lower(value.substr(0, kScheme.size())) != kScheme)
    return false;
  // Digests are all one length, so the comparison gives away neither the secret's bytes nor size.
  const Digest given = digest_of(config::trim(value.substr(kScheme.size())));
  const Digest wanted = digest_of(secret);
  return sodium_memcmp(given.data(), wanted.data(), wanted.size()) == 0;
}

}  // namespace sidestep::server
