#include "server/http/event_loop.hpp"
#include "server/transport/udp/udp_transport.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kNap{3};
// Then HTTP and the other transports get a turn, however hard the port is flooded.
constexpr int kMostBatchesPerTurn = 16;

/// Waking for one datagram costs more than handling it. So while they come thick and fast the
/// listener stops watching the socket, and collects them every 3 ms instead.
class UdpListener final : public UdpTransport {
 public:
  UdpListener(const TransportContext& context, EventLoop& loop, const netcode::Address& address)
      : UdpTransport{context, Time::clock::now()},
        socket_{address},
        replies_{socket_, context.metrics},
        waiter_{loop} {
    waiter_.when_readable(socket_.descriptor(), [this] { collect(); });
  }

  [[nodiscard]] std::shared_ptr<PacketSink> make_sink(Metrics& metrics) const override {
    return std::make_shared<SendBatch>(socket_, metrics);
  }

 private:
  void collect() {
    const Time now = Time::clock::now();
    const auto take = [this, &now](const UdpPath& path, netcode::Bytes datagram) {
      receive(path, datagram, now, replies_);
    };
    int total = 0;
    bool more = true;
    for (int turn = 0; more && turn < kMostBatchesPerTurn; ++turn) {
      const int count = socket_.receive(take);
      total += count;
      more = count == UdpSocket::kBatchSize;
    }
    replies_.flush();

    const Duration since_last = now - std::exchange(last_collected_, now);
    if (more || since_last < kNap * total) {
      waiter_.after(more ? Duration{} : kNap, [this] { collect(); });
    } else {
      waiter_.when_readable(socket_.descriptor(), [this] { collect(); });
    }
  }

  UdpSocket socket_;
  SendBatch replies_;
  Waiter waiter_;
  Time last_collected_;
};

}  // namespace

std::unique_ptr<TransportServer> open_udp(const TransportContext& context, EventLoop& loop,
                                          const netcode::Address& address) {
  return std::make_unique<UdpListener>(context, loop, address);
}

}  // namespace sidestep::server
