#pragma once

#include <cstdint>

#include "protocol/netcode/packet.hpp"

namespace sidestep::protocol::netcode {

/// The sending half of a connection: one direction's key and counter. A copy would repeat nonces,
/// so it can only be moved, and one thread owns it. It never allocates.
///
/// Each function returns the datagram, at the start of `out`, which needs the body's size plus
/// kMaxOverheadBytes. A PacketBuffer is always enough.
class Sealer {
 public:
  Sealer(const Key& key, std::uint64_t protocol_id);
  Sealer(Sealer&&) noexcept = default;
  Sealer& operator=(Sealer&&) noexcept = default;
  ~Sealer();

  /// `payload` holds 1 to kMaxPayloadBytes bytes.
  Bytes seal_payload(Bytes payload, Buffer out);
  /// A server gives the client's slot and the number of slots; a client gives zeros.
  Bytes seal_keep_alive(std::uint32_t slot, std::uint32_t slots, Buffer out);
  Bytes seal_disconnect(Buffer out);
  Bytes seal(PacketType type, Bytes body, Buffer out);

 private:
  Key key_;
  std::uint64_t protocol_id_;
  std::uint64_t sequence_ = 0;
};

}  // namespace sidestep::protocol::netcode
