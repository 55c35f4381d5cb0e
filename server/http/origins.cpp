#include "server/http/origins.hpp"

#include <algorithm>

namespace sidestep::server {
namespace {

/// "*" and "null" are not URLs, and stay as they are.
std::string canonical_origin(std::string_view text) {
  const std::optional<protocol::Url> url = protocol::parse_url(text);
  return url ? url->origin() : std::string{text};
}

}  // namespace

AllowedOrigins::AllowedOrigins(const config::ServerSettings& settings) {
  for (const std::string& origin : settings.allowed_origins) {
    listed_.push_back(canonical_origin(origin));
  }
  if (!settings.public_url.empty()) listed_.push_back(canonical_origin(settings.public_url));
}

bool AllowedOrigins::allow(const HttpRequest& request) const {
  const std::optional<std::string_view> header = request.header("origin");
  if (!header) return true;
  const std::string origin = canonical_origin(*header);
  // A proxy that we were not told of may have ended TLS, so https is ours either way.
  const std::string host = to_string(request.host);
  if (origin == canonical_origin("https://" + host)) return true;
  if (origin == canonical_origin("http://" + host) && !request.secure) return true;
  return std::ranges::any_of(
      listed_, [&](const std::string& listed) { return listed == "*" || listed == origin; });
}

std::optional<HttpResponse> answer_preflight(const HttpRequest& request) {
  if (request.method != "OPTIONS" || !request.header("access-control-request-method")) {
    return std::nullopt;
  }
  return HttpResponse{.status = 204,
                      .headers = {{"Access-Control-Allow-Methods", "GET, POST, DELETE"},
                                  {"Access-Control-Allow-Headers", "Authorization, Content-Type"},
                                  {"Access-Control-Max-Age", "600"}}};
}

void share_with_origin(const HttpRequest& request, HttpResponse& response) {
  response.headers.emplace_back("Vary", "Origin");
  if (const std::optional<std::string_view> origin = request.header("origin")) {
    response.headers.emplace_back("Access-Control-Allow-Origin", *origin);
    response.headers.emplace_back("Access-Control-Expose-Headers", "Retry-After");
  }
}

}  // namespace sidestep::server
