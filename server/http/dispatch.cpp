#include "server/http/dispatch.hpp"

namespace sidestep::server {
namespace {

std::optional<std::string_view> match_path(std::string_view pattern, std::string_view path) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) {
    return pattern == path ? std::optional{std::string_view{}} : std::nullopt;
  }
  if (!path.starts_with(pattern.substr(0, star))) return std::nullopt;
  if (star + 1 == pattern.size()) return path.substr(star);
  const std::string_view argument = path.substr(star, path.find('/', star) - star);
  if (path.substr(star + argument.size()) != pattern.substr(star + 1)) return std::nullopt;
  return argument;
}

}  // namespace

HttpResponse refusal_response(const Refusal& refusal, Metrics& metrics) {
  metrics.refusals[refusal.cause].add();
  HttpResponse response =
      error_response(http_status_of(refusal.cause), code_of(refusal.cause), refusal.message);
  if (refusal.cause == Cause::kUnauthorized) {
    response.headers.emplace_back("WWW-Authenticate", "Bearer");
  } else if (refusal.cause == Cause::kInvalidToken) {
    response.headers.emplace_back("WWW-Authenticate", R"(Bearer error="invalid_token")");
  } else if (refusal.cause == Cause::kTooManyJoins) {
    response.headers.emplace_back("Retry-After", "1");
  }
  return response;
}

void respond_with(RouteAnswer answer, const Respond& respond, Metrics& metrics) {
  if (const auto* refusal = std::get_if<Refusal>(&answer)) {
    return respond(refusal_response(*refusal, metrics));
  }
  auto& given = std::get<HttpAnswer>(answer);
  if (const auto* late = std::get_if<LateResponse>(&given)) return (*late)(respond);
  respond(std::get<HttpResponse>(std::move(given)));
}

HttpAnswer dispatch(const std::vector<Route>& routes, const HttpRequest& request, Time now,
                    Metrics& metrics) {
  std::string allowed;
  for (const Route& route : routes) {
    const std::optional<std::string_view> argument = match_path(route.path, request.path);
    if (!argument) continue;
    if (route.method != request.method) {
      allowed += allowed.empty() ? "" : ", ";
      allowed += route.method == "GET" ? "GET, HEAD" : route.method;
      continue;
    }
    RouteAnswer answer = route.answer({request, *argument, now});
    if (const auto* refusal = std::get_if<Refusal>(&answer)) {
      return refusal_response(*refusal, metrics);
    }
    return std::get<HttpAnswer>(std::move(answer));
  }
  if (allowed.empty()) {
    return refusal_response({Cause::kNotFound, "there is no such route"}, metrics);
  }
  HttpResponse response =
      refusal_response({Cause::kMethodNotAllowed, "this route takes " + allowed}, metrics);
  response.headers.emplace_back("Allow", allowed);
  return response;
}

}  // namespace sidestep::server
