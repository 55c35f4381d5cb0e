#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/characters/appearance.hpp"
#include "sim/players/intent.hpp"
#include "sim/predict/plane_smoother.hpp"
#include "sim/predict/replica.hpp"
#include "sim/predict/smoother.hpp"

namespace sidestep::sim {

/// Where to draw an entity. Positions are those of its box's corner.
struct Pose {
  Offset shown;
  Offset predicted;  ///< Where the newest input leaves it.
  Facing facing = Facing::kSouth;
  LevelId level = 0;
  bool present = true;  ///< False if it has been picked up.
  bool solid = false;   ///< A door is not while it is open.
  Fixed elevation;      ///< As shown.
  Fixed predicted_elevation;
  Appearance appearance;  ///< Of the player. All 0 for anything else.
};

/// Runs one player's inputs ahead of the server, by the server's own rules. predict.h gives the
/// contract of each call, and docs/prediction.md the whole picture.
class Predictor {
 public:
  explicit Predictor(Rules rules);

  void input(std::uint32_t sequence, const Intent& intent, Microseconds now);
  bool set_tile(std::uint32_t tick, const Tile& tile) { return replica_.set_tile(tick, tile); }
  bool set_plane(std::uint32_t tick, std::string_view state);
  bool spend_line(std::uint32_t tick, Line line) {
    return replica_.sectors().spend_line(tick, line);
  }

  bool see(std::uint32_t id, Point corner, int elevation, Facing facing, std::string_view body);
  bool reconcile(std::uint32_t entity, std::uint32_t tick, std::uint32_t last_input, Point corner,
                 std::string_view own, Microseconds now);

  [[nodiscard]] std::optional<Pose> pose(std::uint32_t id, Microseconds now) const;
  [[nodiscard]] std::optional<ShownHeights> planes(std::uint32_t sector, Microseconds now) const {
    return planes_.at(world(), sector, now);
  }
  [[nodiscard]] std::uint32_t corrections() const { return corrections_; }
  [[nodiscard]] const World& world() const { return replica_.world(); }

 private:
  struct Sent {
    std::uint32_t sequence = 0;
    Intent intent;
  };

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
  void play(const Intent& intent, Microseconds now);
  template <class Act, class Matters>
  void follow_changes(Act act, Matters matters, Microseconds now);
  void follow_platforms(Microseconds now);
  void show_step(Microseconds now);
  void show_corrections(bool server_jumped, Microseconds now);
  void stop();

  Rules rules_;
  Microseconds tick_length_;
  Replica replica_;
  std::vector<VisibleEntity> seen_;

  std::deque<Sent> unapplied_;
  Intent last_applied_;
  std::uint32_t stand_ins_ = 0;  ///< The server's, less those that have been matched with inputs.

  std::uint32_t own_ = 0;  ///< 0 while nothing is predicted.
  std::uint32_t server_jumps_ = 0;
  std::map<std::uint32_t, Followed> followed_;
  std::vector<std::pair<std::uint32_t, Look>> before_;
  PlaneSmoother planes_;
  std::uint32_t corrections_ = 0;
};

}  // namespace sidestep::sim
