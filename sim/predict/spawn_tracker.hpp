#pragma once

#include "sim/characters/tick.hpp"
#include "sim/predict/replica.hpp"

namespace sidestep::sim {

/// Follows what the player spawns, from the input that first spawns it until snapshots take over.
///
/// Each has a provisional id, which stays the same however often that input is played again. Once
/// the server has named it, it is carried from snapshot to snapshot, with all that they leave out,
/// such as its walk. It is let go when it comes to rest, or when the server goes on disagreeing.
class SpawnTracker {
 public:
  struct Spawn {
    std::uint32_t provisional_id = 0;
    std::uint32_t id = 0;  ///< The server's, once that is known.
    EntityKindId kind = 0;
    bool is_shot = false;
    std::uint32_t sequence = 0;  ///< Of the input that spawns it.
    bool is_spawned = false;     ///< Since the last snapshot.

    std::vector<SpawnState> states;  ///< Since the last snapshot, until it was gone.
    std::uint32_t gone_tick = UINT32_MAX;

    std::uint32_t named_tick = 0;
    std::uint32_t seen_tick = 0;  ///< Of the last snapshot that had it; 0 if none has.
    Position seen_at;
    std::uint32_t moved_tick = 0;  ///< When it was last seen to move.
    int misses = 0;                ///< Snapshots in a row that had it elsewhere.
  };

  explicit SpawnTracker(int tick_rate) : tick_rate_{static_cast<std::uint32_t>(tick_rate)} {}

  /// For each snapshot, before the replica is reset. Gives those of `seen` that are carried their
  /// `spawn`, and adds any that the view has yet to show.
  void reconcile(std::uint32_t tick, std::uint32_t last_input, const OwnState& own,
                 std::vector<VisibleEntity>& seen);
  /// After each input that is played, with what it has spawned.
  void name(std::span<const PlayerSpawn> spawned, std::uint32_t sequence, Replica& replica);
  /// After that, and after each reset.
  void record(const Replica& replica);
  void forget() { spawns_.clear(); }

  /// Oldest first. Some may be gone.
  [[nodiscard]] std::span<const Spawn> all() const { return spawns_; }
  /// Takes either of its ids. Null if there is none.
  [[nodiscard]] const Spawn* find(std::uint32_t id) const;

 private:
  void learn_ids(std::uint32_t tick, std::uint32_t last_sequence, std::span<const SpawnRun> runs);
  /// These two give false if it is to be let go.
  bool carry_unseen(Spawn& spawn, std::uint32_t tick, std::vector<VisibleEntity>& seen) const;
  bool carry_seen(Spawn& spawn, std::uint32_t tick, VisibleEntity& seen) const;

  std::uint32_t tick_rate_;
  std::vector<Spawn> spawns_;
  std::uint32_t last_provisional_id_ = 1U << 31;
  std::uint32_t last_named_id_ = 0;
};

}  // namespace sidestep::sim
