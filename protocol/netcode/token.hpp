#pragma once

#include <optional>

#include "protocol/netcode/address.hpp"
#include "protocol/netcode/packet.hpp"

namespace sidestep::protocol::netcode {

inline constexpr std::size_t kMaxTokenAddresses = 32;

/// The game's own bytes. They pass from the token's issuer to the server, unseen by the client.
using UserData = std::array<std::uint8_t, 256>;
using TokenBytes = std::array<std::uint8_t, 2048>;
using RequestBytes = std::array<std::uint8_t, 1078>;
/// The body of a challenge, which a response echoes: a counter and a sealed challenge token.
using ChallengeBytes = std::array<std::uint8_t, 308>;

/// How to connect. Both the public and the private part of a token have one.
struct Terms {
  std::int32_t timeout_seconds = 0;  ///< Negative means never.
  std::vector<Address> addresses;    ///< 1 to kMaxTokenAddresses.
  Key client_to_server{};
  Key server_to_client{};
  friend bool operator==(const Terms&, const Terms&) = default;
};

/// The part of a token that only the server can read.
struct PrivateToken {
  std::uint64_t client_id = 0;
  Terms terms;
  UserData user_data{};
  friend bool operator==(const PrivateToken&, const PrivateToken&) = default;
};

/// A sealed private token with what is needed to open it: the content of a request packet.
struct Request {
  std::uint64_t protocol_id = 0;
  std::uint64_t expires_at = 0;  ///< Unix seconds.
  std::array<std::uint8_t, 24> nonce{};
  std::array<std::uint8_t, 1024> sealed{};
  friend bool operator==(const Request&, const Request&) = default;
};

/// What a client is handed, over a secure channel, in order to connect once.
struct ConnectToken {
  std::uint64_t created_at = 0;  ///< Unix seconds.
  Request request;
  Terms terms;
  friend bool operator==(const ConnectToken&, const ConnectToken&) = default;
};

/// Fills `request.sealed`. The request's other fields must be set already.
void seal_private_token(const PrivateToken& token, const Key& key, Request& request);
std::optional<PrivateToken> open_private_token(const Request& request, const Key& key);

TokenBytes write_connect_token(const ConnectToken& token);
std::optional<ConnectToken> read_connect_token(Bytes bytes);

RequestBytes write_request(const Request& request);
std::variant<Drop, Request> read_request(Bytes datagram);

/// A counter must never repeat under one key.
ChallengeBytes seal_challenge(std::uint64_t client_id, const UserData& user_data,
                              std::uint64_t counter, const Key& key);
/// The client id, if `body` is a challenge that was sealed with `key`.
std::optional<std::uint64_t> open_challenge(Bytes body, const Key& key);

}  // namespace sidestep::protocol::netcode
