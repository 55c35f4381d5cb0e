#include "protocol/netcode/sealer.hpp"

#include <sodium.h>

#include "protocol/netcode/bytes.hpp"
#include "protocol/netcode/cipher.hpp"

namespace sidestep::protocol::netcode {

Sealer::Sealer(const Key& key, std::uint64_t protocol_id) : key_{key}, protocol_id_{protocol_id} {
  start_sodium();
}

Sealer::~Sealer() { sodium_memzero(key_.data(), key_.size()); }

Bytes Sealer::seal_payload(Bytes payload, Buffer out) {
  return seal(PacketType::kPayload, payload, out);
}

Bytes Sealer::seal_keep_alive(std::uint32_t slot, std::uint32_t slots, Buffer out) {
  std::array<std::uint8_t, 8> body;
  ByteWriter{body}.number(slot).number(slots);
  return seal(PacketType::kKeepAlive, body, out);
}

Bytes Sealer::seal_disconnect(Buffer out) { return seal(PacketType::kDisconnect, {}, out); }

Bytes Sealer::seal(PacketType type, Bytes body, Buffer out) {
  return seal_packet({type, sequence_++, body}, key_, protocol_id_, out);
}

}  // namespace sidestep::protocol::netcode
