#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "tests/support/process.hpp"
#include "tests/support/tcp_probe.hpp"

namespace sidestep::test {

/// The real `sidestep serve`, on free loopback ports. The constructor returns once it is serving,
/// and throws with its log if it does not get that far. The destructor stops it, and fails the test
/// unless it then exits cleanly, which is how a sanitizer's findings come to light.
class LiveServer {
 public:
  /// With no arguments, the built-in town. `environment` holds "NAME=value" entries.
  explicit LiveServer(std::vector<std::string> arguments = {},
                      const std::vector<std::string>& environment = {});
  ~LiveServer();

  [[nodiscard]] int port() const { return port_; }
  [[nodiscard]] int admin_port() const { return admin_port_; }
  [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  [[nodiscard]] Process& process() { return process_; }

  [[nodiscard]] ProbeResponse get(const std::string& target) const;
  ProbeResponse join(const std::string& body = "", const std::string& headers = "") const;
  /// Sends kAdminToken, which the server has only if `environment` holds kWithAdmin.
  ProbeResponse admin(const std::string& method, const std::string& target) const;

  /// The sum of the samples in /metrics whose lines start with `prefix`.
  [[nodiscard]] double metric(const std::string& prefix) const;

 private:
  Process process_;
  int port_ = 0;
  int admin_port_ = 0;
};

nlohmann::json json_of(const ProbeResponse& response);

inline constexpr const char* kAdminToken = "the-admin-token-of-the-tests";
inline const std::string kWithAdmin = std::string{"SIDESTEP_ADMIN_TOKEN="} + kAdminToken;

}  // namespace sidestep::test
