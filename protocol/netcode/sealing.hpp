#pragma once

#include <bitset>

#include "protocol/netcode/packet.hpp"

// The two halves of a connection. One thread owns each, and neither allocates.
namespace sidestep::protocol::netcode {

/// The key of one direction, which is wiped after use. With a copy, nonces could repeat.
struct OneWayKey {
  explicit OneWayKey(const Key& key);
  OneWayKey(OneWayKey&&) noexcept = default;
  OneWayKey& operator=(OneWayKey&&) noexcept = default;
  ~OneWayKey();

  Key bytes;
};

/// The sending half. Each function returns the datagram, at the start of `out`, which needs the
/// body's size plus kMaxOverheadBytes. A PacketBuffer is always enough.
class Sealer {
 public:
  Sealer(const Key& key, std::uint64_t protocol_id) : key_{key}, protocol_id_{protocol_id} {}

  /// `payload` holds 1 to kMaxPayloadBytes bytes.
  Bytes seal_payload(Bytes payload, Buffer out) { return seal(PacketType::kPayload, payload, out); }
  /// A server gives the client's slot and the number of slots; a client gives zeros.
  Bytes seal_keep_alive(std::uint32_t slot, std::uint32_t slots, Buffer out);
  Bytes seal_disconnect(Buffer out) { return seal(PacketType::kDisconnect, {}, out); }
  Bytes seal(PacketType type, Bytes body, Buffer out) {
    return seal_packet({type, sequence_++, body}, key_.bytes, protocol_id_, out);
  }

 private:
  OneWayKey key_;
  std::uint64_t protocol_id_;
  std::uint64_t sequence_ = 0;
};

/// The receiving half, which notices replays.
class Opener {
 public:
  /// A packet this far behind the newest is dropped.
  static constexpr std::uint64_t kWindow = 256;

  Opener(const Key& key, std::uint64_t protocol_id) : key_{key}, protocol_id_{protocol_id} {}

  /// Gives a keep-alive, a payload or a disconnect, each at most once but in any order. The body
  /// is left in `out`.
  Opened open(Bytes datagram, PacketBuffer& out);

 private:
  OneWayKey key_;
  std::uint64_t protocol_id_;
  std::uint64_t newest_ = 0;
  std::bitset<kWindow> seen_;  ///< Bit n stands for sequence `newest_ - n`.
};

}  // namespace sidestep::protocol::netcode
