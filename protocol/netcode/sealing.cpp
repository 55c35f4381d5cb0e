#include "protocol/netcode/sealing.hpp"

#include <sodium.h>

#include "protocol/netcode/bytes.hpp"
#include "protocol/netcode/cipher.hpp"

namespace sidestep::protocol::netcode {

OneWayKey::OneWayKey(const Key& key) : bytes{key} { start_sodium(); }

OneWayKey::~OneWayKey() { sodium_memzero(bytes.data(), bytes.size()); }

Bytes Sealer::seal_keep_alive(std::uint32_t slot, std::uint32_t slots, Buffer out) {
  std::array<std::uint8_t, 8> body;
  ByteWriter{body}.number(slot).number(slots);
  return seal(PacketType::kKeepAlive, body, out);
}

Opened Opener::open(Bytes datagram, PacketBuffer& out) {
  const Opened peeked = peek_packet(datagram);
  const Packet* header = std::get_if<Packet>(&peeked);
  if (header == nullptr) return peeked;
  if (header->type < PacketType::kKeepAlive) return Drop::kUnexpectedType;
  const std::uint64_t sequence = header->sequence;
  if (sequence <= newest_ && (newest_ - sequence >= kWindow || seen_[newest_ - sequence])) {
    return Drop::kReplayed;
  }
  const Opened opened = open_packet(datagram, key_.bytes, protocol_id_, out);
  // A forged sequence must not move the window past the real ones.
  if (std::holds_alternative<Drop>(opened)) return opened;
  if (sequence > newest_) {
    seen_ <<= std::min(sequence - newest_, kWindow);
    newest_ = sequence;
  }
  seen_[newest_ - sequence] = true;
  return opened;
}

}  // namespace sidestep::protocol::netcode
