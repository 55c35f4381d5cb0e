#include "tests/e2e/live_server.hpp"

#include <gtest/gtest.h>

#include <csignal>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/support/paths.hpp"

namespace sidestep::test {
namespace {

std::vector<std::string> serve_line(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program(), "serve", "--port", "0", "--admin-port", "0"});
  return arguments;
}

/// The port of the URL that follows `lead`, or 0.
int port_after(const std::string& log, const std::string& lead) {
  const std::size_t start = log.find(lead + "http://");
  if (start == std::string::npos) return 0;
  const std::size_t end = log.find_first_of(" \"\n", start + lead.size());
  return end == std::string::npos ? 0 : std::stoi(log.substr(log.rfind(':', end) + 1));
}

}  // namespace

LiveServer::LiveServer(std::vector<std::string> arguments,
                       const std::vector<std::string>& environment)
    : process_{serve_line(std::move(arguments)), environment} {
  const bool settled = eventually([&] {
    port_ = port_after(process_.err(), "serving on ");
    return port_ != 0 || !process_.running();
  });
  if (!settled || port_ == 0) throw std::runtime_error{"the server said: " + process_.err()};
  admin_port_ = port_after(process_.err(), "admin on ");
}

LiveServer::~LiveServer() {
  if (process_.running()) {
    // Two different signals, because two of a kind may be delivered as one.
    process_.signal(SIGINT);
    process_.signal(SIGTERM);
  }
  EXPECT_EQ(process_.wait(), 0) << process_.err();
}

ProbeResponse LiveServer::get(const std::string& target) const {
  return TcpProbe{port_}.request("GET", target);
}

ProbeResponse LiveServer::join(const std::string& body, const std::string& headers) const {
  return TcpProbe{port_}.request("POST", "/v1/join", headers, body);
}

ProbeResponse LiveServer::admin(const std::string& method, const std::string& target) const {
  return TcpProbe{admin_port_}.request(
      method, target, std::string{"Authorization: Bearer "} + kAdminToken + "\r\n");
}

nlohmann::json json_of(const ProbeResponse& response) {
  return nlohmann::json::parse(response.body);
}

double LiveServer::metric(const std::string& prefix) const {
  std::istringstream lines{TcpProbe{admin_port_}.request("GET", "/metrics").body};
  double sum = 0;
  bool found = false;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(prefix)) continue;
    sum += std::stod(line.substr(line.rfind(' ') + 1));
    found = true;
  }
  EXPECT_TRUE(found) << "no metric starts with " << prefix;
  return sum;
}

}  // namespace sidestep::test
