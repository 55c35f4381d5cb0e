#pragma once

#include <deque>

#include "server/store/store_queue.hpp"

namespace sidestep::server {

/// Does the jobs of its queue, many to a transaction, and each exactly once. It has no thread or
/// clock, so a test can drive it by hand. Only its queue and its state are for other threads.
class Store {
 public:
  enum class State {
    kUp,
    kDown,
    /// Another server has taken the database, or it has been set back. Nothing more is committed.
    kLost,
  };

  /// Becomes the database's only server, and migrates it. Throws StoreDown, and StoreRejection for
  /// a newer schema. The settings must outlive it.
  Store(Connector connect, const config::Settings& settings);

  /// For before `run`: does the work in a transaction of its own. It throws what a Database does.
  void run_now(const std::function<void(Database&)>& work);

  /// Does all that has been posted. False if some must wait, since the store is down.
  bool run();

  /// It tells this database from any other, for as long as that lasts.
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] StoreQueue& queue() { return queue_; }
  [[nodiscard]] State state() const { return state_; }

 private:
  void run_jobs();
  void reconnect();
  void commit_first(std::size_t count);
  void finish_first(std::size_t count, const std::optional<Refusal>& failure);
  void note_outage(const StoreDown& error);
  [[noreturn]] void lose(const char* why);

  Connector connect_;
  std::unique_ptr<Database> database_;  ///< Null after a failure.
  StoreQueue queue_;
  std::string id_;
  std::int64_t epoch_ = 0;  ///< Each server that starts raises it, which fences the one before.
  std::int64_t transactions_ = 0;  ///< As the database counts them, in each.
  std::deque<StoreJob> waiting_;
  std::size_t in_doubt_ = 0;  ///< How many of those were in a commit whose reply was lost.
  std::atomic<State> state_{State::kUp};
};

}  // namespace sidestep::server
