#include "server/webhook/sender.hpp"

#include "config/settings/webhook_key.hpp"
#include "server/core/log.hpp"
#include "server/core/secret.hpp"
#include "server/webhook/signature.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostDeliveriesAtOnce = 8;
constexpr int kGoneStatus = 410;

}  // namespace

Sender::Sender(const config::WebhookSettings& settings, Metrics& metrics, Backlog& backlog,
               client::HttpClient& http)
    : settings_{settings},
      metrics_{metrics},
      backlog_{backlog},
      http_{http},
      url_{protocol::parse_url(settings.url).value()},
      key_{config::webhook_key(settings.secret)},
      throttle_{from_seconds(settings.retry_seconds)},
      jitter_{random_seed()} {}

Time Sender::start_due(Time now) {
  const std::int64_t now_ms = unix_ms();
  while (under_way_.size() < kMostDeliveriesAtOnce) {
    const Delivery* next = backlog_.next();
    if (next == nullptr) break;
    const std::chrono::milliseconds pause{std::max<std::int64_t>(next->due_ms - now_ms, 0)};
    const Time due = std::max<Time>(now + pause, throttle_.next_start(next->attempts > 0));
    if (due > now) return due;
    start(backlog_.take(), now);
  }
  return Time::max();
}

void Sender::try_all_now() {
  backlog_.make_all_due();
  throttle_.probe_now();
}

void Sender::cancel_all() {
  for (auto& [delivery, request] : std::exchange(under_way_, {})) {
    http_.cancel(request);
    backlog_.settle(std::move(delivery), Verdict::kRetry);
  }
}

Time Sender::last_sign_of_life() const { return std::max(last_delivered_, throttle_.asked_for()); }

void Sender::start(Delivery delivery, Time now) {
  throttle_.started(delivery.attempts > 0, now);
  const auto entry = under_way_.insert(under_way_.end(), {std::move(delivery)});
  entry->request = http_.start({.url = url_,
                                .method = "POST",
                                .json = entry->delivery.body,
                                .headers = signed_headers(entry->delivery, key_),
                                .ca_file = settings_.ca_file.string(),
                                .keep_alive = true,
                                .timeout = from_seconds(settings_.timeout_seconds),
                                .most_body_bytes = 0},
                               [this, entry](const client::HttpResponse& response) {
                                 conclude(std::move(entry->delivery), response);
                                 under_way_.erase(entry);
                               });
}

void Sender::conclude(Delivery delivery, const client::HttpResponse& response) {
  const bool is_retry = delivery.attempts++ > 0;
  if (response.is_success()) {
    last_delivered_ = Time::clock::now();
    backlog_.settle(std::move(delivery), Verdict::kDelivered);
    metrics_.webhook_events[WebhookOutcome::kDelivered].add();
    if (!throttle_.succeeded(is_retry)) return;
    log_info("the webhook takes events again");
    backlog_.make_all_due();
    return;
  }
  const Verdict verdict = judge_failure(delivery, response);
  backlog_.settle(std::move(delivery), verdict);
  (verdict == Verdict::kRetry ? metrics_.webhook_retries
                              : metrics_.webhook_events[WebhookOutcome::kFailed])
      .add();
}

Verdict Sender::judge_failure(Delivery& delivery, const client::HttpResponse& response) {
  const bool answered = response.failure.empty();
  const Setback setback{answered ? response.status : 0, response.retry_after};
  delivery.last_error = answered ? fmt::format("it answered {}", setback.status) : response.failure;
  const bool is_news = !throttle_.is_failing();
  throttle_.failed(setback, Time::clock::now());
  if (setback.status == kGoneStatus || delivery.attempts >= settings_.attempts) {
    log_error("the webhook did not take event {} by attempt {}: {}", delivery.id, delivery.attempts,
              delivery.last_error);
    return Verdict::kFailed;
  }
  if (is_news) {
    log_warning("the webhook did not take event {}, which will be tried again: {}", delivery.id,
                delivery.last_error);
  }
  const Duration pause = retry_pause(settings_.retry_seconds, delivery.attempts, setback,
                                     std::uniform_real_distribution{}(jitter_));
  delivery.due_ms = unix_ms() + std::chrono::ceil<std::chrono::milliseconds>(pause).count();
  return Verdict::kRetry;
}

}  // namespace sidestep::server
