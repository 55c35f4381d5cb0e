#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/webhook/backlog.hpp"

namespace sidestep::server {

/// Events wait in the store, and only a window of the soonest due is at hand. Each exchange with
/// the store records a batch of attempts and reads that window afresh, and there is one at a time.
class StoredBacklog final : public Backlog {
 public:
  /// Sets `store.on_events`. The store must outlive it. Its thread calls `wake`, even afterwards.
  StoredBacklog(StoreQueue& store, std::function<void()> wake);

  Time refresh(Time now) override;
  [[nodiscard]] bool is_current() const override;
  Delivery take() override;
  void settle(Delivery delivery, Verdict verdict) override;
  void make_all_due() override { changes_.makes_all_due = true; }
  [[nodiscard]] EventCounts counts() const override { return counts_; }
  [[nodiscard]] bool close() override;

 private:
  struct Attempt {
    Delivery delivery;  ///< Without its body.
    Verdict verdict;
  };

  /// What the store has yet to be told.
  struct Changes {
    std::vector<Attempt> attempts;
    bool makes_all_due = false;
  };

  struct Exchange;

  [[nodiscard]] Time next_exchange() const;
  void start_exchange(Time now);
  void end_exchange(Time now);

  StoreQueue& store_;
  std::function<void()> wake_;
  std::int64_t window_;
  std::shared_ptr<std::atomic<bool>> has_news_ = std::make_shared<std::atomic<bool>>(false);
  Changes changes_{.makes_all_due = true};  ///< A server that starts tries them all at once.
  /// Taken, with no attempt committed yet, so what the store says of them is out of date.
  std::set<std::string> unrecorded_;
  std::shared_ptr<Exchange> exchange_;
  std::future<bool> committed_;
  bool has_more_ = false;  ///< The last window was full.
  Time batch_ends_;
  Time rests_until_;
  EventCounts counts_;
  bool counts_are_stale_ = false;
  Time next_count_;
};

}  // namespace sidestep::server
