#include "server/operations/webhook.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <thread>

#include "server/core/log.hpp"
#include "server/core/mailbox.hpp"
#include "server/operations/delivery.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostDeliveriesAtOnce = 8;
constexpr std::chrono::seconds kLastDeliveries{3};
constexpr double kLongestRetrySeconds = 300;

CURLM* start_curl() {
  curl_global_init(CURL_GLOBAL_DEFAULT);
  return curl_multi_init();
}

}  // namespace

class Webhook::Courier {
 public:
  Courier(config::WebhookSettings settings, int most_waiting)
      : settings_{std::move(settings)}, most_waiting_{most_waiting}, thread_{[this] { run(); }} {}

  ~Courier() {
    stop_by_ = Time::clock::now() + kLastDeliveries;
    curl_multi_wakeup(transfers_);
    thread_.join();
    for (const auto& [handle, delivery] : under_way_) curl_multi_remove_handle(transfers_, handle);
    under_way_.clear();
    curl_multi_cleanup(transfers_);
    curl_global_cleanup();
    if (waiting_ > 0) log_error("stopping with {} events undelivered", waiting_.load());
  }

  void post(const Event& event) {
    if (waiting_ >= most_waiting_) {
      metrics_.webhook_events[WebhookOutcome::kDropped].add();
      log_error("event {} was not posted: limits.webhook_events ({}) are waiting", event.name,
                most_waiting_);
      return;
    }
    ++waiting_;
    arrivals_.post(Parcel{event});
    curl_multi_wakeup(transfers_);
  }

  [[nodiscard]] const Metrics& metrics() const { return metrics_; }

 private:
  void run() {
    for (;;) {
      const Time now = Time::clock::now();
      const Time stop_by = stop_by_;
      for (Parcel& parcel : arrivals_.take_all()) due_.emplace(now, std::move(parcel));
      start_deliveries(now);
      int unfinished = 0;
      curl_multi_perform(transfers_, &unfinished);
      finish_deliveries();
      if (stop_by != Time::max() && (waiting_ == 0 || now >= stop_by)) return;

      Time wake = std::min(stop_by, now + std::chrono::minutes{1});
      if (can_start()) wake = std::min(wake, due_.begin()->first);
      const auto sleep = std::chrono::ceil<std::chrono::milliseconds>(std::max(wake, now) - now);
      curl_multi_poll(transfers_, nullptr, 0, static_cast<int>(sleep.count()), nullptr);
    }
  }

  [[nodiscard]] bool can_start() const {
    return !due_.empty() && under_way_.size() < kMostDeliveriesAtOnce;
  }

  void start_deliveries(Time now) {
    while (can_start() && due_.begin()->first <= now) {
      auto delivery =
          std::make_unique<Delivery>(std::move(due_.extract(due_.begin()).mapped()), settings_);
      CURL* handle = delivery->handle();
      curl_multi_add_handle(transfers_, handle);
      under_way_[handle] = std::move(delivery);
    }
  }

  void finish_deliveries() {
    int more = 0;
    while (const CURLMsg* done = curl_multi_info_read(transfers_, &more)) {
      const auto delivery = std::move(under_way_.extract(done->easy_handle).mapped());
      conclude(delivery->parcel(), delivery->outcome(done->data.result));
      curl_multi_remove_handle(transfers_, delivery->handle());
    }
  }

  void conclude(const Parcel& parcel, const Delivery::Outcome& outcome) {
    if (outcome.worth_retrying && parcel.attempts < settings_.attempts) {
      const double pause = std::ldexp(settings_.retry_seconds, parcel.attempts - 1);
      due_.emplace(Time::clock::now() + from_seconds(std::min(pause, kLongestRetrySeconds)),
                   parcel);
      metrics_.webhook_retries.add();
      return;
    }
    --waiting_;
    const bool delivered = outcome.problem.empty();
    metrics_.webhook_events[delivered ? WebhookOutcome::kDelivered : WebhookOutcome::kFailed].add();
    if (delivered) return;
    log_error("the webhook did not take event {} by attempt {}: {}", parcel.name, parcel.attempts,
              outcome.problem);
  }

  Metrics metrics_;
  config::WebhookSettings settings_;
  int most_waiting_;
  std::atomic<int> waiting_{0};
  std::atomic<Time> stop_by_{Time::max()};
  Mailbox<Parcel> arrivals_;
  CURLM* transfers_ = start_curl();
  std::multimap<Time, Parcel> due_;
  std::map<CURL*, std::unique_ptr<Delivery>> under_way_;
  std::thread thread_;
};

Webhook::Webhook(const config::WebhookSettings& settings, int most_waiting)
    : courier_{std::make_unique<Courier>(settings, most_waiting)} {}

Webhook::~Webhook() = default;

void Webhook::post(const Event& event) { courier_->post(event); }

const Metrics& Webhook::metrics() const { return courier_->metrics(); }

}  // namespace sidestep::server
