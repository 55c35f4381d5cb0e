#pragma once

#include "server/journal/journal_file.hpp"
#include "server/journal/seat_table.hpp"

namespace sidestep::server {

/// Is told what a playback does, just after it is done. This one ignores it all.
class PlaybackObserver {
 public:
  virtual ~PlaybackObserver() = default;

  /// By a join. The same seat may come again, from a checkpoint.
  virtual void seated(const SavedSeat&) {}
  virtual void chatted(const SavedSeat&, const script::Chat&) {}
  virtual void ticked(const sim::TickReport&) {}
  /// Whether the world's hash is the recorded one is for the observer to see.
  virtual void hashed(std::uint64_t /*recorded*/) {}
  /// Before it is used, so that what was left out of it can be put back.
  virtual void checkpoint_read(SavedRoom&) {}
  /// Only for one that steps have led to.
  virtual void checkpoint_reached(const sim::WorldState& /*recorded*/,
                                  const sim::WorldState& /*replayed*/) {}
  /// A step in which the script ran out of time or memory was passed over for its outcome.
  virtual void skipped() {}
};

/// Takes a simulation through a journal's steps. At a checkpoint that differs from where the steps
/// have led, the checkpoint wins. Its members may throw journal::Unreadable.
class Playback {
 public:
  /// Puts the simulation, which must be of the journal's world, at one of `file.checkpoints()`.
  /// All three must outlive it.
  Playback(const JournalFile& file, std::size_t checkpoint, Simulation& simulation,
           PlaybackObserver& observer);
  /// With no file, it has only the records that it is given, which start with a checkpoint.
  Playback(Simulation& simulation, PlaybackObserver& observer)
      : simulation_{&simulation}, observer_{&observer} {}

  /// Call these three only once `advance` is false.
  void give(const journal::Record& record);
  /// In place of a script's record.
  void give(std::shared_ptr<const ScriptSource> script) { script_ = std::move(script); }
  /// In place of a checkpoint that is lost: the steps after it go on from the world as it is.
  void pass_checkpoint() { seats_ = SeatTable{seats()}; }

  /// Takes one step, or passes one record that has none. False at the end.
  bool advance();

  /// From 0 to 1.
  [[nodiscard]] double progress() const {
    return static_cast<double>(next_record_) / static_cast<double>(records_.size());
  }
  [[nodiscard]] std::vector<SavedSeat> seats() const { return seats_.seats(); }
  /// Whether steps are being passed over, for want of the checkpoint that has their outcome.
  [[nodiscard]] bool adrift() const { return adrift_; }

 private:
  void reach(SavedRoom saved);
  void take(const stored::Step& step);
  [[nodiscard]] MessageSource source_of(const StoredMessages& stored) const;
  void hear(const SpokenLine& line) const;
  void join(const stored::Seat& stored);

  std::span<const journal::Record> records_;
  Simulation* simulation_;
  PlaybackObserver* observer_;
  std::size_t next_record_ = 0;
  stored::Steps steps_;
  int next_step_ = 0;
  SeatTable seats_;
  std::shared_ptr<const ScriptSource> script_;  ///< The last one read.
  bool adrift_ = true;                          ///< No step can be taken until a checkpoint.
};

}  // namespace sidestep::server
