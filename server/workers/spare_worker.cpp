#include "server/workers/spare_worker.hpp"

namespace sidestep::server {
namespace {

// A room that opens here has this long to show what it costs.
constexpr std::chrono::seconds kShortestStay{2};

}  // namespace

SpareWorker::SpareWorker(WorkerServices& services, std::unique_ptr<SpareThread> thread,
                         const RoomRunner::Circumstances& circumstances,
                         std::function<void()> wake_worker)
    : channel_{services.limits},
      largest_packet_bytes_{services.limits.queued_bytes + kMaxPayloadBytes},
      context_{thread->context()},
      runner_{services, context_, channel_.outgoing, circumstances, nullptr},
      wake_worker_{std::move(wake_worker)},
      thread_{std::move(thread)} {
  channel_.wake_worker = [this] { thread_->wake(); };
}

void SpareWorker::start(Time now) {
  earliest_return_ = now + kShortestStay;
  thread_->start([this] { return step(); });
}

void SpareWorker::stop() {
  if (!stopping_.exchange(true)) thread_->wake();
}

std::optional<Time> SpareWorker::step() {
  const Time began = context_.clock();
  step_began_ = began;
  const bool stopping = stopping_;
  channel_.read(
      [this](Order& order) {
        runner_.obey(order);
        return true;
      },
      [this](const QueuedPacket& packet) { runner_.receive(packet); });
  // A tick of this room could keep a stopping server waiting for seconds.
  const Time next = stopping ? runner_.flush() : runner_.run_ticks();
  const bool calm = runner_.slowed().empty() && !runner_.has_orphans() &&
                    (runner_.rooms().empty() || began >= earliest_return_);
  const bool finished = (stopping || calm) && !runner_.is_disconnecting();
  step_began_ = Time::max();
  finishing_ = finished;
  wake_worker_();
  return finished ? std::nullopt : std::optional{next};
}

// A packet cannot be dropped, and the other rooms must be left space for theirs.
bool SpareWorker::pass_packets_to(PacketQueue& outgoing) {
  while (!outgoing.half_full() && outgoing.has_space(largest_packet_bytes_)) {
    if (!channel_.outgoing.take_one([&](const QueuedPacket& packet) { outgoing.push(packet); }))
      return true;
  }
  return false;
}

}  // namespace sidestep::server
