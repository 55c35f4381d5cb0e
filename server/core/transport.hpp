#pragma once

#include <array>
#include <string_view>

namespace sidestep::server {

/// The ways in which clients can connect. Each has a folder in server/transport.
enum class Transport { kUdp, kWebSocket };

/// As metrics and the admin routes show them.
inline constexpr auto kTransportNames = std::to_array<std::string_view>({"udp", "websocket"});
inline constexpr std::size_t kTransportCount = kTransportNames.size();

constexpr std::string_view name_of(Transport transport) {
  return kTransportNames[static_cast<std::size_t>(transport)];
}

}  // namespace sidestep::server
