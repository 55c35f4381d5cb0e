#pragma once

#include <optional>

#include "server/core/metrics.hpp"
#include "server/journal/journal_queue.hpp"
#include "server/journal/seat_table.hpp"

namespace sidestep::server {

/// Turns what happens in one room into entries of its journal, on the room's thread. Tell it of
/// each step just after the simulation has taken it. While the disk is behind, it drops entries.
class Recorder {
 public:
  /// Starts with a checkpoint. What it is given by reference must outlive it.
  Recorder(RoomFacts facts, const Simulation& simulation, const std::vector<SavedSeat>& seats,
           JournalQueue& queue, Metrics& metrics);

  void asked(const Profile& applicant, SeatCounts others);
  void joined(const SavedSeat& seat, const std::string& options);
  void set_connected(PlayerId player, bool connected);
  void commanded(const Command& command);
  void left(PlayerId player, const std::string& reason, std::span<const HeardMessage> last_words);
  void chatted(PlayerId player, const std::string& text);
  void ticked(std::span<const sim::PlayerIntent> inputs, std::span<const HeardMessage> messages);
  void reloaded();
  void note(const std::string& text);

  /// Hands over the steps at once, for when the outside is about to hear of their outcome.
  void flush();
  /// Call it after each run of ticks. It hands over the steps about twice a second.
  void pass_time(Time now);

  /// The `last` is for just before `close`, unless the room has failed.
  void write_checkpoint(bool last = false);
  void close(const std::string& reason, bool saved);

 private:
  void end_step(stored::Step& step);
  void write_outcome_if_due();
  /// Starts a gap if it must.
  [[nodiscard]] bool may_post();

  RoomFacts facts_;
  const Simulation* simulation_;
  JournalQueue* queue_;
  Metrics* metrics_;
  std::uint64_t ticks_per_checkpoint_;
  SeatTable seats_;
  stored::Steps steps_;  ///< Since the last flush.
  std::uint64_t unrepeatable_failures_;
  bool owes_outcome_ = false;  ///< A step since the last checkpoint cannot be repeated.
  Time now_{};                 ///< As of the last `pass_time`.
  Time outcome_due_{};
  Time flush_due_{};
  Time retry_due_{};     ///< The soonest that the journal writer can have another checkpoint.
  bool in_gap_ = false;  ///< Only a checkpoint can end it.
  std::optional<std::uint64_t> rounds_seen_;
  Time round_seen_at_;
  bool writer_is_stuck_ = false;
  std::shared_ptr<std::atomic<bool>> checkpoint_wanted_ = std::make_shared<std::atomic<bool>>();
};

}  // namespace sidestep::server
