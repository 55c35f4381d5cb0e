#include "server/transport/advertiser.hpp"

#include <algorithm>
#include <stdexcept>

#include "protocol/netcode/token.hpp"

namespace sidestep::server {
namespace {

using protocol::netcode::Address;

// A client chooses its Host, so it is never looked up. For a name, the address that the request
// came in on is the best guess; but through a port mapping, localhost is not that address.
Address guess_address(const protocol::HostPort& dialled, const protocol::IpAddress& local) {
  const auto port = static_cast<std::uint16_t>(dialled.port);
  if (const std::optional<Address> given = Address::parse(dialled.host, port)) return *given;
  if (dialled.host == "localhost" && !local.is_loopback()) return Address::v4({127, 0, 0, 1}, port);
  return {local, port};
}

}  // namespace

Advertiser::Advertiser(const config::ServerSettings& settings, int bound_port)
    : public_url_{settings.public_url}, bound_port_{bound_port} {
  while (public_url_.ends_with('/')) public_url_.pop_back();
  if (const auto place = protocol::parse_host_port(settings.advertise)) advertise(*place);
}

void Advertiser::advertise(protocol::HostPort place) {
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

Directions Advertiser::directions_for(const HttpRequest& request) const {
  // A proxy's port carries no UDP.
  const bool proxied = request.secure || request.header("x-forwarded-for") || !public_url_.empty();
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

}  // namespace sidestep::server
