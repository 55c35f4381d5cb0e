#include "protocol/netcode/packet.hpp"

#include <bit>
#include <stdexcept>

#include "protocol/netcode/bytes.hpp"
#include "protocol/netcode/cipher.hpp"
#include "protocol/netcode/token.hpp"

namespace sidestep::protocol::netcode {
namespace {

std::array<std::uint8_t, 22> packet_associated_data(std::uint64_t protocol_id,
                                                    std::uint8_t prefix) {
  std::array<std::uint8_t, 22> data;
  ByteWriter{data}.bytes(kVersionInfo).number(protocol_id).number(prefix);
  return data;
}

bool body_size_suits(PacketType type, std::size_t size) {
  switch (type) {
    case PacketType::kDenied:
    case PacketType::kDisconnect:
      return size == 0;
    case PacketType::kChallenge:
    case PacketType::kResponse:
      return size == std::tuple_size_v<ChallengeBytes>;
    case PacketType::kKeepAlive:
      return size == 8;
    case PacketType::kPayload:
      return size >= 1 && size <= kMaxPayloadBytes;
    default:
      return false;
  }
}

}  // namespace

std::string_view to_string(Drop drop) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"malformed", "unexpected_type", "replayed", "forged", "unknown_sender", "wrong_version",
       "wrong_protocol", "token_expired", "token_invalid", "token_reused", "bad_challenge",
       "history_full", "too_many_handshakes"});
  static_assert(kNames.size() == kDropCount);
  return kNames[static_cast<std::size_t>(drop)];
}

Opened peek_packet(Bytes datagram) {
  if (datagram.empty()) return Drop::kMalformed;
  if (datagram[0] == 0 && datagram.size() == std::tuple_size_v<RequestBytes>) {
    return Drop::kUnexpectedType;
  }
  const auto type = static_cast<PacketType>(datagram[0] & 0x0F);
  const std::size_t sequence_bytes = datagram[0] >> 4;
  const std::size_t overhead = 1 + sequence_bytes + kTagBytes;
  // The body's size shows in the clear, so a wrong one need not cost a decryption.
  if (sequence_bytes < 1 || sequence_bytes > 8 || datagram.size() < overhead ||
      !body_size_suits(type, datagram.size() - overhead)) {
    return Drop::kMalformed;
  }
  return Packet{type, ByteReader{datagram.subspan(1)}.number<std::uint64_t>(sequence_bytes),
                datagram.subspan(1 + sequence_bytes)};
}

Bytes seal_packet(const Packet& packet, const Key& key, std::uint64_t protocol_id, Buffer out) {
  const auto sequence_bytes = static_cast<std::size_t>(std::bit_width(packet.sequence | 1) + 7) / 8;
  const std::size_t size = 1 + sequence_bytes + packet.body.size() + kTagBytes;
  if (size > out.size()) throw std::length_error{"a packet is too large for its buffer"};
  const auto prefix =
      static_cast<std::uint8_t>(sequence_bytes << 4 | static_cast<std::size_t>(packet.type));
  ByteWriter{out}.number(prefix).number(packet.sequence, sequence_bytes);
  encrypt(packet.body, packet_associated_data(protocol_id, prefix), packet.sequence, key,
          out.subspan(1 + sequence_bytes));
  return out.first(size);
}

Opened open_packet(Bytes datagram, const Key& key, std::uint64_t protocol_id, PacketBuffer& out) {
  Opened opened = peek_packet(datagram);
  if (Packet* packet = std::get_if<Packet>(&opened)) {
    if (!decrypt(packet->body, packet_associated_data(protocol_id, datagram[0]), packet->sequence,
                 key, out)) {
      return Drop::kForged;
    }
    packet->body = Bytes{out}.first(packet->body.size() - kTagBytes);
  }
  return opened;
}

}  // namespace sidestep::protocol::netcode
