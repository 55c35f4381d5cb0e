#include "server/http/site.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <utility>

#include "server/core/log.hpp"
#include "server/http/forwarded.hpp"
#include "server/http/target.hpp"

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
      return over(413, "http_body_bytes", limits.http_body_bytes);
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

std::optional<protocol::HostPort> only_host_header(const NamedValues& headers) {
  const auto is_host = [](const auto& header) { return header.first == "host"; };
  if (std::ranges::count_if(headers, is_host) != 1) return std::nullopt;
  return protocol::parse_host_port(std::ranges::find_if(headers, is_host)->second);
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

int sweeps_in(double seconds) {
  return static_cast<int>(std::ceil(std::chrono::duration<double>{seconds} / kSweepPeriod)) + 1;
}

HttpSite::HttpSite(const config::Settings& settings, HttpOptions site_options)
    : options{std::move(site_options)},
      limits{settings.limits},
      timeout_seconds{settings.sessions.timeout_seconds},
      origins{settings.server},
      trusted_proxies{parse_ranges(settings.server.trusted_proxies)},
      limiter{limits, trusted_proxies} {}

void HttpSite::identify(HttpRequest& request, const protocol::IpAddress& peer) const {
  const Requester requester = identify_requester(peer, request.headers, trusted_proxies);
  request.host = only_host_header(request.headers).value_or(protocol::HostPort{});
  request.client = requester.address;
  request.from_loopback = requester.from_loopback;
  request.secure = requester.secure;
}

HttpAnswer HttpSite::answer(HttpRequest& request, std::string_view target) const {
  std::optional<RequestTarget> parsed = parse_target(target);
  if (!parsed) return refuse(HttpRefusal::kMalformedRequest, "the path or query is malformed");
  if (request.host.host.empty()) {
    return refuse(HttpRefusal::kMalformedRequest, "one valid Host header is needed");
  }
  request.path = std::move(parsed->path);
  request.query = std::move(parsed->query);
  if (parsed->host) request.host = std::move(*parsed->host);  // RFC 9112, 3.2.2

  // Leaving out the CORS headers would not do: a form's POST would still take a seat.
  if (!origins.allow(request)) return refuse(HttpRefusal::kOrigin);
  std::optional<HttpResponse> preflight = answer_preflight(request);
  return preflight ? HttpAnswer{std::move(*preflight)} : ask_handler(*this, request);
}

HttpResponse HttpSite::refuse(HttpRefusal cause, std::string_view detail) const {
  options.refused(cause);
  return word_refusal(cause, limits, detail);
}

SweptConnection::SweptConnection(std::shared_ptr<HttpSite> site, const protocol::IpAddress& client)
    : site_{std::move(site)},
      place_{site_->connections.insert(site_->connections.end(), this)},
      client_{client} {
  site_->limiter.add(client_);
}

void SweptConnection::count_against(const protocol::IpAddress& client) {
  site_->limiter.remove(std::exchange(client_, client));
  site_->limiter.add(client_);
}

void SweptConnection::leave() {
  if (has_left()) return;
  site_->limiter.remove(client_);
  site_->connections.erase(place_);
  place_ = site_->connections.end();
}

}  // namespace sidestep::server
