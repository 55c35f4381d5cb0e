#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "protocol/ip_address.hpp"
#include "protocol/url.hpp"

namespace sidestep::server {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

/// The comma-separated items of every header of that name, in order. Empty ones are kept.
std::vector<std::string_view> header_items(const NamedValues& headers, std::string_view wanted);

struct HttpRequest {
  std::string method;   ///< HEAD arrives as GET; the server leaves the body out.
  std::string path;     ///< Decoded, so it may hold any byte but NUL.
  NamedValues query;    ///< Decoded.
  NamedValues headers;  ///< Names are in lower case.
  std::string body;
  bool wants_websocket = false;

  protocol::IpAddress client;  ///< Behind a trusted proxy, the address that the proxy saw.
  bool from_loopback = false;  ///< The client itself is on this machine, not just its proxy.
  bool secure = false;         ///< A trusted proxy says that the client used https or wss.
  protocol::HostPort host;     ///< What the client dialled: the Host header, validated.
  protocol::IpAddress local;   ///< Our own end of the connection.

  /// The first header of that name, which must be in lower case.
  [[nodiscard]] std::optional<std::string_view> header(std::string_view name) const;
  [[nodiscard]] std::optional<std::string_view> parameter(std::string_view name) const;

  /// Works out from the headers who made a request that came from `peer`, and which host they
  /// dialled, if they say. X-Forwarded-For is followed from its right end for as long as each hop
  /// is trusted, since anything further left is the client's own claim.
  void identify(const protocol::IpAddress& peer,
                std::span<const protocol::IpRange> trusted_proxies);

  /// Takes the path and query from "/a%20b?c=d+e", or from the same after "http://host". False if
  /// it is malformed or holds NUL.
  [[nodiscard]] bool set_target(std::string_view target);
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "application/json";
  NamedValues headers;
  /// If set, it is sent in place of `body`. Slow readers of a large body then share one copy.
  std::shared_ptr<const std::string> shared_body;
};

/// `{"code": ..., "message": ...}`. The message may hold any bytes.
HttpResponse error_response(int status, std::string_view code, std::string_view message);

/// "Sun, 06 Nov 1994 08:49:37 GMT"
std::string http_date(std::chrono::system_clock::time_point time);

/// The status line and the headers, up to the body. `body_bytes` is empty for a status that has
/// no body.
std::string response_head(const HttpResponse& response, std::optional<std::size_t> body_bytes,
                          bool keep_alive);

/// What follows "Authorization: Bearer", which may be empty.
std::optional<std::string_view> bearer_of(const HttpRequest& request);

/// Whether the request has "Authorization: Bearer SECRET", compared in constant time.
/// An empty secret matches nothing.
bool has_bearer(const HttpRequest& request, std::string_view secret);

}  // namespace sidestep::server
