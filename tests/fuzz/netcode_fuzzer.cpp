// Feeds the input to each of netcode's readers. A fuzzer cannot forge a tag, so the input is also
// sealed with the right keys, to reach what lies behind the cipher.
#include <cstdlib>

#include "protocol/netcode/client.hpp"
#include "protocol/netcode/gate.hpp"

namespace sidestep::protocol::netcode {
namespace {

const Address kPeer = Address::v4({127, 0, 0, 1}, 1);

/// The input on top of an honest message.
template <class Array>
Array altered(Array honest, Bytes input, std::size_t offset) {
  for (std::size_t i = 0; i < input.size(); ++i) honest[(offset + i) % honest.size()] ^= input[i];
  return honest;
}

void fuzz_token(const TokenBytes& bytes) {
  const std::optional<ConnectToken> token = read_connect_token(bytes);
  if (token && read_connect_token(write_connect_token(*token)) != token) std::abort();
  Client client{bytes, Time{}, [](const Address&, Bytes) {}};
  client.update(Time{});
  client.update(Time{std::chrono::seconds{20}});
}

void fuzz_netcode(Bytes input) {
  Gate gate{{}, Time{}, {}};
  const TokenBytes token_bytes = gate.issue({.addresses = {kPeer}}, Time{});
  const ConnectToken token = *read_connect_token(token_bytes);
  fuzz_token(altered(token_bytes, input, 1085));  // From the timeout and the address list on.
  read_connect_token(input);

  Client client{token_bytes, Time{}, [](const Address&, Bytes) {}};
  Opener opener{token.terms.client_to_server, kProtocolId};
  PacketBuffer body;
  gate.receive(kPeer, altered(write_request(token.request), input, 0), Time{});
  gate.receive(kPeer, write_request(token.request), Time{});
  gate.receive(kPeer, input, Time{});
  client.receive(kPeer, input, Time{}, body);
  if (std::holds_alternative<Packet>(opener.open(input, body))) std::abort();

  // Records of a type, a sequence, and a length that stands for twice as many bytes.
  for (; input.size() >= 3; input = input.subspan(3)) {
    const PacketBuffer filler{};
    const Packet packet{static_cast<PacketType>(input[0] & 15),
                        std::uint64_t{input[1]} << (input[0] >> 4) * 4,
                        Bytes{filler}.first(input[2] * 2)};
    PacketBuffer sealed;
    client.receive(kPeer, seal_packet(packet, token.terms.server_to_client, kProtocolId, sealed),
                   Time{}, body);
    const Bytes upward = seal_packet(packet, token.terms.client_to_server, kProtocolId, sealed);
    if (std::holds_alternative<Connection>(gate.receive(kPeer, upward, Time{}))) std::abort();
    opener.open(upward, body);
    if (std::holds_alternative<Packet>(opener.open(upward, body))) std::abort();
  }
}

}  // namespace
}  // namespace sidestep::protocol::netcode

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sidestep::protocol::netcode::fuzz_netcode({data, size});
  return 0;
}
