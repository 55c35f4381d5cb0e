// It reads each TCP socket once a tick, and then writes a ready-made frame to each. It parses none.

#include <liburing.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <system_error>

#include "protocol/websocket/frames.hpp"
#include "tests/bench/floor.hpp"

namespace sidestep::server {
namespace {

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error{errno, std::generic_category(), what};
  return result;
}

std::string frame_from(protocol::WebSocketRole sender, std::size_t payload_bytes) {
  return websocket_frame(sender, protocol::WebSocketOpcode::kBinary,
                         std::string(payload_bytes, 'x'));
}

/// Connected sockets, whose far ends play until it is destroyed.
struct Streams {
  explicit Streams(const FloorWork& work)
      : up{frame_from(protocol::WebSocketRole::kClient, work.up_bytes)},
        down{frame_from(protocol::WebSocketRole::kServer, work.down_bytes)} {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* const name = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    const int listener = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
    checked(bind(listener, name, size), "bind");
    checked(listen(listener, 1), "listen");
    getsockname(listener, name, &size);
    std::vector<int> far_ends;
    for (int client = 0; client < work.clients; ++client) {
      far_ends.push_back(checked(socket(AF_INET, SOCK_STREAM, 0), "socket"));
      checked(connect(far_ends.back(), name, size), "connect");
      descriptors.push_back(checked(accept(listener, nullptr, nullptr), "accept"));
      for (const int on = 1; const int end : {far_ends.back(), descriptors.back()}) {
        setsockopt(end, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
      }
    }
    clients = play_clients(far_ends, [this] { return up; });
  }

  /// Takes what a read gave.
  void count(std::ptrdiff_t bytes) {
    if (bytes > 0) opened += static_cast<double>(bytes) / static_cast<double>(up.size());
  }

  std::string up;
  std::string down;
  std::vector<int> descriptors;
  std::array<char, 2048> incoming{};
  double opened = 0;
  std::jthread clients;
};

class Ring {
 public:
  Ring() {
    const unsigned flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN;
    if (const int result = io_uring_queue_init(kEntries, &ring_, flags); result < 0) {
      throw std::system_error{-result, std::generic_category(), "io_uring is not to be had"};
    }
  }
  ~Ring() { io_uring_queue_exit(&ring_); }

  /// `prepare(entry, descriptor)` asks for something that cannot wait, and `done` gets its result.
  void for_each(std::span<const int> descriptors, auto prepare, auto done) {
    while (!descriptors.empty()) {
      const auto batch = descriptors.first(std::min<std::size_t>(descriptors.size(), kEntries));
      descriptors = descriptors.subspan(batch.size());
      for (const int descriptor : batch) prepare(io_uring_get_sqe(&ring_), descriptor);
      io_uring_submit_and_wait(&ring_, static_cast<unsigned>(batch.size()));
      std::array<io_uring_cqe*, kEntries> results{};
      const unsigned count = io_uring_peek_batch_cqe(&ring_, results.data(), kEntries);
      for (unsigned at = 0; at < count; ++at) done(results[at]->res);
      io_uring_cq_advance(&ring_, count);
    }
  }

 private:
  static constexpr unsigned kEntries = 1024;

  io_uring ring_{};
};

}  // namespace

FloorResult websocket_floor(const FloorWork& work) {
  Streams streams{work};
  const Duration cpu_time = run_floor_ticks(work.ticks, [&] {
    for (const int descriptor : streams.descriptors) {
      streams.count(
          recv(descriptor, streams.incoming.data(), streams.incoming.size(), MSG_DONTWAIT));
    }
    for (const int descriptor : streams.descriptors) {
      send(descriptor, streams.down.data(), streams.down.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    }
  });
  return {cpu_time, streams.opened};
}

FloorResult websocket_floor_with_io_uring(const FloorWork& work) {
  Ring ring;
  Streams streams{work};
  const auto read = [&](io_uring_sqe* entry, int descriptor) {
    io_uring_prep_recv(entry, descriptor, streams.incoming.data(), streams.incoming.size(),
                       MSG_DONTWAIT);
  };
  const auto write = [&](io_uring_sqe* entry, int descriptor) {
    io_uring_prep_send(entry, descriptor, streams.down.data(), streams.down.size(),
                       MSG_DONTWAIT | MSG_NOSIGNAL);
  };
  const Duration cpu_time = run_floor_ticks(work.ticks, [&] {
    ring.for_each(streams.descriptors, read, [&](int bytes) { streams.count(bytes); });
    ring.for_each(streams.descriptors, write, [](int) {});
  });
  return {cpu_time, streams.opened};
}

}  // namespace sidestep::server
