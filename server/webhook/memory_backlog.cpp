#include "server/webhook/memory_backlog.hpp"

#include <algorithm>

#include "config/files/unicode.hpp"
#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostWaitingEventBytes = 64 << 20;

}  // namespace

void MemoryBacklog::add(const Event& event) {
  arrivals_.post({.id = id_of(event), .body = body_of(event), .emitted_ms = event.emitted_ms});
}

Time MemoryBacklog::refresh(Time /*now*/) {
  for (Delivery& delivery : arrivals_.take_all()) admit(std::move(delivery));
  return Time::max();
}

void MemoryBacklog::admit(Delivery delivery) {
  const bool too_many = std::ssize(emitted_ms_) >= most_events_;
  if (too_many || bytes_ + delivery.body.size() > kMostWaitingEventBytes) {
    write_out(delivery,
              too_many ? fmt::format("limits.webhook_events ({}) are waiting", most_events_)
                       : fmt::format("{} MiB of events are waiting", kMostWaitingEventBytes >> 20));
    metrics_.webhook_events[WebhookOutcome::kDropped].add();
    return;
  }
  emitted_ms_.insert(delivery.emitted_ms);
  bytes_ += delivery.body.size();
  put_at_hand(std::move(delivery));
}

void MemoryBacklog::settle(Delivery delivery, Verdict verdict) {
  if (verdict == Verdict::kRetry) return put_at_hand(std::move(delivery));
  emitted_ms_.erase(emitted_ms_.find(delivery.emitted_ms));
  bytes_ -= delivery.body.size();
  if (verdict == Verdict::kFailed) write_out(delivery, delivery.last_error);
}

void MemoryBacklog::make_all_due() {
  const std::int64_t now_ms = unix_ms();
  for (auto& [due_ms, delivery] : take_all_at_hand()) {
    delivery.due_ms = std::min(due_ms, now_ms);
    put_at_hand(std::move(delivery));
  }
}

EventCounts MemoryBacklog::counts() const {
  return {.waiting = std::ssize(emitted_ms_),
          .oldest_waiting_ms = emitted_ms_.empty() ? 0 : *emitted_ms_.begin()};
}

bool MemoryBacklog::close() {
  note_drain();
  refresh({});
  for (const auto& [due_ms, delivery] : take_all_at_hand()) {
    write_out(delivery, "the server stopped");
  }
  if (written_out_at_stop_ == 0) return true;
  const UnlimitedLogging unlimited;
  log_error("stopping with {} events undelivered; each is on a line of JSON above",
            written_out_at_stop_);
  return false;
}

void MemoryBacklog::write_out(const Delivery& delivery, std::string_view reason) {
  if (draining_) ++written_out_at_stop_;
  log_whole(fmt::format(
      R"({{"time":"{}","level":"error","message":"undelivered event","reason":{},"id":"{}",)"
      R"("event":{}}})",
      utc_text("%FT%TZ", std::chrono::system_clock::now()), config::json_quoted(reason),
      delivery.id, delivery.body));
}

}  // namespace sidestep::server
