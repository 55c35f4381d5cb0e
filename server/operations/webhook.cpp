#include "server/operations/webhook.hpp"

#include <pthread.h>

#include <algorithm>

#include "server/core/log.hpp"
#include "server/webhook/stored_backlog.hpp"

namespace sidestep::server {
namespace {

// A supervisor that kills the server gives it no time to write events out, so a stop does not wait
// long for a receiver that takes nothing.
constexpr std::chrono::seconds kPatienceWithReceiver{4};
constexpr std::chrono::seconds kTimeWhenHurried{1};

std::unique_ptr<Backlog> make_backlog(const config::Settings& settings, Metrics& metrics,
                                      StoreQueue* store,
                                      const std::shared_ptr<client::HttpClient>& http) {
  if (store != nullptr) return std::make_unique<StoredBacklog>(*store, [http] { http->wake(); });
  return std::make_unique<MemoryBacklog>(settings.limits.webhook_events, metrics);
}

}  // namespace

Webhook::Webhook(const config::Settings& settings, Metrics& metrics, StoreQueue* store)
    : settings_{settings.webhook},
      backlog_{make_backlog(settings, metrics, store, http_)},
      memory_{dynamic_cast<MemoryBacklog*>(backlog_.get())},
      sender_{settings_, metrics, *backlog_, *http_},
      thread_{std::async(std::launch::async, &Webhook::run, this)} {}

Webhook::~Webhook() {
  phase_ = Phase::kAbandoned;
  http_->wake();
}

void Webhook::post(const Event& event) {
  if (memory_ == nullptr) return;
  memory_->add(event);
  http_->wake();
}

void Webhook::note_drain() {
  if (memory_ != nullptr) memory_->note_drain();
}

bool Webhook::finish() {
  note_drain();
  phase_ = Phase::kFinishing;
  http_->wake();
  return thread_.get();
}

void Webhook::hurry() {
  hurried_ = true;
  http_->wake();
}

EventCounts Webhook::counts() const {
  const std::lock_guard lock{counts_mutex_};
  return counts_;
}

bool Webhook::run() {
  pthread_setname_np(pthread_self(), "webhook");
  while (phase_ == Phase::kServing) http_->run(step(Time::clock::now()));
  // The store's thread may never have started.
  if (phase_ == Phase::kAbandoned && memory_ == nullptr) return true;
  if (phase_ == Phase::kFinishing) deliver_the_rest();
  sender_.cancel_all();
  return backlog_->close();
}

/// Returns when there is next something to do.
Time Webhook::step(Time now) {
  const Time next_refresh = backlog_->refresh(now);
  const Time next_start = sender_.start_due(now);
  const std::lock_guard lock{counts_mutex_};
  counts_ = backlog_->counts();
  return std::min(next_refresh, next_start);
}

void Webhook::deliver_the_rest() {
  const Time began = Time::clock::now();
  Time deadline = began + from_seconds(settings_.stop_seconds);
  sender_.try_all_now();
  backlog_->refresh(began);
  if (backlog_->counts().waiting > 0) {
    const UnlimitedLogging unlimited;
    log_info("delivering the last events, for up to {} s", settings_.stop_seconds);
  }
  for (Time now = began; now < deadline; now = Time::clock::now()) {
    if (hurried_) deadline = std::min(deadline, now + kTimeWhenHurried);
    const Time next = step(now);
    const Time gives_up =
        std::min(deadline, std::max(began, sender_.last_sign_of_life()) + kPatienceWithReceiver);
    if (!sender_.is_idle()) {
      http_->run(std::min(next, deadline));
    } else if (now >= gives_up ||
               (backlog_->is_current() && (backlog_->next() == nullptr || next >= gives_up))) {
      return;
    } else {
      http_->run(std::min(next, gives_up));
    }
  }
}

}  // namespace sidestep::server
