#include "protocol/netcode/gate.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include "protocol/netcode/bytes.hpp"
#include "protocol/netcode/cipher.hpp"
#include "protocol/netcode/expiring_map.hpp"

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

struct Gate::State {
  /// What is remembered of a token until it expires. Each has its own client id, which names it.
  struct Sighting {
    Address first_from;
    bool consumed = false;
  };

  Outcome receive_request(const Address& from, Bytes datagram, Time now);
  Outcome receive_response(const Address& from, Bytes datagram, const Admit& admit);
  Reply reply(PacketType type, Bytes body, const PrivateToken& token);
  /// Counts a new handshake, unless there are too many in all or from that network.
  bool claim_handshake(const Address& from);
  void release_handshake(const Address& from);

  [[nodiscard]] std::uint64_t unix_seconds(Time time) const {
    return std::chrono::floor<std::chrono::seconds>(time - unix_epoch).count();
  }

  const GateSettings settings;
  const Time unix_epoch;
  const Key private_key = random_bytes<32>();
  const Key challenge_key = random_bytes<32>();
  std::uint64_t challenge_counter = 0;
  /// Replies share a key with the connection that follows, whose sequence counts up from 0.
  std::uint64_t reply_sequence = std::uint64_t{1} << 63;
  ExpiringMap<Address, PrivateToken, AddressHash> pending;
  std::unordered_map<Address, std::size_t, AddressHash> pending_by_network;
  ExpiringMap<std::uint64_t, Sighting> history;
  PacketBuffer reply_buffer{};
};

Gate::Outcome Gate::State::receive_request(const Address& from, Bytes datagram, Time now) {
  const auto read = read_request(datagram);
  if (const Drop* drop = std::get_if<Drop>(&read)) return *drop;
  const auto& request = std::get<Request>(read);
  if (request.protocol_id != settings.protocol_id) return Drop::kWrongProtocol;
  if (request.expires_at <= unix_seconds(now)) return Drop::kTokenExpired;
  const std::optional<PrivateToken> token = open_private_token(request, private_key);
  if (!token || token->terms.addresses != private_addresses()) return Drop::kTokenInvalid;

  if (const Sighting* seen = history.find(token->client_id)) {
    if (seen->consumed || seen->first_from != from) return Drop::kTokenReused;
  } else {
    // Evicting a live entry would let its token connect twice, and so repeat nonces.
    if (history.size() >= settings.max_history) return Drop::kHistoryFull;
    history.put(token->client_id, {from}, unix_epoch + std::chrono::seconds(request.expires_at));
  }

  if (pending.find(from) == nullptr && !claim_handshake(from)) return Drop::kTooManyHandshakes;
  pending.put(from, *token, now + std::chrono::seconds{token->terms.timeout_seconds});
  return reply(
      PacketType::kChallenge,
      seal_challenge(token->client_id, token->user_data, challenge_counter++, challenge_key),
      *token);
}

Gate::Outcome Gate::State::receive_response(const Address& from, Bytes datagram,
                                            const Admit& admit) {
  const Opened peeked = peek_packet(datagram);
  if (const Drop* drop = std::get_if<Drop>(&peeked)) return *drop;
  const PacketType type = std::get<Packet>(peeked).type;
  // A client that leaves says so ten times, and is forgotten at the first.
  if (type == PacketType::kDisconnect) return Drop::kUnexpectedType;
  const PrivateToken* token = pending.find(from);
  if (token == nullptr) return Drop::kUnknownSender;
  if (type != PacketType::kResponse) return Drop::kUnexpectedType;

  PacketBuffer body;
  const Opened opened =
      open_packet(datagram, token->terms.client_to_server, settings.protocol_id, body);
  if (const Drop* drop = std::get_if<Drop>(&opened)) return *drop;
  if (open_challenge(std::get<Packet>(opened).body, challenge_key) != token->client_id) {
    return Drop::kBadChallenge;
  }
  // The handshake stays pending, so that a lost denial is repeated.
  if (admit && !admit(token->client_id, token->user_data)) {
    return reply(PacketType::kDenied, {}, *token);
  }

  if (Sighting* seen = history.find(token->client_id)) seen->consumed = true;
  Connection connection{token->client_id,
                        token->user_data,
                        {token->terms.server_to_client, settings.protocol_id},
                        {token->terms.client_to_server, settings.protocol_id}};
  pending.erase(from);
  release_handshake(from);
  return connection;
}

bool Gate::State::claim_handshake(const Address& from) {
  if (pending.size() >= settings.max_pending) return false;
  std::size_t& count = pending_by_network[network_of(from)];
  if (count >= std::max<std::size_t>(settings.max_pending / 8, 1)) return false;
  ++count;
  return true;
}

void Gate::State::release_handshake(const Address& from) {
  const auto counted = pending_by_network.find(network_of(from));
  if (--counted->second == 0) pending_by_network.erase(counted);
}

Reply Gate::State::reply(PacketType type, Bytes body, const PrivateToken& token) {
  return {seal_packet({type, reply_sequence++, body}, token.terms.server_to_client,
                      settings.protocol_id, reply_buffer)};
}

Gate::Gate(const GateSettings& settings, Time now, std::chrono::system_clock::time_point wall_now)
    : state_{new State{settings, now - wall_now.time_since_epoch()}} {}

Gate::Gate(Gate&&) noexcept = default;
Gate& Gate::operator=(Gate&&) noexcept = default;
Gate::~Gate() = default;

TokenBytes Gate::issue(const Invitation& invitation, Time now) const {
  const auto timeout_seconds = static_cast<std::int32_t>(std::clamp<std::int64_t>(
      invitation.timeout.count(), 1, std::numeric_limits<std::int32_t>::max()));
  ConnectToken token{
      .created_at = state_->unix_seconds(now),
      .request = {.protocol_id = state_->settings.protocol_id,
                  // Rounded up, so that a token never lives less than it was meant to.
                  .expires_at = state_->unix_seconds(now + invitation.lifetime - Duration{1}) + 1,
                  .nonce = random_bytes<24>()},
      .terms = {timeout_seconds, invitation.addresses, random_bytes<32>(), random_bytes<32>()}};
  PrivateToken secret{ByteReader{random_bytes<8>()}.number<std::uint64_t>(), token.terms,
                      invitation.user_data};
  secret.terms.addresses = private_addresses();
  seal_private_token(secret, state_->private_key, token.request);
  return write_connect_token(token);
}

Gate::Outcome Gate::receive(const Address& from, Bytes datagram, Time now, const Admit& admit) {
  expire(now);
  if (!datagram.empty() && datagram[0] == 0) return state_->receive_request(from, datagram, now);
  return state_->receive_response(from, datagram, admit);
}

void Gate::expire(Time now) {
  state_->pending.expire(now, [this](const Address& from) { state_->release_handshake(from); });
  state_->history.expire(now);
}

}  // namespace sidestep::protocol::netcode
