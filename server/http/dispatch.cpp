#include "server/http/dispatch.hpp"

#include <nlohmann/json.hpp>

namespace sidestep::server {
namespace {

constexpr int kMostJsonDepth = 16;

std::optional<std::string_view> match_path(std::string_view pattern, std::string_view path) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) {
    return pattern == path ? std::optional{std::string_view{}} : std::nullopt;
  }
  if (!path.starts_with(pattern.substr(0, star))) return std::nullopt;
  const std::string_view argument = path.substr(star, path.find('/', star) - star);
  if (path.substr(star + argument.size()) != pattern.substr(star + 1)) return std::nullopt;
  return argument;
}

HttpResponse refuse(const Refusal& refusal, Metrics& metrics) {
  metrics.refusals[refusal.cause].add();
  HttpResponse response =
      error_response(http_status_of(refusal.cause), code_of(refusal.cause), refusal.message);
  if (refusal.cause == Cause::kUnauthorized) {
    response.headers.emplace_back("WWW-Authenticate", "Bearer");
  } else if (refusal.cause == Cause::kTooManyJoins) {
    response.headers.emplace_back("Retry-After", "1");
  }
  return response;
}

LateResponse respond_later(LateVerdict start, Metrics& metrics) {
  return [start = std::move(start), &metrics](std::function<void(HttpResponse)> respond) {
    start([respond = std::move(respond), &metrics](Verdict verdict) {
      const auto* refusal = std::get_if<Refusal>(&verdict);
      respond(refusal != nullptr ? refuse(*refusal, metrics)
                                 : std::get<HttpResponse>(std::move(verdict)));
    });
  };
}

}  // namespace

HttpAnswer dispatch(const std::vector<Route>& routes, const HttpRequest& request, Time now,
                    Metrics& metrics) {
  std::string other_method;
  for (const Route& route : routes) {
    const std::optional<std::string_view> argument = match_path(route.path, request.path);
    if (!argument) continue;
    if (route.method != request.method) {
      other_method = route.method;
      continue;
    }
    RouteAnswer answer = route.answer({request, *argument, now});
    if (const auto* refusal = std::get_if<Refusal>(&answer)) return refuse(*refusal, metrics);
    if (auto* response = std::get_if<HttpResponse>(&answer)) return std::move(*response);
    if (auto* late = std::get_if<LateVerdict>(&answer)) {
      return respond_later(std::move(*late), metrics);
    }
    return std::get<std::unique_ptr<WebSocketReceiver>>(std::move(answer));
  }
  if (other_method.empty()) return refuse({Cause::kNotFound, "there is no such route"}, metrics);
  HttpResponse response =
      refuse({Cause::kMethodNotAllowed, "this route takes " + other_method}, metrics);
  response.headers.emplace_back("Allow", other_method == "GET" ? "GET, HEAD" : other_method);
  return response;
}

HttpResponse json_response(const nlohmann::json& body) {
  return {.body = body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n',
          .headers = {{"Cache-Control", "no-store"}}};
}

std::variant<nlohmann::json, Refusal> json_body(const HttpRequest& request) {
  if (request.body.find_first_not_of(" \t\r\n") == std::string::npos) {
    return nlohmann::json::object();
  }
  bool too_deep = false;
  try {
    nlohmann::json body = nlohmann::json::parse(request.body, [&](int depth, auto, auto&) {
      too_deep = too_deep || depth > kMostJsonDepth;
      return !too_deep;
    });
    if (too_deep) return Refusal{Cause::kBadRequest, "the body is nested more than 16 deep"};
    if (!body.is_object()) return Refusal{Cause::kBadRequest, "the body must be a JSON object"};
    return body;
  } catch (const nlohmann::json::parse_error& error) {
    return Refusal{Cause::kBadRequest,
                   "the body is not JSON: it goes wrong at byte " + std::to_string(error.byte)};
  } catch (const nlohmann::json::out_of_range&) {
    return Refusal{Cause::kBadRequest, "the body holds a number that is too large"};
  }
}

}  // namespace sidestep::server
