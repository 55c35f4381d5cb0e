#include "server/api/advertiser.hpp"

#include <netdb.h>

#include <memory>
#include <stdexcept>

#include "protocol/netcode/token.hpp"

namespace sidestep::server {
namespace {

using protocol::netcode::Address;

std::vector<Address> look_up(const config::HostPort& place) {
  const addrinfo hints{.ai_socktype = SOCK_DGRAM};
  addrinfo* first = nullptr;
  const int failure =
      getaddrinfo(place.host.c_str(), std::to_string(place.port).c_str(), &hints, &first);
  if (failure != 0) {
    throw std::runtime_error{"cannot resolve the advertised address " + place.host + ": " +
                             gai_strerror(failure)};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{first, freeaddrinfo};
  std::vector<Address> addresses;
  for (const addrinfo* found = first;
       found != nullptr && addresses.size() < protocol::netcode::kMaxTokenAddresses;
       found = found->ai_next) {
    addresses.push_back(Address::from_sockaddr(*found->ai_addr));
  }
  return addresses;
}

// A client chooses its Host, so it is never looked up. For a name, the address that the request
// came in on is the best guess; but through a port mapping, localhost is not that address.
Address guess_address(const config::HostPort& dialled, const config::IpAddress& local) {
  if (const std::optional<config::IpAddress> ip = config::parse_ip_address(dialled.host)) {
    return netcode_address(*ip, dialled.port);
  }
  if (dialled.host == "localhost" && !local.is_loopback()) {
    return Address::v4({127, 0, 0, 1}, static_cast<std::uint16_t>(dialled.port));
  }
  return netcode_address(local, dialled.port);
}

}  // namespace

Address netcode_address(const config::IpAddress& ip, int port) {
  return Address::v6(ip.bytes, static_cast<std::uint16_t>(port));
}

Advertiser::Advertiser(const config::ServerSettings& settings, int bound_port)
    : public_url_{settings.public_url}, bound_port_{bound_port} {
  while (public_url_.ends_with('/')) public_url_.pop_back();
  if (const auto place = config::parse_host_port(settings.advertise)) advertise(*place);
}

void Advertiser::advertise(config::HostPort place) {
  if (place.port == 0) place.port = bound_port_;
  addresses_ = look_up(place);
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
    const config::HostPort& place = advertised_ && !proxied ? *advertised_ : request.host;
    directions.websocket_base = (request.secure ? "wss://" : "ws://") + to_string(place);
  }
  return directions;
}

}  // namespace sidestep::server
