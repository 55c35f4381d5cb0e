#include <mutex>

#include "server/http/event_loop.hpp"
#include "server/transport/udp/udp_transport.hpp"

namespace sidestep::server {
namespace {

constexpr Duration kShortestNap = std::chrono::milliseconds{3};
/// Longer than most ticks.
constexpr Duration kLongestNap = std::chrono::milliseconds{50};
/// With fewer datagrams than this in the shortest nap, a longer one saves too little.
constexpr int kThickDatagrams = 8;
// Then HTTP and the other transports get a turn, however hard the port is flooded.
constexpr int kMostBatchesPerTurn = 16;
constexpr std::size_t kMostLeftOver = 1024;

/// Waking for one datagram costs more than handling it. So while they come thick and fast, the I/O
/// thread stops watching the socket and naps. Workers then read it, each just before its ticks, and
/// the I/O thread only sees that its buffer never fills.
class UdpListener final : public UdpTransport {
 public:
  UdpListener(const TransportContext& context, EventLoop& loop, const netcode::Address& address)
      : UdpTransport{context, Time::clock::now()},
        loop_{&loop},
        socket_{address},
        arrivals_{socket_},
        replies_{socket_, context.metrics},
        waiter_{loop} {
    socket_.stamp_arrivals();
    waiter_.when_readable(socket_.descriptor(), [this] { take_turn(); });
  }

  [[nodiscard]] std::shared_ptr<PacketPort> make_port(Metrics& metrics) override {
    return std::make_shared<Port>(*this, metrics);
  }

 private:
  class Port final : public SendBatch {
   public:
    Port(UdpListener& listener, Metrics& metrics)
        : SendBatch{listener.socket_, metrics}, listener_{&listener}, metrics_{&metrics} {}

    // Two for each client, so that a flood costs a worker no more than its players could.
    [[nodiscard]] std::size_t batches_to_collect() const override {
      return listener_->is_napping_ ? 2 * listener_->peer_count() / UdpSocket::kBatchSize + 1 : 0;
    }

    bool collect() override {
      if (!arrivals_) arrivals_.emplace(listener_->socket_);
      return listener_->collect(*arrivals_, *metrics_);
    }

   private:
    UdpListener* listener_;
    Metrics* metrics_;
    std::optional<ReceiveBatch> arrivals_;
  };

  struct LeftOver {
    UdpPath path;
    std::vector<std::uint8_t> datagram;
  };

  /// For any other thread. False if no more wait, or if the I/O thread must catch up first.
  bool collect(ReceiveBatch& arrivals, Metrics& metrics) {
    if (is_backed_up_) return false;
    const std::span<const Datagram> datagrams = read(arrivals);
    deliver(datagrams, metrics, [this](const Datagram& other) {
      const std::lock_guard lock{left_over_mutex_};
      if (left_over_.empty()) loop_->post([this] { take_left_over(); });
      left_over_.push_back({other.path, {other.bytes.begin(), other.bytes.end()}});
      is_backed_up_ = left_over_.size() >= kMostLeftOver;
    });
    return datagrams.size() == UdpSocket::kBatchSize;
  }

  std::span<const Datagram> read(ReceiveBatch& arrivals) {
    const std::span<const Datagram> datagrams = arrivals.receive();
    datagrams_read_ += datagrams.size();
    if (datagrams.size() < UdpSocket::kBatchSize) emptied_at_ = Time::clock::now();
    return datagrams;
  }

  void take_left_over() {
    std::unique_lock lock{left_over_mutex_};
    const std::vector<LeftOver> waiting = std::exchange(left_over_, {});
    is_backed_up_ = false;
    lock.unlock();
    const Time now = Time::clock::now();
    for (const auto& [path, datagram] : waiting) receive(path, datagram, now, replies_);
    replies_.flush();
    if (!is_napping_ || nap_ <= kShortestNap) return;
    nap_ = kShortestNap;
    waiter_.after(nap_, [this] { take_turn(); });
  }

  void take_turn() {
    const Time now = Time::clock::now();
    bool more = !is_napping_ || now >= emptied_at_.load() + nap_;
    for (int turn = 0; more && turn < kMostBatchesPerTurn; ++turn) {
      const std::span<const Datagram> datagrams = read(arrivals_);
      deliver(datagrams, metrics(),
              [&](const Datagram& other) { receive(other.path, other.bytes, now, replies_); });
      more = datagrams.size() == UdpSocket::kBatchSize;
    }
    replies_.flush();

    const Duration since_last = now - std::exchange(last_turn_, now);
    const auto count = static_cast<std::int64_t>(datagrams_read_.exchange(0));
    is_napping_ = more || since_last < kShortestNap * count;
    if (!is_napping_) return waiter_.when_readable(socket_.descriptor(), [this] { take_turn(); });
    nap_ = more ? Duration{} : nap_for(since_last / count, now);
    waiter_.after(emptied_at_.load() + nap_ - now, [this] { take_turn(); });
  }

  /// `gap` is the time from one datagram to the next.
  [[nodiscard]] Duration nap_for(Duration gap, Time now) const {
    // One who is joining should not wait a tick for each step of the handshake.
    if (gap > kShortestNap / kThickDatagrams || now - last_stranger() < 2 * kLongestNap) {
      return kShortestNap;
    }
    return std::clamp(gap * socket_.capacity() / 2, kShortestNap, kLongestNap);
  }

  EventLoop* loop_;
  UdpSocket socket_;

  // The I/O thread's own.
  ReceiveBatch arrivals_;
  SendBatch replies_;
  Waiter waiter_;
  Time last_turn_;
  Duration nap_{};

  std::atomic<bool> is_napping_{false};
  std::atomic<bool> is_backed_up_{false};
  std::atomic<std::size_t> datagrams_read_{0};  ///< Since the I/O thread's last turn.
  std::atomic<Time> emptied_at_{};
  std::mutex left_over_mutex_;
  std::vector<LeftOver> left_over_;  ///< What other threads have read and could not deliver.
};

}  // namespace

std::unique_ptr<TransportServer> open_udp(const TransportContext& context, EventLoop& loop,
                                          const netcode::Address& address) {
  return std::make_unique<UdpListener>(context, loop, address);
}

}  // namespace sidestep::server
