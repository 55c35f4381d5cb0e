#pragma once

#include "server/journal/committer.hpp"
#include "server/journal/journal_feed.hpp"
#include "server/journal/room_keeping.hpp"

namespace sidestep::server {

/// Turns what happens in one room into steps and checkpoints, for the store and for its journal, on
/// the room's thread. Tell it of each step just after the simulation has taken it.
class Recorder {
 public:
  /// Starts with a checkpoint. `events` is the room's count of those that it has emitted in its
  /// present tick. What it is given by reference must outlive it.
  Recorder(RoomId room, const RoomFacts& facts, const Simulation& simulation,
           const std::vector<SavedSeat>& seats, const std::uint32_t& events, RoomKeeping keeping,
           Metrics& metrics);

  void asked(const Profile& applicant, SeatCounts others);
  /// The profile still has its options and its save.
  void joined(SavedSeat seat);
  void set_connected(PlayerId player, bool connected);
  void commanded(const Command& command);
  void transfer_refused(PlayerId player, const script::TransferRefusal& refusal);
  void left(PlayerId player, const std::string& reason, std::span<const HeardMessage> last_words);
  void chatted(PlayerId player, const std::string& text);
  void ticked(std::span<const sim::PlayerIntent> inputs, std::span<const HeardMessage> messages);
  void reloaded();
  void note(const std::string& text);

  /// Hands over the steps without delay, for when the outside is about to hear of their outcome.
  void hurry();
  /// Call it after each run of ticks. It hands over the steps about twice a second.
  void pass_time(Time now);

  /// For just before `close`, unless the room has failed.
  void write_last_checkpoint();
  void close(const std::string& reason, bool saved);

  [[nodiscard]] Committer& committer() { return committer_; }

 private:
  void end_step(stored::Step& step);
  void flush();
  void write_outcome_if_due();
  /// The journal gets it too, unless that is in a gap.
  void write_checkpoint();
  void write_journal_checkpoint(bool last = false);

  const Simulation* simulation_;
  const std::uint32_t* events_;
  std::uint64_t tick_rate_;
  std::uint64_t ticks_per_checkpoint_;
  Committer committer_;
  std::optional<JournalFeed> journal_;
  SeatTable seats_;
  stored::Steps steps_;  ///< Since the last flush.
  std::uint64_t unrepeatable_failures_;
  bool owes_outcome_ = false;  ///< A step since the last checkpoint cannot be repeated.
  Time now_{};                 ///< As of the last `pass_time`.
  Time outcome_due_{};
  Time flush_due_{};
};

}  // namespace sidestep::server
