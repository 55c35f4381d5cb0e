#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "sim/predict/predictor.hpp"
#include "sim/predict/spawn_tracker.hpp"

namespace sidestep::sim {

/// How long a correction takes to fade.
inline constexpr Microseconds kCorrectionTime = 200'000;

/// Turns a position that changes in steps into one that can be drawn at any time.
class Smoother {
 public:
  explicit Smoother(Offset place) : target_{place} {}

  /// A step: goes evenly from where it is shown now, and arrives after `duration`.
  void glide_to(Offset place, Microseconds now, Microseconds duration) {
    retarget(step_, place, now, duration);
  }

  /// It was really there all along. What is shown does not change now, and catches up.
  void correct_to(Offset place, Microseconds now) { retarget(error_, place, now, kCorrectionTime); }

  [[nodiscard]] Offset at(Microseconds now) const {
    const Offset step = step_.at(now);
    const Offset error = error_.at(now);
    return {target_.x + step.x + error.x, target_.y + step.y + error.y};
  }

 private:
  /// How far the shown position trails, and how that runs down to nothing.
  struct Lag {
    Offset size;
    Microseconds since = 0;
    Microseconds duration = 1;
    bool eases = false;

    [[nodiscard]] Offset at(Microseconds now) const {
      // Few enough parts that a lag as wide as the world does not overflow.
      constexpr std::int64_t kWhole = 1 << 12;
      std::int64_t left =
          kWhole - std::clamp<Microseconds>(now - since, 0, duration) * kWhole / duration;
      if (eases) left = left * left / kWhole;
      return {{size.x.raw * left / kWhole}, {size.y.raw * left / kWhole}};
    }
  };

  void retarget(Lag& lag, Offset place, Microseconds now, Microseconds duration) {
    if (place == target_) return;
    constexpr Fixed kWidest = Fixed::from_pixels(std::int64_t{4} * kMaxPixel);
    const Offset left = lag.at(now);
    for (const Axis axis : {Axis::kHorizontal, Axis::kVertical}) {
      lag.size[axis] = std::clamp(left[axis] + target_[axis] - place[axis], -kWidest, kWidest);
    }
    lag.since = now;
    lag.duration = std::max<Microseconds>(duration, 1);
    target_ = place;
  }

  Offset target_;
  Lag step_;
  Lag error_{.eases = true};
};

/// Chooses which of a replica's entities are drawn from the prediction, and smooths their steps
/// and corrections. It smooths floors and ceilings alike, so that a rider stays on its lift.
class PoseTracker {
 public:
  enum class Change : std::uint8_t { kAny, kSolidity };

  /// `replica` and `spawns` must outlive this.
  PoseTracker(const Replica& replica, const SpawnTracker& spawns, Microseconds tick_length)
      : replica_{&replica}, spawns_{&spawns}, tick_length_{tick_length} {}

  void note_looks();
  /// From now on follows each entity that has changed in that way since `note_looks`.
  void follow_changed(Change change, Microseconds now);

  /// After an input has been played.
  void show_step(Microseconds now);
  /// After a snapshot, once the inputs have been played again. True if the player was not where
  /// they had been predicted to be.
  bool show_snapshot(std::uint32_t own, bool server_jumped, Microseconds now);
  void forget();

  [[nodiscard]] std::optional<Pose> pose(std::uint32_t id, Microseconds now) const;
  /// Nothing if the player's level has no such sector, or before the first snapshot.
  [[nodiscard]] std::optional<sectors::Planes> planes(std::uint32_t sector, Microseconds now) const;
  [[nodiscard]] std::vector<std::uint32_t> moved_sectors() const;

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
    bool is_spawn = false;

    /// False if it has gone or jumped, so that there is nothing to smooth.
    bool update(const Look& latest, bool jumped);
  };

  [[nodiscard]] const Entity* find(std::uint32_t id) const {
    return world().find(replica_->find(id));
  }
  [[nodiscard]] static Look look_at(const Entity* entity);
  [[nodiscard]] const World& world() const { return replica_->world(); }
  void follow_platforms(Microseconds now);
  void follow_spawns(Microseconds now);
  /// Brings `planes_` up to date with the player's level. False if there is no player.
  bool follow_planes();
  [[nodiscard]] Offset heights_of(std::uint32_t sector) const;

  const Replica* replica_;
  const SpawnTracker* spawns_;
  Microseconds tick_length_;
  std::uint32_t own_ = 0;
  std::map<std::uint32_t, Followed> followed_;
  std::vector<std::pair<std::uint32_t, Look>> before_;
  std::optional<LevelId> level_;
  /// Of each sector of `level_` that has ever left its map's heights: x is its floor, y its
  /// ceiling.
  std::map<std::uint32_t, Smoother> planes_;
};

}  // namespace sidestep::sim
