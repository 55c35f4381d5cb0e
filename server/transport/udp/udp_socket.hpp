#pragma once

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
class DatagramSink : public PacketPort {
 public:
  virtual void send(const UdpPath& path, netcode::Bytes datagram) = 0;
};

struct DatagramSlots;

/// The server's one UDP socket. It never blocks. Any thread may use it, through batches of its own,
/// for which Asio has no call.
class UdpSocket {
 public:
  static constexpr int kBatchSize = 64;

  /// "::" takes IPv4 as well. Throws std::system_error naming the address.
  explicit UdpSocket(const netcode::Address& address);
  ~UdpSocket();
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;

  /// From now on the kernel notes when each datagram came, however long it then waits.
  void stamp_arrivals() const;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] bool is_v6() const { return is_v6_; }
  /// How many small datagrams can wait to be read.
  [[nodiscard]] int capacity() const { return capacity_; }

 private:
  int descriptor_;
  bool is_v6_;
  int capacity_ = 0;
};

struct Datagram {
  UdpPath path;
  /// One that is too long to be netcode's is cut short, but is still too long.
  netcode::Bytes bytes;
  Time arrived;
};

/// How one thread receives from the socket.
class ReceiveBatch {
 public:
  explicit ReceiveBatch(const UdpSocket& socket);
  ~ReceiveBatch();

  /// What has arrived, up to kBatchSize datagrams. They last until the next call.
  [[nodiscard]] std::span<const Datagram> receive();

 private:
  const UdpSocket* socket_;
  std::unique_ptr<DatagramSlots> slots_;
  std::array<Datagram, UdpSocket::kBatchSize> datagrams_;
};

/// How one thread sends through the socket.
class SendBatch : public DatagramSink {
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
