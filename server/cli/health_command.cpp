#include <fmt/core.h>

#include "client/native/io.hpp"
#include "client/native/url.hpp"
#include "config/settings/load_settings.hpp"
#include "server/cli/command.hpp"

namespace sidestep::cli {
namespace {

std::string local_server_url() {
  const config::Settings settings =
      config::read_settings({}, config::process_environment()).settings;
  const std::string& host = settings.server.admin_host;
  const bool everywhere = host == "0.0.0.0" || host == "::";
  return to_string(protocol::HostPort{everywhere ? "127.0.0.1" : host, settings.server.admin_port});
}

/// What is wrong, or nothing.
std::optional<std::string> health_problem(protocol::Url url) {
  url.target += "/healthz";
  client::Io io;
  std::optional<int> status;
  std::optional<std::string> failure;
  io.fetch(
      {url}, [&](const client::HttpResponse& response) { status = response.status; },
      [&](const client::Error& error) { failure = error.what(); });
  const protocol::Time deadline = client::clock_now() + std::chrono::seconds{4};
  while (!status && !failure && client::clock_now() < deadline) io.run_one(deadline);
  if (!status) return failure.value_or("no answer in time");
  return status == 200 ? std::nullopt : std::optional{fmt::format("HTTP {}", *status)};
}

ExitCode run_health(const std::string& url) {
  const std::optional<std::string> problem =
      health_problem(client::server_url(url.empty() ? local_server_url() : url, "http"));
  fmt::print("{}\n", problem ? "unhealthy: " + *problem : "healthy");
  return problem ? ExitCode::kFailedCheck : ExitCode::kSuccess;
}

}  // namespace

Command health_command() {
  static std::string url;
  return {.name = "health",
          .summary = "Ask a running server for /healthz, as a container's health check",
          .examples = "  sidestep health\n  sidestep health http://127.0.0.1:7777",
          .options = {{"URL", "The server (default: SIDESTEP_ADMIN_HOST and SIDESTEP_ADMIN_PORT)",
                       &url}},
          .run = [] { return run_health(url); }};
}

}  // namespace sidestep::cli
