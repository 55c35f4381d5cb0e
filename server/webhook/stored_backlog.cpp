#include "server/webhook/stored_backlog.hpp"

#include <algorithm>
#include <iterator>
#include <optional>

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

constexpr std::int64_t kWindowBytes = 8 << 20;
constexpr std::int64_t kLeastInWindow = 16;
constexpr std::int64_t kMostInWindow = 256;
constexpr std::chrono::milliseconds kTimeToBatchAttempts{250};
constexpr std::chrono::seconds kRestAfterRejection{5};
constexpr std::chrono::seconds kPatienceForLastExchange{2};
// Counting a large backlog takes a while, and rooms' commits wait meanwhile.
constexpr int kRestPerTimeCounting = 50;

}  // namespace

/// It is the store thread's from when it is posted until `committed` is set.
struct StoredBacklog::Exchange {
  void run(Database& database) {
    for (const auto& [delivery, verdict] : changes.attempts) {
      record_attempt(database, delivery, verdict);
    }
    if (changes.makes_all_due) make_events_due(database, unix_ms());
    events = next_events(database, window);
    if (!counts) return;
    const Time start = Time::clock::now();
    counts = count_events(database);
    time_counting = Time::clock::now() - start;
  }

  Changes changes;
  std::int64_t window = 0;
  std::vector<Delivery> events;
  std::optional<EventCounts> counts;  ///< They are read only if it has a value.
  Duration time_counting{};
  std::promise<bool> committed;
};

StoredBacklog::StoredBacklog(StoreQueue& store, std::function<void()> wake)
    : store_{store},
      wake_{std::move(wake)},
      window_{std::clamp(kWindowBytes / store.settings.limits.message_bytes, kLeastInWindow,
                         kMostInWindow)} {
  store.on_events = [has_news = has_news_, wake_sender = wake_] {
    *has_news = true;
    wake_sender();
  };
}

Time StoredBacklog::refresh(Time now) {
  if (exchange_ && committed_.wait_for(Duration::zero()) == std::future_status::ready) {
    end_exchange(now);
  }
  if (next_exchange() <= now) start_exchange(now);
  return next_exchange();
}

bool StoredBacklog::is_current() const {
  return !exchange_ && !*has_news_ && !changes_.makes_all_due && changes_.attempts.empty();
}

Delivery StoredBacklog::take() {
  Delivery delivery = Backlog::take();
  unrecorded_.insert(delivery.id);
  return delivery;
}

void StoredBacklog::settle(Delivery delivery, Verdict verdict) {
  if (changes_.attempts.empty()) batch_ends_ = Time::clock::now() + kTimeToBatchAttempts;
  // A retry comes to hand again only by way of the store.
  if (verdict == Verdict::kRetry) {
    const std::chrono::milliseconds pause{delivery.due_ms - unix_ms()};
    batch_ends_ = std::min(batch_ends_, Time::clock::now() + pause / 2);
  }
  std::string{}.swap(delivery.body);
  changes_.attempts.push_back({std::move(delivery), verdict});
}

Time StoredBacklog::next_exchange() const {
  if (exchange_) return Time::max();
  const bool has_attempts = !changes_.attempts.empty();
  const bool runs_low = has_attempts && has_more_ && count_at_hand() < window_ / 2;
  if (*has_news_ || changes_.makes_all_due || runs_low) return rests_until_;
  const Time due = std::min(has_attempts ? batch_ends_ : Time::max(),
                            counts_are_stale_ ? next_count_ : Time::max());
  return std::max(due, rests_until_);
}

void StoredBacklog::start_exchange(Time now) {
  *has_news_ = false;
  exchange_ = std::make_shared<Exchange>();
  exchange_->changes = std::exchange(changes_, {});
  exchange_->window = window_;
  if (now >= next_count_) exchange_->counts = EventCounts{};
  committed_ = exchange_->committed.get_future();
  store_.post({.work = [exchange = exchange_](Database& database) { exchange->run(database); },
               .done =
                   [exchange = exchange_, wake = wake_](const std::optional<Refusal>& failure) {
                     exchange->committed.set_value(!failure);
                     wake();
                   },
               .is_urgent = has_more_ && count_at_hand() < window_ / 2});
}

void StoredBacklog::end_exchange(Time now) {
  const std::shared_ptr<Exchange> ended = std::exchange(exchange_, nullptr);
  if (!committed_.get()) {
    std::ranges::move(ended->changes.attempts, std::back_inserter(changes_.attempts));
    changes_.makes_all_due = changes_.makes_all_due || ended->changes.makes_all_due;
    *has_news_ = true;
    rests_until_ = now + kRestAfterRejection;
    return;
  }
  for (const Attempt& attempt : ended->changes.attempts) unrecorded_.erase(attempt.delivery.id);
  has_more_ = std::ssize(ended->events) == window_;
  take_all_at_hand();
  for (Delivery& delivery : ended->events) {
    if (!unrecorded_.contains(delivery.id)) put_at_hand(std::move(delivery));
  }
  counts_are_stale_ = !ended->counts;
  if (!ended->counts) return;
  counts_ = *ended->counts;
  next_count_ = now + ended->time_counting * kRestPerTimeCounting;
}

bool StoredBacklog::close() {
  const UnlimitedLogging unlimited;
  const Time deadline = Time::clock::now() + kPatienceForLastExchange;
  while (!is_current() || counts_are_stale_) {
    next_count_ = {};
    if (!exchange_) start_exchange(Time::clock::now());
    const bool ended = committed_.wait_until(deadline) == std::future_status::ready;
    if (ended) end_exchange(Time::clock::now());
    if (ended && Time::clock::now() >= rests_until_) continue;
    log_warning("the store has not recorded the last deliveries, so some events may come twice");
    break;
  }
  if (counts_.waiting + counts_.failed > 0) {
    log_warning("events stay in the store for the next server on it: {} waiting, and {} failed",
                counts_.waiting, counts_.failed);
  }
  return true;
}

}  // namespace sidestep::server
