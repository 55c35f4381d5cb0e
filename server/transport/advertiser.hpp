#pragma once

#include <algorithm>
#include <stdexcept>

#include "config/settings/settings.hpp"
#include "protocol/netcode/token.hpp"
#include "server/http/message.hpp"

namespace sidestep::server {

/// Where a client should dial.
struct Directions {
  protocol::HostPort udp;
  std::vector<protocol::netcode::Address> addresses;  ///< The same, as a token needs it.
  std::string websocket_base;                         ///< "ws://HOST:PORT", with no last slash.

  /// The same place, for HTTP.
  [[nodiscard]] std::string http_base() const {
    return "http" + websocket_base.substr(std::string_view{"ws"}.size());
  }
};

/// Knows how clients reach the server, which need not be where it is bound. Unless told otherwise,
/// that is wherever their join request went.
class Advertiser {
 public:
  /// Throws std::runtime_error if `server.advertise` does not resolve.
  Advertiser(const config::ServerSettings& settings, int bound_port)
      : public_url_{settings.public_url}, bound_port_{bound_port} {
    while (public_url_.ends_with('/')) public_url_.pop_back();
    if (const auto place = protocol::parse_host_port(settings.advertise)) advertise(*place);
  }

  /// Looks a name up, and so may block. Throws as the constructor does.
  void advertise(protocol::HostPort place) {
    if (place.port == 0) place.port = bound_port_;
    try {
      addresses_ = protocol::netcode::look_up(place.host, place.port);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error{"cannot resolve the advertised address " + place.host + ": " +
                               error.what()};
    }
    addresses_.resize(
        std::min<std::size_t>(addresses_.size(), protocol::netcode::kMaxTokenAddresses));
    advertised_ = std::move(place);
  }

  [[nodiscard]] Directions directions_for(const HttpRequest& request) const {
    // A proxy's port carries no UDP.
    const bool proxied =
        request.secure || request.header("x-forwarded-for") || !public_url_.empty();
    Directions directions;
    if (advertised_) {
      directions = {*advertised_, addresses_};
    } else {
      directions.udp = request.host;
      if (proxied || request.host.port == 0) directions.udp.port = bound_port_;
      directions.addresses = {guess_address(directions.udp, request.local)};
    }

    if (!public_url_.empty()) {
      directions.websocket_base = "ws" + public_url_.substr(std::string_view{"http"}.size());
    } else {
      const protocol::HostPort& place = advertised_ && !proxied ? *advertised_ : request.host;
      directions.websocket_base = (request.secure ? "wss://" : "ws://") + to_string(place);
    }
    return directions;
  }

 private:
  using Address = protocol::netcode::Address;

  // A client chooses its Host, so it is never looked up. For a name, the address that the request
  // came in on is the best guess; but through a port mapping, localhost is not that address.
  static Address guess_address(const protocol::HostPort& dialled,
                               const protocol::IpAddress& local) {
    const auto port = static_cast<std::uint16_t>(dialled.port);
    if (const std::optional<Address> given = Address::parse(dialled.host, port)) return *given;
    if (dialled.host == "localhost" && !local.is_loopback())
      return Address::v4({127, 0, 0, 1}, port);
    return {local, port};
  }

  std::string public_url_;
  int bound_port_;
  std::optional<protocol::HostPort> advertised_;
  std::vector<Address> addresses_;
};

}  // namespace sidestep::server
