#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>

/// The netcode 1.02 standard: connect tokens, a handshake, and encrypted datagrams.
namespace sidestep::protocol::netcode {

using Bytes = std::span<const std::uint8_t>;
using Buffer = std::span<std::uint8_t>;
using Key = std::array<std::uint8_t, 32>;

inline constexpr std::size_t kMaxPayloadBytes = 1200;
/// What sealing adds to a body, at most.
inline constexpr std::size_t kMaxOverheadBytes = 25;
inline constexpr std::size_t kMaxPacketBytes = kMaxPayloadBytes + kMaxOverheadBytes;
/// Holds any packet, sealed or opened.
using PacketBuffer = std::array<std::uint8_t, kMaxPacketBytes>;

/// A peer that has sent nothing for this long sends a keep-alive.
inline constexpr std::chrono::milliseconds kKeepAliveInterval{100};
/// Disconnects are not acknowledged, so this many are sent.
inline constexpr int kDisconnectPackets = 10;

enum class PacketType : std::uint8_t {
  kRequest,
  kDenied,
  kChallenge,
  kResponse,
  kKeepAlive,
  kPayload,
  kDisconnect,
};

/// Why a datagram was ignored.
enum class Drop : std::uint8_t {
  kMalformed,       ///< Its size or prefix is impossible.
  kUnexpectedType,  ///< Not for this side or this stage, such as a late copy of the handshake.
  kReplayed,        ///< Seen before, or too old to tell.
  kForged,          ///< It failed to authenticate.
  kUnknownSender,   ///< A sealed packet from an address with no handshake.
  kWrongVersion,    ///< Of netcode.
  kWrongProtocol,
  kTokenExpired,
  kTokenInvalid,  ///< Not issued by this gate, or altered.
  kTokenReused,   ///< It has connected already, or was first seen from another address.
  kBadChallenge,
  kHistoryFull,
  kTooManyHandshakes,
};
inline constexpr std::size_t kDropCount = static_cast<std::size_t>(Drop::kTooManyHandshakes) + 1;

/// A label for counters, such as "token_expired".
std::string_view to_string(Drop drop);

struct Packet {
  PacketType type = PacketType::kPayload;
  std::uint64_t sequence = 0;
  Bytes body;
};

using Opened = std::variant<Drop, Packet>;

/// What a sealed packet says in the clear; the body is still sealed, and ends with its tag.
Opened peek_packet(Bytes datagram);

/// Returns the datagram, at the start of `out`, which needs the body's size plus
/// kMaxOverheadBytes. A sequence must never repeat under one key: prefer Sealer, which sees to it.
Bytes seal_packet(const Packet& packet, const Key& key, std::uint64_t protocol_id, Buffer out);

/// The body is left in `out`. Replays are not noticed: prefer Opener once connected.
Opened open_packet(Bytes datagram, const Key& key, std::uint64_t protocol_id, PacketBuffer& out);

}  // namespace sidestep::protocol::netcode
