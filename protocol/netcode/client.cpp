#include "protocol/netcode/client.hpp"

#include <algorithm>
#include <utility>

#include "protocol/netcode/sealing.hpp"
#include "protocol/netcode/token.hpp"

namespace sidestep::protocol::netcode {

struct Client::Secrets {
  ConnectToken token;
  Sealer sealer{token.terms.client_to_server, token.request.protocol_id};
  Opener opener{token.terms.server_to_client, token.request.protocol_id};
  ChallengeBytes challenge{};
};

Client::Client(Bytes connect_token, Time now, Send send)
    : secrets_{new Secrets{read_connect_token(connect_token).value_or(ConnectToken{})}},
      last_heard_{now},
      next_send_{now},
      send_{std::move(send)},
      started_{now} {
  if (secrets_->token.terms.addresses.empty()) state_ = ClientState::kInvalidToken;
}

Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

const Address& Client::server() const { return secrets_->token.terms.addresses[address_]; }

void Client::dial_first(const std::vector<Address>& addresses) {
  std::vector<Address>& own = secrets_->token.terms.addresses;
  if (std::ranges::find_first_of(own, addresses) != own.end()) return;
  own.insert(own.begin(), addresses.begin(), addresses.end());
}

void Client::update(Time now) {
  if (ended()) return;
  // Our wall clock may be wrong, so only the token's length of life is used.
  const auto waited = std::chrono::floor<std::chrono::seconds>(now - started_).count();
  if (state_ != ClientState::kConnected &&
      std::cmp_greater_equal(waited,
                             secrets_->token.request.expires_at - secrets_->token.created_at)) {
    state_ = ClientState::kTokenExpired;
    return;
  }
  const std::chrono::seconds timeout{secrets_->token.terms.timeout_seconds};
  if (timeout.count() > 0 && now - last_heard_ >= timeout) time_out(now);
  if (ended() || now < next_send_) return;

  PacketBuffer out;
  if (state_ == ClientState::kRequesting) {
    transmit(write_request(secrets_->token.request), now);
  } else if (state_ == ClientState::kResponding) {
    transmit(secrets_->sealer.seal(PacketType::kResponse, secrets_->challenge, out), now);
  } else {
    transmit(secrets_->sealer.seal_keep_alive(0, 0, out), now);
  }
}

Bytes Client::receive(const Address& from, Bytes datagram, Time now, PacketBuffer& out) {
  if (ended() || from != server()) return {};
  if (state_ != ClientState::kConnected) {
    receive_handshake(datagram, now, out);
    return {};
  }
  const Opened opened = secrets_->opener.open(datagram, out);
  const Packet* packet = std::get_if<Packet>(&opened);
  if (packet == nullptr) return {};
  last_heard_ = now;
  if (packet->type == PacketType::kDisconnect) state_ = ClientState::kDisconnected;
  return packet->type == PacketType::kPayload ? packet->body : Bytes{};
}

void Client::send(Bytes payload, Time now) {
  if (state_ != ClientState::kConnected) return;
  PacketBuffer out;
  transmit(secrets_->sealer.seal_payload(payload, out), now);
}

void Client::skip_address(Time now) {
  if (state_ == ClientState::kRequesting) time_out(now);
}

void Client::disconnect() {
  if (ended()) return;
  // While responding, the server may have accepted us already.
  if (state_ != ClientState::kRequesting) {
    PacketBuffer out;
    for (int i = 0; i < kDisconnectPackets; ++i)
      send_(server(), secrets_->sealer.seal_disconnect(out));
  }
  state_ = ClientState::kDisconnected;
}

void Client::enter(ClientState state, Time now) {
  state_ = state;
  last_heard_ = now;
  next_send_ = now;
}

void Client::time_out(Time now) {
  if (state_ == ClientState::kRequesting) {
    fail_over(ClientState::kRequestTimedOut, now);
  } else if (state_ == ClientState::kResponding) {
    fail_over(ClientState::kResponseTimedOut, now);
  } else {
    state_ = ClientState::kTimedOut;
  }
}

void Client::fail_over(ClientState failure, Time now) {
  if (address_ + 1 == secrets_->token.terms.addresses.size()) {
    state_ = failure;
    return;
  }
  // The sealer carries on counting: the next address gets the same key.
  ++address_;
  enter(ClientState::kRequesting, now);
}

void Client::receive_handshake(Bytes datagram, Time now, PacketBuffer& out) {
  const Opened opened = open_packet(datagram, secrets_->token.terms.server_to_client,
                                    secrets_->token.request.protocol_id, out);
  const Packet* packet = std::get_if<Packet>(&opened);
  if (packet == nullptr) return;
  if (packet->type == PacketType::kDenied) {
    fail_over(ClientState::kDenied, now);
  } else if (packet->type == PacketType::kChallenge && state_ == ClientState::kRequesting) {
    std::ranges::copy(packet->body, secrets_->challenge.begin());
    enter(ClientState::kResponding, now);
  } else if (packet->type == PacketType::kKeepAlive && state_ == ClientState::kResponding) {
    enter(ClientState::kConnected, now);
  }
}

void Client::transmit(Bytes datagram, Time now) {
  next_send_ = now + kKeepAliveInterval;
  send_(server(), datagram);
}

}  // namespace sidestep::protocol::netcode
