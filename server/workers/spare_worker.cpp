#include "server/workers/spare_worker.hpp"

namespace sidestep::server {
namespace {

// A room that opens here has this long to show what it costs.
constexpr std::chrono::seconds kShortestStay{2};

}  // namespace

SpareWorker::SpareWorker(std::string name, WorkerServices& services,
                         std::unique_ptr<SpareThread> thread,
                         const RoomRunner::Circumstances& circumstances,
                         std::function<void()> wake_worker)
    : room_name{std::move(name)},
      channel{services.limits},
      runner{services, thread->context(), channel.outgoing, circumstances, nullptr},
      largest_packet_bytes_{services.limits.queued_bytes + kMaxPayloadBytes},
      clock_{thread->context().clock},
      wake_worker_{std::move(wake_worker)},
      thread_{std::move(thread)} {
  channel.wake_worker = [this] { thread_->wake(); };
}

void SpareWorker::start(Time now) {
  earliest_return_ = now + kShortestStay;
  thread_->start([this] { return step(); });
}

void SpareWorker::stop() {
  if (!stopping_.exchange(true)) thread_->wake();
}

std::optional<Time> SpareWorker::step() {
  const Time began = clock_();
  step_began_ = began;
  const bool stopping = stopping_;
  channel.read(
      [this](Order& order) {
        runner.obey(order);
        return true;
      },
      [this](const QueuedPacket& packet) { runner.receive(packet); });
  // A tick of this room could keep a stopping server waiting for seconds.
  const Time next = stopping ? runner.flush() : runner.run_ticks();
  const bool calm = runner.slowed().empty() && !runner.has_orphans() &&
                    (runner.rooms().empty() || began >= earliest_return_);
  const bool finished = (stopping || calm) && !runner.is_disconnecting();
  step_began_ = Time::max();
  finishing_ = finished;
  wake_worker_();
  return finished ? std::nullopt : std::optional{next};
}

// A packet cannot be dropped, and the other rooms must be left space for theirs.
bool SpareWorker::pass_packets_to(PacketQueue& outgoing) {
  while (!outgoing.half_full() && outgoing.has_space(largest_packet_bytes_)) {
    if (!channel.outgoing.take_one([&](const QueuedPacket& packet) { outgoing.push(packet); }))
      return true;
  }
  return false;
}

}  // namespace sidestep::server
