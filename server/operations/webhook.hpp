#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <mutex>

#include "server/webhook/memory_backlog.hpp"
#include "server/webhook/sender.hpp"

namespace sidestep::server {

/// Posts events to the game's backend from a thread of its own; see docs/events.md.
class Webhook {
 public:
  /// With a store, events wait there, and it must be made before the store's thread starts. What it
  /// is given must outlive it, but that thread may end before or after.
  Webhook(const config::Settings& settings, Metrics& metrics, StoreQueue* store = nullptr);
  /// Without `finish`, it delivers no more, and sees to the rest as that would.
  ~Webhook();

  /// Only for a server with no store. It never waits.
  void post(const Event& event);

  /// From now on, an event that is given up counts against `finish`.
  void note_drain();
  /// Call it once, after the last event, while the store's thread still runs. It goes on delivering
  /// for up to `webhook.stop_seconds`. False if there was no store, and any had to be written out.
  [[nodiscard]] bool finish();
  /// Cuts `finish` short, now or when it is called. For any thread, and so is the next.
  void hurry();

  [[nodiscard]] EventCounts counts() const;

 private:
  enum class Phase { kServing, kFinishing, kAbandoned };

  bool run();
  Time step(Time now);
  void deliver_the_rest();

  const config::WebhookSettings& settings_;
  /// The store's thread shares it, to wake ours.
  std::shared_ptr<client::HttpClient> http_ = std::make_shared<client::HttpClient>();
  std::unique_ptr<Backlog> backlog_;
  MemoryBacklog* memory_;  ///< The same, or null.
  Sender sender_;
  std::atomic<Phase> phase_{Phase::kServing};
  std::atomic<bool> hurried_{false};
  mutable std::mutex counts_mutex_;
  EventCounts counts_;
  std::future<bool> thread_;  ///< Its destructor joins the thread.
};

}  // namespace sidestep::server
