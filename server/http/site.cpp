#include "server/http/site.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

HttpResponse word_refusal(HttpRefusal cause, const config::Limits& limits,
                          std::string_view detail) {
  const std::string_view code = code_of(cause);
  const auto over = [&](int status, const char* setting, auto limit) {
    return error_response(status, code, fmt::format("over limits.{} ({})", setting, limit));
  };
  switch (cause) {
    case HttpRefusal::kHeaderBytes:
      return over(431, "http_header_bytes", limits.http_header_bytes);
    case HttpRefusal::kBodyBytes:
      return error_response(413, code, detail);
    case HttpRefusal::kRequestSeconds:
      return over(408, "http_seconds", limits.http_seconds);
    case HttpRefusal::kConnections:
      return error_response(503, code, detail);
    case HttpRefusal::kFrameBytes:
      return over(413, "frame_bytes", limits.frame_bytes);
    case HttpRefusal::kQueuedBytes:
      return over(429, "queued_bytes", limits.queued_bytes);
    case HttpRefusal::kPingRate:
      return over(429, "packets_per_second", limits.packets_per_second);
    case HttpRefusal::kMalformedRequest:
    case HttpRefusal::kMalformedFrame:
      return error_response(400, code, detail);
    case HttpRefusal::kOrigin:
      return error_response(403, code, "this page's origin is not in server.allowed_origins");
    case HttpRefusal::kAcceptFailed:
    case HttpRefusal::kHandlerFailed:
      break;
  }
  return error_response(500, code, "the server failed; its log says why");
}

/// "*" and "null" are not URLs, and stay as they are.
std::string canonical_origin(std::string_view text) {
  const std::optional<protocol::Url> url = protocol::parse_url(text);
  return url ? url->origin() : std::string{text};
}

std::vector<protocol::IpRange> parse_ranges(const std::vector<std::string>& texts) {
  std::vector<protocol::IpRange> ranges;
  ranges.reserve(texts.size());
  for (const std::string& text : texts) ranges.push_back(protocol::parse_ip_range(text).value());
  return ranges;
}

HttpAnswer ask_handler(const HttpSite& site, const HttpRequest& request) {
  try {
    HttpAnswer answer = site.options.handler(request);
    const auto* receiver = std::get_if<std::unique_ptr<WebSocketReceiver>>(&answer);
    if (request.wants_websocket || receiver == nullptr) return answer;
    (*receiver)->closed(false);
    return site.refuse(HttpRefusal::kMalformedRequest, "this route needs a WebSocket upgrade");
  } catch (const std::exception& error) {
    log_error("{} {} failed: {}", request.method, request.path, error.what());
    return site.refuse(HttpRefusal::kHandlerFailed);
  }
}

}  // namespace

HttpSite::HttpSite(const config::Settings& settings, HttpOptions site_options)
    : options{std::move(site_options)},
      limits{settings.limits},
      timeout_seconds{settings.sessions.timeout_seconds},
      trusted_proxies{parse_ranges(settings.server.trusted_proxies)},
      limiter{limits, trusted_proxies} {
  for (const std::string& origin : settings.server.allowed_origins) {
    origins.push_back(canonical_origin(origin));
  }
  if (!settings.server.public_url.empty()) {
    origins.push_back(canonical_origin(settings.server.public_url));
  }
}

bool HttpSite::allows_origin(const HttpRequest& request) const {
  const std::optional<std::string_view> header = request.header("origin");
  if (!header) return true;
  const std::string origin = canonical_origin(*header);
  // A proxy that we were not told of may have ended TLS, so https is ours either way.
  const std::string host = to_string(request.host);
  if (origin == canonical_origin("https://" + host)) return true;
  if (origin == canonical_origin("http://" + host) && !request.secure) return true;
  return std::ranges::any_of(
      origins, [&](const std::string& listed) { return listed == "*" || listed == origin; });
}

void HttpSite::share_with_origin(const HttpRequest& request, HttpResponse& response) const {
  if (!allows_origin(request)) return;
  response.headers.emplace_back("Vary", "Origin");
  if (const std::optional<std::string_view> origin = request.header("origin")) {
    response.headers.emplace_back("Access-Control-Allow-Origin", *origin);
    response.headers.emplace_back("Access-Control-Expose-Headers", "Retry-After, ETag");
  }
}

HttpAnswer HttpSite::answer(HttpRequest& request, std::string_view target) const {
  if (!request.set_target(target)) {
    return refuse(HttpRefusal::kMalformedRequest, "the path or query is malformed");
  }
  if (request.host.host.empty()) {
    return refuse(HttpRefusal::kMalformedRequest, "one valid Host header is needed");
  }
  // Leaving out the CORS headers would not do: a form's POST would still take a seat.
  if (!allows_origin(request)) return refuse(HttpRefusal::kOrigin);
  const bool is_preflight =
      request.method == "OPTIONS" && request.header("access-control-request-method");
  if (!is_preflight) return ask_handler(*this, request);
  return HttpResponse{.status = 204,
                      .headers = {{"Access-Control-Allow-Methods", "GET, POST, PUT, DELETE"},
                                  {"Access-Control-Allow-Headers",
                                   "Authorization, Content-Type, If-Match, If-None-Match"},
                                  {"Access-Control-Max-Age", "600"}}};
}

HttpResponse HttpSite::refuse(HttpRefusal cause, std::string_view detail) const {
  options.refused(cause);
  return word_refusal(cause, limits, detail);
}

}  // namespace sidestep::server
