#include "server/store/store.hpp"

#include <algorithm>

#include "server/core/log.hpp"
#include "server/store/schema.hpp"

namespace sidestep::server {

Store::Store(Connector connect, const config::Settings& settings)
    : connect_{std::move(connect)}, database_{connect_()}, queue_{settings} {
  database_->lock();
  run_now([this](Database& database) {
    migrate(database);
    const Row row =
        database
            .query("UPDATE sidestep_store SET epoch = epoch + 1 RETURNING id, epoch, transactions")
            .at(0);
    id_ = row[0];
    epoch_ = std::stoll(row[1]);
    transactions_ = std::stoll(row[2]);
  });
}

void Store::run_now(const std::function<void(Database&)>& work) {
  database_->begin();
  work(*database_);
  database_->commit();
}

bool Store::run() {
  queue_.has_urgent_job = false;
  for (StoreJob& job : queue_.jobs.take_all()) waiting_.push_back(std::move(job));
  // A connection may have been cut long ago, while it was idle.
  for (int tries = database_ ? 2 : 1; !waiting_.empty() && state_ != State::kLost; --tries) {
    try {
      run_jobs();
    } catch (const StoreDown& error) {
      database_.reset();
      if (tries > 1) continue;
      note_outage(error);
      break;
    }
  }
  return waiting_.empty();
}

void Store::run_jobs() {
  if (!database_) reconnect();
  // Once a transaction has been rejected, they go one at a time, to find which is at fault.
  for (std::size_t count = waiting_.size(); !waiting_.empty();) {
    try {
      commit_first(count);
    } catch (const StoreDown&) {
      throw;
    } catch (const std::exception& error) {
      in_doubt_ = 0;
      database_->roll_back();
      if (std::exchange(count, 1) > 1) continue;
      queue_.metrics.store_failures.add();
      log_error("the store rejected a change: {}", error.what());
      finish_first(
          1, Refusal{Cause::kStoreUnavailable, "the store rejected it; the server's log says why"});
    }
  }
  if (state_.exchange(State::kUp) == State::kDown) log_info("the store is back");
}

// Once it has the lock, the last connection's transaction has ended one way or the other.
void Store::reconnect() {
  database_ = connect_();
  const auto read_count = [this] {
    const std::vector<Row> rows = database_->query(
        "SELECT transactions FROM sidestep_store WHERE id = $1 AND epoch = $2", {id_, epoch_});
    if (rows.empty()) lose("another server has taken it over, or it has been replaced");
    return std::stoll(rows[0][0]);
  };
  read_count();
  database_->lock();
  const std::int64_t count = read_count();
  const std::size_t were_in_doubt = std::exchange(in_doubt_, 0);
  if (count == transactions_) return;
  if (count != transactions_ + 1 || were_in_doubt == 0) {
    lose("it has been set back to an earlier state");
  }
  ++transactions_;
  finish_first(were_in_doubt, std::nullopt);
}

void Store::commit_first(std::size_t count) {
  database_->begin();
  if (database_
          ->query("UPDATE sidestep_store SET transactions = transactions + 1"
                  " WHERE epoch = $1 AND transactions = $2 RETURNING transactions",
                  {epoch_, transactions_})
          .empty()) {
    lose("another server has taken it over, or it has been set back");
  }
  for (std::size_t at = 0; at < count; ++at) waiting_[at].work(*database_);
  in_doubt_ = count;
  database_->commit();
  in_doubt_ = 0;
  ++transactions_;
  queue_.metrics.store_transactions.add();
  finish_first(count, std::nullopt);
}

void Store::finish_first(std::size_t count, const std::optional<Refusal>& failure) {
  for (; count > 0; --count) {
    waiting_.front().done(failure);
    waiting_.pop_front();
  }
}

void Store::note_outage(const StoreDown& error) {
  queue_.metrics.store_failures.add();
  if (state_ == State::kUp) {
    state_ = State::kDown;
    log_error("the store is down, and what rooms produce waits for it: {}", error.what());
  }
  const auto gives_up = [](const StoreJob& job) {
    if (!job.outlasts_outage) {
      job.done(Refusal{Cause::kStoreUnavailable, "the store is down or full; try again later"});
    }
    return !job.outlasts_outage;
  };
  const auto sure = waiting_.begin() + static_cast<std::ptrdiff_t>(in_doubt_);
  waiting_.erase(std::remove_if(sure, waiting_.end(), gives_up), waiting_.end());
}

void Store::lose(const char* why) {
  log_error("this server can commit nothing more to the store: {}", why);
  state_ = State::kLost;
  throw StoreDown{why};
}

}  // namespace sidestep::server
