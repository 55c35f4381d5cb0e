#pragma once

#include <string_view>
#include <vector>

#include "server/core/metrics.hpp"
#include "server/http/http_server.hpp"

namespace sidestep::server {

struct Call {
  const HttpRequest& request;
  std::string_view argument;  ///< The part of the path that the route's `*` stood for.
  Time now;
};

using RouteAnswer = std::variant<HttpAnswer, Refusal>;

struct Route {
  std::string_view method;
  std::string_view path;  ///< One segment may be `*`. If it is the last, it takes all the rest.
  std::function<RouteAnswer(const Call&)> answer;
};

/// Counts the refusal, and turns it into JSON.
HttpResponse refusal_response(const Refusal& refusal, Metrics& metrics);

/// For a route that has its answer only later. It cannot be a WebSocket.
void respond_with(RouteAnswer answer, const Respond& respond, Metrics& metrics);

/// Runs the route that matches.
HttpAnswer dispatch(const std::vector<Route>& routes, const HttpRequest& request, Time now,
                    Metrics& metrics);

}  // namespace sidestep::server
