#include "server/http/socket_batch.hpp"

#include <liburing.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kFewestCallsForARing = 16;
/// With MSG_DONTWAIT, io_uring too finishes each call at once, and never in the background.
constexpr int kCallFlags = MSG_DONTWAIT | MSG_NOSIGNAL;

}  // namespace

void SocketCall::make() {
  result = writes ? send(descriptor, bytes.data(), bytes.size(), kCallFlags)
                  : recv(descriptor, bytes.data(), bytes.size(), kCallFlags);
  if (result < 0) result = -errno;
}

void SocketBatch::CloseRing::operator()(io_uring* ring) const {
  io_uring_queue_exit(ring);
  delete ring;
}

void SocketBatch::make(std::span<SocketCall> calls) {
  if (calls.size() >= kFewestCallsForARing) {
    if (!std::exchange(has_asked_, true)) open_ring();
    if (ring_) calls = calls.subspan(submit(calls));
  }
  for (SocketCall& call : calls) call.make();
}

void SocketBatch::open_ring() {
  auto ring = std::make_unique<io_uring>();
  if (const int result = io_uring_queue_init(kMostCalls, ring.get(), 0); result < 0) {
    return log_debug("WebSockets do without io_uring: {}",
                     std::generic_category().message(-result));
  }
  ring_.reset(ring.release());
  // Before Linux 5.7, which has this, it could not be trusted with sockets.
  if ((ring_->features & IORING_FEAT_FAST_POLL) == 0) ring_.reset();
}

std::size_t SocketBatch::submit(std::span<SocketCall> calls) {
  for (SocketCall& call : calls) {
    io_uring_sqe* entry = io_uring_get_sqe(ring_.get());
    if (call.writes) {
      io_uring_prep_send(entry, call.descriptor, call.bytes.data(), call.bytes.size(), kCallFlags);
    } else {
      io_uring_prep_recv(entry, call.descriptor, call.bytes.data(), call.bytes.size(), kCallFlags);
    }
    io_uring_sqe_set_data(entry, &call);
  }
  const auto submitted = static_cast<std::size_t>(std::max(io_uring_submit(ring_.get()), 0));
  for (std::size_t finished = 0; finished < submitted;) {
    io_uring_cqe* completion = nullptr;
    if (io_uring_wait_cqe(ring_.get(), &completion) != 0) continue;  // A signal.
    static_cast<SocketCall*>(io_uring_cqe_get_data(completion))->result = completion->res;
    io_uring_cqe_seen(ring_.get(), completion);
    ++finished;
  }
  // The rest would otherwise be made with the next batch, when their bytes have gone.
  if (submitted < calls.size()) ring_.reset();
  return submitted;
}

}  // namespace sidestep::server
