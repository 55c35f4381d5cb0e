#pragma once

#include <functional>
#include <memory>

#include "protocol/netcode/address.hpp"
#include "protocol/netcode/packet.hpp"
#include "protocol/time.hpp"

namespace sidestep::protocol::netcode {

/// The values are the standard's. Zero and below are final.
enum class ClientState : std::int8_t {
  kTokenExpired = -6,
  kInvalidToken = -5,
  kTimedOut = -4,
  kResponseTimedOut = -3,
  kRequestTimedOut = -2,
  kDenied = -1,
  kDisconnected = 0,
  kRequesting = 1,
  kResponding = 2,
  kConnected = 3,
};

/// The client's side of one connection, from its token to its end.
class Client {
 public:
  using Send = std::function<void(const Address& to, Bytes datagram)>;

  /// Sends nothing until the first `update`.
  Client(Bytes connect_token, Time now, Send send);
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  ~Client();

  /// Tries these before the token's own addresses, unless it lists one of them. Call it before the
  /// first `update`.
  void dial_first(const std::vector<Address>& addresses);

  /// Repeats the handshake, sends keep-alives and notices silence. Call it at 10 Hz or more.
  void update(Time now);

  /// The payload, left in `out`; empty if the datagram held none.
  Bytes receive(const Address& from, Bytes datagram, Time now, PacketBuffer& out);

  /// `payload` holds 1 to kMaxPayloadBytes bytes. It is discarded unless connected.
  void send(Bytes payload, Time now);

  /// The system says that nothing listens at `server()`: if it has never answered, waits no longer.
  void skip_address(Time now);

  /// Tells the server, and ends in kDisconnected unless it has ended already.
  void disconnect();

  [[nodiscard]] ClientState state() const { return state_; }
  [[nodiscard]] bool ended() const { return state_ <= ClientState::kDisconnected; }
  /// The address being dialled. The token must be valid.
  [[nodiscard]] const Address& server() const;

 private:
  /// The token, and all that is made from its keys.
  struct Secrets;

  void enter(ClientState state, Time now);
  void time_out(Time now);
  void fail_over(ClientState failure, Time now);
  void receive_handshake(Bytes datagram, Time now, PacketBuffer& out);
  void transmit(Bytes datagram, Time now);

  std::unique_ptr<Secrets> secrets_;
  ClientState state_ = ClientState::kRequesting;
  Time last_heard_;
  Time next_send_;
  Send send_;
  std::size_t address_ = 0;
  Time started_;
};

}  // namespace sidestep::protocol::netcode
