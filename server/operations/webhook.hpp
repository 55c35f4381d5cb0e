#pragma once

#include <atomic>
#include <thread>

#include "client/native/http_client.hpp"
#include "server/sessions/reports.hpp"

namespace sidestep::server {

/// An event as the webhook is sent it. Every attempt has the same id and body.
struct Delivery {
  std::string name;
  std::string id;
  std::string body;
  int attempts = 0;
};

/// Posts events to the game's backend from a thread of its own; see docs/events.md.
class Webhook {
 public:
  /// Holds at most `limits.webhook_events`, those under way included. What it is given must outlive
  /// it.
  Webhook(const config::Settings& settings, Metrics& metrics);
  /// Gives what is waiting a few seconds to get through.
  ~Webhook();

  /// Never waits. Only one thread may call it.
  void post(const Event& event);

 private:
  void run();
  void attempt(Delivery delivery);
  void conclude(const Delivery& delivery, const client::HttpResponse& response);

  Metrics& metrics_;
  const config::WebhookSettings& settings_;
  protocol::Url url_;
  int most_waiting_;
  std::atomic<int> waiting_{0};
  std::atomic<Time> stop_by_{Time::max()};
  Mailbox<Delivery> arrivals_;
  client::HttpClient http_;
  std::multimap<Time, Delivery> due_;
  std::thread thread_;
};

}  // namespace sidestep::server
