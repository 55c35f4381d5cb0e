#include "server/operations/webhook.hpp"

#include <sodium.h>

#include <algorithm>
#include <cmath>
#include <ctime>

#include "config/files/unicode.hpp"
#include "protocol/base64.hpp"
#include "server/core/log.hpp"
#include "server/core/secret.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostDeliveriesAtOnce = 8;
constexpr std::chrono::seconds kLastDeliveries{3};
constexpr double kLongestRetrySeconds = 300;

Delivery delivery_of(const Event& event) {
  using config::json_quoted;
  const std::string timestamp = utc_text("%FT%TZ", std::chrono::system_clock::now());
  return {event.name, "evt_" + make_secret(),
          fmt::format(R"({{"type":{},"timestamp":"{}","world":{},"room":{},"tick":{},"data":{}}})",
                      json_quoted(event.name), timestamp, json_quoted(event.world),
                      json_quoted(event.room), event.tick, event.data)};
}

std::vector<std::uint8_t> signing_key(std::string_view secret) {
  constexpr std::string_view kEncoded = "whsec_";
  if (secret.starts_with(kEncoded)) {
    if (auto key = protocol::from_base64(secret.substr(kEncoded.size()))) return *key;
  }
  return {secret.begin(), secret.end()};
}

/// Those of Standard Webhooks, for one attempt.
std::vector<std::string> signed_headers(const Delivery& delivery, std::string_view secret) {
  const std::string now = std::to_string(std::time(nullptr));
  const std::string text = delivery.id + '.' + now + '.' + delivery.body;
  const std::vector<std::uint8_t> key = signing_key(secret);
  std::array<std::uint8_t, crypto_auth_hmacsha256_BYTES> signature{};
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha256_update(&state, reinterpret_cast<const std::uint8_t*>(text.data()),
                                text.size());
  crypto_auth_hmacsha256_final(&state, signature.data());
  return {"webhook-id: " + delivery.id, "webhook-timestamp: " + now,
          "webhook-signature: v1," + protocol::to_base64(signature)};
}

}  // namespace

Webhook::Webhook(const config::Settings& settings, Metrics& metrics)
    : metrics_{metrics},
      settings_{settings.webhook},
      url_{protocol::parse_url(settings_.url).value()},
      most_waiting_{settings.limits.webhook_events},
      thread_{[this] { run(); }} {}

Webhook::~Webhook() {
  stop_by_ = Time::clock::now() + kLastDeliveries;
  http_.wake();
  thread_.join();
  if (waiting_ > 0) log_error("stopping with {} events undelivered", waiting_.load());
}

void Webhook::post(const Event& event) {
  if (waiting_ >= most_waiting_) {
    metrics_.webhook_events[WebhookOutcome::kDropped].add();
    log_error("event {} was not posted: limits.webhook_events ({}) are waiting", event.name,
              most_waiting_);
    return;
  }
  ++waiting_;
  arrivals_.post(delivery_of(event));
  http_.wake();
}

void Webhook::run() {
  const auto can_start = [&] { return !due_.empty() && http_.under_way() < kMostDeliveriesAtOnce; };
  for (;;) {
    const Time now = Time::clock::now();
    const Time stop_by = stop_by_;
    if (stop_by != Time::max() && (waiting_ == 0 || now >= stop_by)) return;
    for (Delivery& delivery : arrivals_.take_all()) due_.emplace(now, std::move(delivery));
    while (can_start() && due_.begin()->first <= now) {
      attempt(std::move(due_.extract(due_.begin()).mapped()));
    }
    http_.run(can_start() ? std::min(stop_by, due_.begin()->first) : stop_by);
  }
}

void Webhook::attempt(Delivery delivery) {
  ++delivery.attempts;
  http_.start({.url = url_,
               .method = "POST",
               .json = delivery.body,
               .headers = signed_headers(delivery, settings_.secret),
               .ca_file = settings_.ca_file.string(),
               .keep_alive = true,
               .timeout = from_seconds(settings_.timeout_seconds),
               .most_body_bytes = 0},
              [this, delivery](const auto& response) { conclude(delivery, response); });
}

void Webhook::conclude(const Delivery& delivery, const client::HttpResponse& response) {
  const int status = response.status;
  const bool failed = !response.failure.empty();
  const bool worth_retrying = failed || status >= 500 || status == 408 || status == 429;
  if (worth_retrying && delivery.attempts < settings_.attempts) {
    const double pause = std::ldexp(settings_.retry_seconds, delivery.attempts - 1);
    due_.emplace(Time::clock::now() + from_seconds(std::min(pause, kLongestRetrySeconds)),
                 delivery);
    metrics_.webhook_retries.add();
    return;
  }
  --waiting_;
  const bool delivered = response.is_success();
  metrics_.webhook_events[delivered ? WebhookOutcome::kDelivered : WebhookOutcome::kFailed].add();
  if (delivered) return;
  log_error("the webhook did not take event {} by attempt {}: {}", delivery.name, delivery.attempts,
            failed ? response.failure : fmt::format("it answered {}", status));
}

}  // namespace sidestep::server
