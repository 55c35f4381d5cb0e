#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "sim/predict/plane_smoother.hpp"
#include "sim/predict/replica.hpp"

namespace sidestep::sim {

/// Chooses which of a replica's entities are drawn from the prediction, and smooths their steps
/// and corrections.
class PoseTracker {
 public:
  enum class Change : std::uint8_t { kAny, kSolidity };

  /// `replica` must outlive this.
  PoseTracker(const Replica& replica, Microseconds tick_length)
      : replica_{&replica}, tick_length_{tick_length} {}

  /// Calls `act`, and from then on follows each entity that it changes in that way.
  template <class Act>
  void follow_changes(Change change, Microseconds now, Act act) {
    note_looks();
    act();
    follow_changed(change, now);
  }

  /// After an input has been played.
  void show_step(Microseconds now);
  /// After a snapshot, once the inputs have been played again. True if the player was not where
  /// they had been predicted to be.
  bool show_snapshot(std::uint32_t own, bool server_jumped, Microseconds now);
  void forget();

  [[nodiscard]] std::optional<Pose> pose(std::uint32_t id, Microseconds now) const;
  [[nodiscard]] const PlaneSmoother& planes() const { return planes_; }

 private:
  /// What can be seen of an entity.
  struct Look {
    Offset corner;
    Fixed elevation;
    LevelId level = 0;
    std::uint32_t jumps = 0;
    bool present = false;
    bool solid = false;
    friend bool operator==(const Look&, const Look&) = default;
  };

  /// An entity that is drawn from the prediction.
  struct Followed {
    Look look;
    Smoother smoother{look.corner};
    Smoother height{{look.elevation, {}}};
    Microseconds touched = 0;  ///< When the player last affected it.

    /// False if it has gone or jumped, so that there is nothing to smooth.
    bool update(const Look& latest, bool jumped);
  };

  [[nodiscard]] const Entity* find(std::uint32_t id) const;
  [[nodiscard]] static Look look_at(const Entity* entity);
  [[nodiscard]] const World& world() const { return replica_->world(); }
  void note_looks();
  void follow_changed(Change change, Microseconds now);
  void follow_platforms(Microseconds now);

  const Replica* replica_;
  Microseconds tick_length_;
  std::uint32_t own_ = 0;
  std::map<std::uint32_t, Followed> followed_;
  std::vector<std::pair<std::uint32_t, Look>> before_;
  PlaneSmoother planes_;
};

}  // namespace sidestep::sim
