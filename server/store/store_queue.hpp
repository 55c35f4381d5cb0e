#pragma once

#include "server/sessions/reports.hpp"
#include "server/store/database.hpp"

namespace sidestep::server {

/// Something to be done in the store, whole or not at all, after all that was posted before it.
struct StoreJob {
  /// Runs in a transaction, on the store's thread. It may run again, if that is not committed.
  std::function<void(Database&)> work;
  /// Is called once, on that thread: with nothing if the work has been committed, or else with why
  /// it never will be.
  std::function<void(const std::optional<Refusal>& failure)> done = [](const auto&) {};
  bool outlasts_outage = true;  ///< If not, it fails while the store is down.
  bool is_urgent = true;        ///< If not, it waits a moment for others to share its transaction.
};

template <class Result>
using StoreOutcome = std::variant<Result, Refusal>;

/// All that the store's thread shares with the others. Nobody waits for it.
struct StoreQueue {
  explicit StoreQueue(const config::Settings& chosen) : settings{chosen} {}

  /// For any thread.
  void post(StoreJob job) {
    const bool is_urgent = job.is_urgent;
    jobs.post(std::move(job));
    if (is_urgent) has_urgent_job = true;
    wake_store();
  }

  /// Posts `work`, which fails while the store is down. Its outcome is given to `then`, on the I/O
  /// thread. That is late while the store is stalled, so the caller needs a deadline of its own.
  template <class Result>
  void ask(const std::function<StoreOutcome<Result>(Database&)>& work,
           const std::function<void(StoreOutcome<Result>&, Time now)>& then) {
    const auto outcome = std::make_shared<StoreOutcome<Result>>();
    post({.work = [outcome, work](Database& database) { *outcome = work(database); },
          .done =
              [this, outcome, then](const std::optional<Refusal>& failure) {
                if (failure) *outcome = *failure;
                report(StoreReply{[outcome, then](Time now) { then(*outcome, now); }});
              },
          .outlasts_outage = false});
  }

  /// Tells the I/O thread.
  void report(Report what) {
    reports.post(std::move(what));
    wake_io();
  }

  const config::Settings& settings;
  Mailbox<StoreJob> jobs;
  std::atomic<bool> has_urgent_job{false};
  Mailbox<Report> reports;
  Metrics metrics;  ///< The store thread's.

  // Set these before any thread starts.
  std::function<void()> wake_store = [] {};
  std::function<void()> wake_io = [] {};
  /// Is called on the store's thread when it has committed events for the webhook.
  std::function<void()> on_events = [] {};
};

}  // namespace sidestep::server
