#include "server/journal/journal_feed.hpp"

#include "server/core/log.hpp"
#include "server/journal/room_codec.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kCheckpointRetry{500};
constexpr std::chrono::seconds kStuckAfter{5};

}  // namespace

void JournalFeed::add_steps(std::string steps) {
  if (!may_post()) return;
  queue_->post({facts_.seed, sizeof(JournalEntry) + steps.size(), StepsEntry{std::move(steps)}});
}

void JournalFeed::add_script(std::shared_ptr<const ScriptSource> script) {
  if (may_post()) queue_->post({facts_.seed, 0, ScriptEntry{std::move(script)}});
}

void JournalFeed::add_checkpoint(SavedRoom room, bool last) {
  *checkpoint_wanted_ = false;
  const std::size_t bytes = sizeof(JournalEntry) + bytes_taken_by(room);
  queue_->post({facts_.seed, bytes,
                CheckpointEntry{facts_, std::move(room), std::exchange(in_gap_, false), last,
                                checkpoint_wanted_}});
}

void JournalFeed::close(std::string last_steps, bool saved) {
  if (!in_gap_) queue_->post({facts_.seed, 0, StepsEntry{std::move(last_steps)}});
  queue_->post({facts_.seed, 0, ClosingEntry{saved}});
}

bool JournalFeed::watch_writer(Time now) {
  const std::uint64_t rounds = queue_->rounds;
  if (std::exchange(rounds_seen_, rounds) != rounds) round_seen_at_ = now;
  writer_is_stuck_ = now - round_seen_at_ > kStuckAfter;
  if (!in_gap_) return false;
  const auto calm_bytes = static_cast<std::size_t>(queue_->settings.queued_bytes / 2);
  if (!writer_is_stuck_ && queue_->queued_bytes <= calm_bytes) return true;
  metrics_->journal_failures[JournalFailure::kSlow].add();
  return false;
}

bool JournalFeed::is_asked_for_checkpoint(Time now) {
  if (in_gap_ || !*checkpoint_wanted_ || now < retry_due_) return false;
  retry_due_ = now + kCheckpointRetry;
  return true;
}

bool JournalFeed::may_post() {
  if (in_gap_) return false;
  const auto most_bytes = static_cast<std::size_t>(queue_->settings.queued_bytes);
  if (!writer_is_stuck_ && queue_->queued_bytes < most_bytes) return true;
  in_gap_ = true;
  metrics_->journal_failures[JournalFailure::kSlow].add();
  log_error("room {} is NOT being recorded: the disk is too slow, and {}", facts_.name,
            writer_is_stuck_ ? "has kept the journals waiting for 5 seconds"
                             : fmt::format("journal.queued_bytes ({}) are waiting", most_bytes));
  return false;
}

}  // namespace sidestep::server
