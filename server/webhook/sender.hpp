#pragma once

#include <cstdint>
#include <list>
#include <random>
#include <vector>

#include "client/native/http_client.hpp"
#include "server/webhook/backlog.hpp"
#include "server/webhook/pacing.hpp"

namespace sidestep::server {

/// Posts a backlog's events as they fall due, and tells it what became of each. It is for one
/// thread, which runs the HTTP client. All that it is given must outlive it.
class Sender {
 public:
  Sender(const config::WebhookSettings& settings, Metrics& metrics, Backlog& backlog,
         client::HttpClient& http);

  /// Starts what is due. Returns when it could next start one, unless an attempt ends first.
  Time start_due(Time now);
  /// Ends all pauses but the one that the receiver has asked for.
  void try_all_now();
  /// Gives the backlog what is under way, as if it had not been tried.
  void cancel_all();

  [[nodiscard]] bool is_idle() const { return under_way_.empty(); }
  /// When the receiver last took an event, or has said that it will be back, if that is later.
  [[nodiscard]] Time last_sign_of_life() const;

 private:
  struct UnderWay {
    Delivery delivery;
    client::HttpClient::RequestId request = 0;
  };

  void start(Delivery delivery, Time now);
  void conclude(Delivery delivery, const client::HttpResponse& response);
  Verdict judge_failure(Delivery& delivery, const client::HttpResponse& response);

  const config::WebhookSettings& settings_;
  Metrics& metrics_;
  Backlog& backlog_;
  client::HttpClient& http_;
  protocol::Url url_;
  std::vector<std::uint8_t> key_;
  Throttle throttle_;
  std::mt19937_64 jitter_;
  std::list<UnderWay> under_way_;
  Time last_delivered_;
};

}  // namespace sidestep::server
