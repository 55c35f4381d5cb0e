#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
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

using Verdict = std::variant<HttpResponse, Refusal>;
/// As LateResponse, but it may refuse.
using LateVerdict = std::function<void(std::function<void(Verdict)>)>;

using RouteAnswer =
    std::variant<HttpResponse, std::unique_ptr<WebSocketReceiver>, Refusal, LateVerdict>;

struct Route {
  std::string_view method;
  std::string_view path;  ///< One segment may be `*`.
  std::function<RouteAnswer(const Call&)> answer;
};

/// Runs the route that matches. Refusals are counted and turned into JSON.
HttpAnswer dispatch(const std::vector<Route>& routes, const HttpRequest& request, Time now,
                    Metrics& metrics);

HttpResponse json_response(const nlohmann::json& body);

/// The request's body, which must be empty or a JSON object that is not deeply nested.
std::variant<nlohmann::json, Refusal> json_body(const HttpRequest& request);

}  // namespace sidestep::server
