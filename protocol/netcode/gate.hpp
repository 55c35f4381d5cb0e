#pragma once

#include <variant>
#include <vector>

#include "protocol/netcode/expiring_map.hpp"
#include "protocol/netcode/sealing.hpp"
#include "protocol/netcode/token.hpp"
#include "protocol/version.hpp"

namespace sidestep::protocol::netcode {

struct GateSettings {
  std::uint64_t protocol_id = kProtocolId;
  /// Handshakes under way. One IPv4 address or IPv6 /64 may have an eighth of them, or one.
  std::size_t max_pending = 4096;
  /// Tokens that were presented and have not expired: allow for joins a second times lifetime.
  std::size_t max_history = 65536;
};

/// What to put in a connect token.
struct Invitation {
  std::vector<Address> addresses;  ///< Where the client dials, in order: 1 to kMaxTokenAddresses.
  UserData user_data{};
  std::chrono::seconds lifetime{30};  ///< How long the client has to connect.
  std::chrono::seconds timeout{10};   ///< How much silence ends the connection; at least 1.
};

/// A datagram to send back. It is valid until the gate's next `receive`.
struct Reply {
  Bytes datagram;
};

/// A finished handshake. The client is connected once it gets a keep-alive from `sealer`, so send
/// one now, and one ahead of each payload until `opener` has opened something.
struct Connection {
  std::uint64_t client_id = 0;
  UserData user_data{};
  Sealer sealer;
  Opener opener;
};

/// The server's side of the handshake. It draws its own private key, so only its own tokens pass,
/// none survives a restart, and each connects at most once.
class Gate {
 public:
  using Outcome = std::variant<Drop, Reply, Connection>;
  /// Asked at the last step. True is always followed by a Connection; false by a denial to send.
  using Admit = std::function<bool(std::uint64_t client_id, const UserData& user_data)>;

  /// `now` and `wall_now` are the same moment. Later changes to the wall clock do not matter.
  Gate(const GateSettings& settings, Time now, std::chrono::system_clock::time_point wall_now);
  Gate(Gate&&) = default;
  Gate& operator=(Gate&&) = default;

  /// A token with a fresh client id and fresh keys. This alone may be called from any thread.
  [[nodiscard]] TokenBytes issue(const Invitation& invitation, Time now) const;

  /// Takes a datagram from an address that has no connection. An empty `admit` admits everybody.
  Outcome receive(const Address& from, Bytes datagram, Time now, const Admit& admit = {});

  /// Forgets lapsed handshakes and expired tokens. `receive` does so too.
  void expire(Time now);

 private:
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
  [[nodiscard]] std::uint64_t unix_seconds(Time time) const;

  GateSettings settings_;
  Time unix_epoch_;
  Key private_key_;
  Key challenge_key_;
  std::uint64_t challenge_counter_ = 0;
  /// Replies share a key with the connection that follows, whose sequence counts up from 0.
  std::uint64_t reply_sequence_ = std::uint64_t{1} << 63;
  ExpiringMap<Address, PrivateToken, AddressHash> pending_;
  std::unordered_map<Address, std::size_t, AddressHash> pending_by_network_;
  ExpiringMap<std::uint64_t, Sighting> history_;
  PacketBuffer reply_buffer_{};
};

}  // namespace sidestep::protocol::netcode
