#pragma once

#include <functional>
#include <memory>

#include "server/core/metrics.hpp"
#include "server/transport/udp/datagram_sink.hpp"

namespace sidestep::server {

/// The server's one UDP socket. It never blocks. Each thread uses it through a batch of its own,
/// because Asio has no call that moves several datagrams at once.
class UdpSocket {
 public:
  /// "::" takes IPv4 as well. Throws std::system_error naming the address.
  explicit UdpSocket(const netcode::Address& address);
  ~UdpSocket();
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] bool is_v6() const { return is_v6_; }

 private:
  int descriptor_;
  bool is_v6_;
};

struct DatagramSlots;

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

class ReceiveBatch {
 public:
  static constexpr int kSize = 64;

  explicit ReceiveBatch(const UdpSocket& socket);
  ~ReceiveBatch();

  /// Passes on what has arrived, up to kSize datagrams, and returns how many. One that is too long
  /// to be netcode's is cut short, but is still too long.
  int receive(const std::function<void(const UdpPath&, netcode::Bytes)>& take);

 private:
  const UdpSocket* socket_;
  std::unique_ptr<DatagramSlots> slots_;
};

}  // namespace sidestep::server
