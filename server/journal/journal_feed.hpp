#pragma once

#include <optional>

#include "server/core/metrics.hpp"
#include "server/journal/journal_queue.hpp"

namespace sidestep::server {

/// Hands one room's entries to the journal writer, from the room's thread. While the disk is
/// behind, it drops them, which leaves a gap that only a checkpoint can end.
class JournalFeed {
 public:
  /// The queue and the metrics must outlive it.
  JournalFeed(RoomFacts facts, JournalQueue& queue, Metrics& metrics)
      : facts_{std::move(facts)}, queue_{&queue}, metrics_{&metrics} {}

  /// A serialised stored::Steps.
  void add_steps(std::string steps);
  void add_script(std::shared_ptr<const ScriptSource> script);
  /// It is posted however full the queue is, so in a gap give only one that is asked for.
  void add_checkpoint(SavedRoom room, bool last);
  void close(std::string last_steps, bool saved);

  /// Call it about twice a second. True if a gap may now end.
  [[nodiscard]] bool watch_writer(Time now);
  /// Whether the writer has asked for a checkpoint, to start a file with.
  [[nodiscard]] bool is_asked_for_checkpoint(Time now);
  [[nodiscard]] bool in_gap() const { return in_gap_; }

 private:
  /// Starts a gap if it must.
  [[nodiscard]] bool may_post();

  RoomFacts facts_;
  JournalQueue* queue_;
  Metrics* metrics_;
  Time retry_due_{};  ///< The soonest that the writer can have another checkpoint.
  bool in_gap_ = false;
  std::optional<std::uint64_t> rounds_seen_;
  Time round_seen_at_;
  bool writer_is_stuck_ = false;
  std::shared_ptr<std::atomic<bool>> checkpoint_wanted_ = std::make_shared<std::atomic<bool>>();
};

}  // namespace sidestep::server
