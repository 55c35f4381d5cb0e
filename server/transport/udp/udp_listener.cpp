#include "server/transport/udp/udp_listener.hpp"

#include <boost/asio/io_context.hpp>

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kNap{3};
// Then HTTP and WebSockets get a turn, however hard the port is flooded.
constexpr int kMostBatchesPerTurn = 16;

}  // namespace

UdpListener::UdpListener(boost::asio::io_context& io, const UdpSocket& socket,
                         ConnectionRouter& router, DatagramSink& replies)
    : socket_{&socket},
      router_{&router},
      replies_{&replies},
      batch_{socket},
      watched_{io},
      timer_{io} {
  watch();
}

UdpListener::~UdpListener() { watched_.release(); }

void UdpListener::watch() {
  if (!watched_.is_open()) watched_.assign(socket_->descriptor());
  watched_.async_wait(boost::asio::posix::descriptor_base::wait_read, [this](auto failure) {
    if (!failure) collect();
  });
}

void UdpListener::nap(Duration length) {
  // While Asio holds the descriptor each arrival wakes the thread, even with nobody waiting.
  watched_.release();
  timer_.expires_after(length);
  timer_.async_wait([this](auto failure) {
    if (!failure) collect();
  });
}

void UdpListener::collect() {
  const Time now = std::chrono::steady_clock::now();
  const auto take = [this, &now](const UdpPath& path, netcode::Bytes datagram) {
    router_->receive_datagram(path, datagram, now);
  };
  int total = 0;
  bool more = true;
  for (int turn = 0; more && turn < kMostBatchesPerTurn; ++turn) {
    const int count = batch_.receive(take);
    total += count;
    more = count == ReceiveBatch::kSize;
  }
  replies_->flush();

  const Duration since_last = now - std::exchange(last_collected_, now);
  if (more) {
    nap({});
  } else if (since_last < kNap * total) {
    nap(kNap);
  } else {
    watch();
  }
}

}  // namespace sidestep::server
