#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <map>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "client/native/packet_socket.hpp"

namespace sidestep::client {
namespace {

class FaultySocket final : public PacketSocket,
                           private PacketSocket::Listener,
                           public std::enable_shared_from_this<FaultySocket> {
 public:
  FaultySocket(Io& io, const NetworkFaults& faults, Transport transport, const OpenSocket& open,
               PacketSocket::Listener& to_tell)
      : PacketSocket{to_tell},
        faults_{faults},
        in_order_{transport == Transport::kWebSocket},
        random_{faults.seed},
        timer_{io.context()},
        real_{open(*this)} {}

  [[nodiscard]] bool ready() const override { return opened_ && !leaving_ && !dropped(); }

  void send(std::span<const std::uint8_t> packet, Time now) override { hold(up_, packet, 0, now); }

  void update(Time now) override {
    real_->update(now);
    if (leaving_ && real_->dropped()) drop();
  }

  void leave() override {
    leaving_ = true;
    real_->leave();
    if (real_->dropped()) drop();
  }

  void drop() override {
    listener = nullptr;
    real_->drop();
    timer_.cancel();
  }

 private:
  struct Held {
    std::vector<std::uint8_t> packet;
    std::uint64_t wire_bytes = 0;
  };
  using Queue = std::multimap<Time, Held>;  ///< By when each is let go.

  void received(std::span<const std::uint8_t> packet, Time now) override {
    hold(down_, packet, std::exchange(real_->bytes_received, 0), now);
  }

  void flush(Time now) override {
    const bool first = !std::exchange(opened_, true);
    release(now);
    if (first && ready()) listener->flush(now);
  }

  /// It waits behind the packets on their way, one of which may give the reason.
  void ended(Ending ending) override {
    ending_ = std::move(ending);
    release(clock_now());
  }

  void hold(Queue& queue, std::span<const std::uint8_t> packet, std::uint64_t wire_bytes,
            Time now) {
    std::uniform_real_distribution<double> share;
    if (!in_order_ && share(random_) < faults_.loss) return;
    Time due = now + faults_.delay + std::chrono::round<Duration>(faults_.jitter * share(random_));
    if (in_order_ && !queue.empty()) due = std::max(due, queue.rbegin()->first);
    queue.emplace(due, Held{{packet.begin(), packet.end()}, wire_bytes});
    set_timer();
  }

  void release(Time now) {
    const auto is_due = [&](const Queue& queue) {
      return !dropped() && !queue.empty() && queue.begin()->first <= now;
    };
    while (is_due(up_) && real_->ready()) {
      real_->send(up_.extract(up_.begin()).mapped().packet, now);
    }
    while (is_due(down_)) {
      const Held held = std::move(down_.extract(down_.begin()).mapped());
      bytes_received += held.wire_bytes;
      listener->received(held.packet, now);
    }
    if (ending_ && down_.empty()) end(*ending_);
    set_timer();
  }

  /// A real socket that is busy says when it is ready again, so it needs no timer.
  void set_timer() {
    Time next = down_.empty() ? Time::max() : down_.begin()->first;
    if (!up_.empty() && real_->ready()) next = std::min(next, up_.begin()->first);
    if (dropped() || next >= timer_due_) return;
    timer_due_ = next;
    timer_.expires_at(next);
    timer_.async_wait([self = shared_from_this()](boost::system::error_code cancelled) {
      if (cancelled) return;
      self->timer_due_ = Time::max();
      self->release(clock_now());
    });
  }

  NetworkFaults faults_;
  bool in_order_;
  bool opened_ = false;
  bool leaving_ = false;
  std::minstd_rand random_;
  Queue up_;
  Queue down_;
  std::optional<Ending> ending_;
  Time timer_due_ = Time::max();
  boost::asio::steady_timer timer_;
  std::shared_ptr<PacketSocket> real_;
};

}  // namespace

std::shared_ptr<PacketSocket> open_faulty_socket(Io& io, const NetworkFaults& faults,
                                                 Transport transport, const OpenSocket& open,
                                                 PacketSocket::Listener& listener) {
  return std::make_shared<FaultySocket>(io, faults, transport, open, listener);
}

}  // namespace sidestep::client
