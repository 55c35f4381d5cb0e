#include "protocol/netcode/gate.hpp"

#include <limits>

#include "protocol/netcode/bytes.hpp"
#include "protocol/netcode/cipher.hpp"

namespace sidestep::protocol::netcode {
namespace {

template <std::size_t kSize>
std::array<std::uint8_t, kSize> random_bytes() {
  std::array<std::uint8_t, kSize> bytes;
  fill_random(bytes);
  return bytes;
}

/// A private token names the servers that may accept it, because the standard lets servers share a
/// key. Ours never do: whatever opens under the key is for this gate, whichever address reached it.
std::vector<Address> private_addresses() { return {Address::v4({127, 0, 0, 1}, 1)}; }

/// What one subscriber has whole: an IPv4 address or an IPv6 /64, with any port.
Address network_of(const Address& address) {
  IpAddress host = address.host();
  if (!host.is_v4()) std::fill(host.bytes.begin() + 8, host.bytes.end(), std::uint8_t{0});
  return {host, 0};
}

}  // namespace

Gate::Outcome Gate::receive_request(const Address& from, Bytes datagram, Time now) {
  const auto read = read_request(datagram);
  if (const Drop* drop = std::get_if<Drop>(&read)) return *drop;
  const auto& request = std::get<Request>(read);
  if (request.protocol_id != settings_.protocol_id) return Drop::kWrongProtocol;
  if (request.expires_at <= unix_seconds(now)) return Drop::kTokenExpired;
  const std::optional<PrivateToken> token = open_private_token(request, private_key_);
  if (!token || token->terms.addresses != private_addresses()) return Drop::kTokenInvalid;

  if (const Sighting* seen = history_.find(token->client_id)) {
    if (seen->consumed || seen->first_from != from) return Drop::kTokenReused;
  } else {
    // Evicting a live entry would let its token connect twice, and so repeat nonces.
    if (history_.size() >= settings_.max_history) return Drop::kHistoryFull;
    history_.put(token->client_id, {from}, unix_epoch_ + std::chrono::seconds(request.expires_at));
  }

  if (pending_.find(from) == nullptr && !claim_handshake(from)) return Drop::kTooManyHandshakes;
  pending_.put(from, *token, now + std::chrono::seconds{token->terms.timeout_seconds});
  return reply(
      PacketType::kChallenge,
      seal_challenge(token->client_id, token->user_data, challenge_counter_++, challenge_key_),
      *token);
}

Gate::Outcome Gate::receive_response(const Address& from, Bytes datagram, const Admit& admit) {
  const Opened peeked = peek_packet(datagram);
  if (const Drop* drop = std::get_if<Drop>(&peeked)) return *drop;
  const PacketType type = std::get<Packet>(peeked).type;
  // A client that leaves says so ten times, and is forgotten at the first.
  if (type == PacketType::kDisconnect) return Drop::kUnexpectedType;
  const PrivateToken* token = pending_.find(from);
  if (token == nullptr) return Drop::kUnknownSender;
  if (type != PacketType::kResponse) return Drop::kUnexpectedType;

  PacketBuffer body;
  const Opened opened =
      open_packet(datagram, token->terms.client_to_server, settings_.protocol_id, body);
  if (const Drop* drop = std::get_if<Drop>(&opened)) return *drop;
  if (open_challenge(std::get<Packet>(opened).body, challenge_key_) != token->client_id) {
    return Drop::kBadChallenge;
  }
  // The handshake stays pending, so that a lost denial is repeated.
  if (admit && !admit(token->client_id, token->user_data)) {
    return reply(PacketType::kDenied, {}, *token);
  }

  if (Sighting* seen = history_.find(token->client_id)) seen->consumed = true;
  Connection connection{token->client_id,
                        token->user_data,
                        {token->terms.server_to_client, settings_.protocol_id},
                        {token->terms.client_to_server, settings_.protocol_id}};
  pending_.erase(from);
  release_handshake(from);
  return connection;
}

bool Gate::claim_handshake(const Address& from) {
  if (pending_.size() >= settings_.max_pending) return false;
  std::size_t& count = pending_by_network_[network_of(from)];
  if (count >= std::max<std::size_t>(settings_.max_pending / 8, 1)) return false;
  ++count;
  return true;
}

void Gate::release_handshake(const Address& from) {
  const auto counted = pending_by_network_.find(network_of(from));
  if (--counted->second == 0) pending_by_network_.erase(counted);
}

Reply Gate::reply(PacketType type, Bytes body, const PrivateToken& token) {
  return {seal_packet({type, reply_sequence_++, body}, token.terms.server_to_client,
                      settings_.protocol_id, reply_buffer_)};
}

Gate::Gate(const GateSettings& settings, Time now, std::chrono::system_clock::time_point wall_now)
    : settings_{settings},
      unix_epoch_{now - wall_now.time_since_epoch()},
      private_key_{random_bytes<32>()},
      challenge_key_{random_bytes<32>()} {}

std::uint64_t Gate::unix_seconds(Time time) const {
  return std::chrono::floor<std::chrono::seconds>(time - unix_epoch_).count();
}

TokenBytes Gate::issue(const Invitation& invitation, Time now) const {
  const auto timeout_seconds = static_cast<std::int32_t>(std::clamp<std::int64_t>(
      invitation.timeout.count(), 1, std::numeric_limits<std::int32_t>::max()));
  ConnectToken token{
      .created_at = unix_seconds(now),
      .request = {.protocol_id = settings_.protocol_id,
                  // Rounded up, so that a token never lives less than it was meant to.
                  .expires_at = unix_seconds(now + invitation.lifetime - Duration{1}) + 1,
                  .nonce = random_bytes<24>()},
      .terms = {timeout_seconds, invitation.addresses, random_bytes<32>(), random_bytes<32>()}};
  PrivateToken secret{ByteReader{random_bytes<8>()}.number<std::uint64_t>(), token.terms,
                      invitation.user_data};
  secret.terms.addresses = private_addresses();
  seal_private_token(secret, private_key_, token.request);
  return write_connect_token(token);
}

Gate::Outcome Gate::receive(const Address& from, Bytes datagram, Time now, const Admit& admit) {
  expire(now);
  if (!datagram.empty() && datagram[0] == 0) return receive_request(from, datagram, now);
  return receive_response(from, datagram, admit);
}

void Gate::expire(Time now) {
  pending_.expire(now, [this](const Address& from) { release_handshake(from); });
  history_.expire(now, [](std::uint64_t) {});
}

}  // namespace sidestep::protocol::netcode
