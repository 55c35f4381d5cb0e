#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/settings/settings.hpp"
#include "protocol/netcode/address.hpp"
#include "server/http/message.hpp"

namespace sidestep::server {

/// Where a client should dial.
struct Directions {
  protocol::HostPort udp;
  std::vector<protocol::netcode::Address> addresses;  ///< The same, as a token needs it.
  std::string websocket_base;                         ///< "ws://HOST:PORT", with no last slash.
};

/// Knows how clients reach the server, which need not be where it is bound. Unless told otherwise,
/// that is wherever their join request went.
class Advertiser {
 public:
  /// Throws std::runtime_error if `server.advertise` does not resolve.
  Advertiser(const config::ServerSettings& settings, int bound_port);

  /// Looks a name up, and so may block. Throws as the constructor does.
  void advertise(protocol::HostPort place);

  [[nodiscard]] Directions directions_for(const HttpRequest& request) const;

 private:
  std::string public_url_;
  int bound_port_;
  std::optional<protocol::HostPort> advertised_;
  std::vector<protocol::netcode::Address> addresses_;
};

}  // namespace sidestep::server
