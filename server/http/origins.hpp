#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/settings/settings.hpp"
#include "server/http/message.hpp"

namespace sidestep::server {

/// Which web pages may call the API and open a WebSocket.
class AllowedOrigins {
 public:
  explicit AllowedOrigins(const config::ServerSettings& settings);

  /// True for our own pages, for those listed, and for a request that no page made.
  [[nodiscard]] bool allow(const HttpRequest& request) const;

 private:
  std::vector<std::string> listed_;
};

/// The answer to a browser's CORS preflight, if the request is one.
std::optional<HttpResponse> answer_preflight(const HttpRequest& request);

/// Lets the page that made an allowed request read the response.
void share_with_origin(const HttpRequest& request, HttpResponse& response);

}  // namespace sidestep::server
