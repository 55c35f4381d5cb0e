#include "server/http/dispatch.hpp"

namespace sidestep::server {
namespace {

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

}  // namespace

HttpResponse refusal_response(const Refusal& refusal, Metrics& metrics) {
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
    if (const auto* refusal = std::get_if<Refusal>(&answer)) {
      return refusal_response(*refusal, metrics);
    }
    return std::get<HttpAnswer>(std::move(answer));
  }
  if (other_method.empty()) {
    return refusal_response({Cause::kNotFound, "there is no such route"}, metrics);
  }
  HttpResponse response =
      refusal_response({Cause::kMethodNotAllowed, "this route takes " + other_method}, metrics);
  response.headers.emplace_back("Allow", other_method == "GET" ? "GET, HEAD" : other_method);
  return response;
}

}  // namespace sidestep::server
