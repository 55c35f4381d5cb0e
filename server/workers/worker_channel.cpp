#include "server/workers/worker_channel.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kChannelQueueBytes = std::size_t{2} << 20;

}  // namespace

bool QueueUsage::may_complain(Cause cause, Time now, Metrics& metrics) {
  if (complaints.spend(now)) return true;
  metrics.refusals[cause].add();
  return false;
}

WorkerChannel::WorkerChannel(const config::Limits& limits)
    : received{kChannelQueueBytes + limits.frame_bytes},
      outgoing{kChannelQueueBytes + limits.queued_bytes} {}

void WorkerChannel::send(Order order) {
  orders_.post({received.sent_mark(), std::move(order)});
  wake_worker();
}

void WorkerChannel::forward(const QueuedPacket& packet, QueueUsage& usage, Metrics& metrics) {
  constexpr std::size_t kOverheadBytes = 32;
  const bool modest =
      usage.bytes.spend(packet.time, static_cast<int>(packet.bytes.size() + kOverheadBytes)) &&
      packet.bytes.size() <= kMaxPayloadBytes;
  if (!modest && received.half_full()) {
    wake_worker();
  } else if (received.push(packet)) {
    return;
  }
  if (!usage.may_complain(Cause::kWorkerQueueFull, packet.time, metrics)) return;
  send(Refuse{packet.connection,
              {Cause::kWorkerQueueFull, "the room is too busy, and a packet was dropped"}});
}

bool WorkerChannel::read(const std::function<bool(Order&)>& obey,
                         const std::function<void(const QueuedPacket&)>& receive) {
  const std::uint64_t arrived = received.arrived_mark();
  for (MarkedOrder& order : orders_.take_all()) unread_orders_.push_back(std::move(order));
  while (!unread_orders_.empty()) {
    auto [earlier_packets, order] = std::move(unread_orders_.front());
    unread_orders_.pop_front();
    received.drain(earlier_packets, receive);
    if (!obey(order)) return false;
  }
  received.drain(arrived, receive);
  return true;
}

}  // namespace sidestep::server
