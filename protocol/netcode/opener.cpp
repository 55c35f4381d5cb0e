#include "protocol/netcode/opener.hpp"

#include <sodium.h>

#include <algorithm>

#include "protocol/netcode/cipher.hpp"

namespace sidestep::protocol::netcode {

Opener::Opener(const Key& key, std::uint64_t protocol_id) : key_{key}, protocol_id_{protocol_id} {
  start_sodium();
}

Opener::~Opener() { sodium_memzero(key_.data(), key_.size()); }

Opened Opener::open(Bytes datagram, PacketBuffer& out) {
  const Opened peeked = peek_packet(datagram);
  const Packet* header = std::get_if<Packet>(&peeked);
  if (header == nullptr) return peeked;
  if (header->type < PacketType::kKeepAlive) return Drop::kUnexpectedType;
  if (replayed(header->sequence)) return Drop::kReplayed;
  const Opened opened = open_packet(datagram, key_, protocol_id_, out);
  // Only now: a forged sequence must not move the window past the real ones.
  if (std::holds_alternative<Packet>(opened)) record(header->sequence);
  return opened;
}

bool Opener::replayed(std::uint64_t sequence) const {
  return sequence <= newest_ && (newest_ - sequence >= kWindow || seen_[newest_ - sequence]);
}

void Opener::record(std::uint64_t sequence) {
  if (sequence > newest_) {
    seen_ <<= std::min(sequence - newest_, kWindow);
    newest_ = sequence;
  }
  seen_[newest_ - sequence] = true;
}

}  // namespace sidestep::protocol::netcode
