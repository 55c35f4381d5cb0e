#pragma once

#include "server/journal/seat_table.hpp"
#include "server/store/store_queue.hpp"

namespace sidestep::server {

/// The next of the moments, twice a second, at which all rooms hand over what they have done.
Time next_flush_after(Time now);

/// Commits one room to the store, from the room's thread.
///
/// What is to leave the room waits here, and goes in one transaction with a checkpoint. So the two
/// agree after any crash, with no need to play anything again. While nothing is to leave, a commit
/// has only the steps since the last. One commit is under way at a time, so an outage costs no more
/// memory than what is to leave.
class Committer {
 public:
  /// The simulation and the store must outlive it.
  Committer(RoomId room, RoomFacts facts, const Simulation& simulation, StoreQueue& store);
  ~Committer();

  /// A serialised stored::Steps.
  void add_steps(std::string_view steps);
  /// The steps alone will not lead to the room as it is.
  void need_checkpoint();
  /// Somebody has joined or left.
  void note_seats_changed() { seats_.reset(); }
  /// Somebody is waiting for the next commit.
  void hurry() { is_urgent_ = true; }

  // What is to leave the room. Changes to open saves need no call.

  void emit(Event event);
  void open_save(const std::string& user_id, const sim::Table& save);
  void close_save(const std::string& user_id, const sim::Table& save);
  void take_in(const Profile& transferred);
  void send_off(const Arrival& arrival);
  /// The I/O thread gets it once all that has been handed over is committed.
  void report(Report report);

  /// Call it between steps, after each run of ticks. If it is true, call `commit`.
  [[nodiscard]] bool is_due(Time now);
  /// The steps must be up to date. `events` is how many have been emitted in this tick.
  void commit(const SeatTable& seats, std::uint32_t events);

  /// Whether what is to leave has waited too long, or has grown too large, for the room to go on.
  [[nodiscard]] bool is_held_up() const;

 private:
  struct Commit;
  struct Progress {
    std::atomic<std::uint64_t> commits_ended{0};
    bool has_failed = false;  ///< For the store's thread. Nothing after that may be committed.
  };

  [[nodiscard]] const sim::Table& saves() const;
  [[nodiscard]] bool is_under_way() const { return progress_->commits_ended != commits_begun_; }
  void take_checkpoint(const SeatTable& seats, std::uint32_t events);
  void note_output(std::size_t bytes);

  RoomId room_;
  RoomFacts facts_;
  const Simulation* simulation_;
  StoreQueue* store_;
  std::shared_ptr<Commit> next_;
  std::shared_ptr<Progress> progress_ = std::make_shared<Progress>();
  std::uint64_t commits_begun_ = 0;
  sim::Table committed_saves_;
  std::shared_ptr<const std::string> seats_;  ///< As `seats_field` gives them. Null if out of date.
  std::optional<std::shared_ptr<const ScriptSource>> committed_script_;
  bool needs_checkpoint_ = true;
  bool is_urgent_ = false;
  std::size_t output_bytes_ = 0;  ///< In the next commit.
  bool last_had_output_ = false;
  std::optional<Time> waiting_since_;  ///< Of the oldest output that is not committed.
  Time now_{};                         ///< As of the last `is_due`.
  Time due_{};
  Time next_checkpoint_allowed_{};
};

}  // namespace sidestep::server
