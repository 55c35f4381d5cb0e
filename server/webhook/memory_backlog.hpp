#pragma once

#include <atomic>
#include <cstddef>
#include <set>
#include <string_view>

#include "server/webhook/backlog.hpp"

namespace sidestep::server {

/// For a server with no store. An event that it cannot keep is written out whole, with the log.
class MemoryBacklog final : public Backlog {
 public:
  /// Holds at most so many events, those under way included. The metrics must outlive it.
  MemoryBacklog(int most_events, Metrics& metrics) : most_events_{most_events}, metrics_{metrics} {}

  /// For any thread, and so is the next.
  void add(const Event& event);
  /// An event that is written out from now on makes `close` return false.
  void note_drain() { draining_ = true; }

  Time refresh(Time now) override;
  [[nodiscard]] bool is_current() const override { return arrivals_.empty(); }
  void settle(Delivery delivery, Verdict verdict) override;
  void make_all_due() override;
  [[nodiscard]] EventCounts counts() const override;
  [[nodiscard]] bool close() override;

 private:
  void admit(Delivery delivery);
  void write_out(const Delivery& delivery, std::string_view reason);

  int most_events_;
  Metrics& metrics_;
  Mailbox<Delivery> arrivals_;
  std::atomic<bool> draining_{false};
  // These two count those under way too.
  std::multiset<std::int64_t> emitted_ms_;
  std::size_t bytes_ = 0;
  std::int64_t written_out_at_stop_ = 0;
};

}  // namespace sidestep::server
