#pragma once

#include <cstdint>

namespace sidestep::protocol {

/// Rises when a client written for the previous one could no longer play.
inline constexpr std::uint32_t kVersion = 1;

/// netcode's protocol id: "SIDESTP" and then the version.
inline constexpr std::uint64_t kProtocolId = 0x5349444553545000 + kVersion;

/// A WebSocket that the server ends is closed with this plus its `Disconnect.Reason`.
inline constexpr int kFirstCloseCode = 4000;

}  // namespace sidestep::protocol
