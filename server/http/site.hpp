#pragma once

#include <list>
#include <vector>

#include "server/http/connection_limiter.hpp"
#include "server/http/http_server.hpp"

namespace sidestep::server {

class SweptConnection;

/// What the connections of one HttpServer share.
struct HttpSite {
  HttpSite(const config::Settings& settings, HttpOptions site_options);

  /// True for our own web pages, for those listed, and for a request that no page made.
  [[nodiscard]] bool allows_origin(const HttpRequest& request) const;

  /// Lets the page that made the request read the response, if it is allowed.
  void share_with_origin(const HttpRequest& request, HttpResponse& response) const;

  /// Gives an identified request its path and query, and gets its answer.
  HttpAnswer answer(HttpRequest& request, std::string_view target) const;

  /// Reports the refusal and words it. `detail` says what was malformed, or which limit on
  /// connections or on the body was passed.
  [[nodiscard]] HttpResponse refuse(HttpRefusal cause, std::string_view detail = {}) const;

  HttpOptions options;
  config::Limits limits;
  double timeout_seconds;
  std::vector<std::string> origins;  ///< The other pages that are allowed.
  std::vector<protocol::IpRange> trusted_proxies;
  ConnectionLimiter limiter;
  std::list<SweptConnection*> connections;
  int websockets = 0;
};

}  // namespace sidestep::server
