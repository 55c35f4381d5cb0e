#pragma once

#include <functional>

#include "protocol/netcode/address.hpp"
#include "protocol/netcode/packet.hpp"
#include "server/sessions/client_link.hpp"

namespace sidestep::server {

namespace netcode = protocol::netcode;

/// Both ends of a datagram's way. A machine with several addresses must answer from the one that
/// was dialled, or the client will not know the answer.
struct UdpPath {
  netcode::Address peer;
  netcode::Address local;  ///< The default value leaves it to the system.
};

/// Where one thread's datagrams go. It never waits.
class DatagramSink : public PacketSink {
 public:
  virtual void send(const UdpPath& path, netcode::Bytes datagram) = 0;
};

struct DatagramSlots;

/// The server's one UDP socket. It never blocks, and moves several datagrams at once, for which
/// Asio has no call.
class UdpSocket {
 public:
  static constexpr int kBatchSize = 64;

  /// "::" takes IPv4 as well. Throws std::system_error naming the address.
  explicit UdpSocket(const netcode::Address& address);
  ~UdpSocket();

  /// For one thread only. Passes on what has arrived, up to kBatchSize datagrams, and returns how
  /// many. One that is too long to be netcode's is cut short, but is still too long.
  int receive(const std::function<void(const UdpPath&, netcode::Bytes)>& take);

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] bool is_v6() const { return is_v6_; }

 private:
  std::unique_ptr<DatagramSlots> slots_;
  int descriptor_;
  bool is_v6_;
};

/// How one thread sends through the socket.
class SendBatch final : public DatagramSink {
 public:
  SendBatch(const UdpSocket& socket, Metrics& metrics);
  ~SendBatch() override;

  void send(const UdpPath& path, netcode::Bytes datagram) override;
  void flush() override;

 private:
  const UdpSocket* socket_;
  Metrics* metrics_;
  std::unique_ptr<DatagramSlots> slots_;
  unsigned count_ = 0;
};

}  // namespace sidestep::server
