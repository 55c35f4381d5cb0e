#pragma once

#include <memory>

#include "config/settings/settings.hpp"
#include "server/sessions/reports.hpp"

namespace sidestep::server {

/// Posts events to the game's backend from a thread of its own; see docs/events.md.
class Webhook {
 public:
  /// Holds at most `most_waiting` events, those under way included.
  Webhook(const config::WebhookSettings& settings, int most_waiting);
  /// Gives what is waiting a few seconds to get through.
  ~Webhook();

  /// Never waits. Only one thread may call it.
  void post(const Event& event);

  [[nodiscard]] const Metrics& metrics() const;

 private:
  class Sender;
  std::unique_ptr<Sender> sender_;
};

}  // namespace sidestep::server
