#pragma once

#include <memory>

#include "sim/characters/appearance.hpp"
#include "sim/core/intent.hpp"
#include "sim/game/sectors/sector_map.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

class PoseTracker;
class Replica;
struct Game;
struct Rules;
struct VisibleEntity;

/// A time or a length of time, on the caller's clock.
using Microseconds = std::int64_t;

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
  /// Takes `WorldData.rules`. Null if they are damaged, or from a release whose rules differ.
  [[nodiscard]] static std::unique_ptr<Predictor> from_rules(std::string_view bytes);
  explicit Predictor(Rules rules);
  ~Predictor();

  void input(std::uint32_t sequence, const Intent& intent, Microseconds now);
  bool set_tile(std::uint32_t tick, const Tile& tile);
  bool set_plane(std::uint32_t tick, std::string_view state);
  bool spend_line(std::uint32_t tick, Line line);

  bool see(std::uint32_t id, Point corner, int elevation, Facing facing, std::string_view body);
  bool reconcile(std::uint32_t entity, std::uint32_t tick, std::uint32_t last_input, Point corner,
                 std::string_view own, Microseconds now);

  [[nodiscard]] std::optional<Pose> pose(std::uint32_t id, Microseconds now) const;
  [[nodiscard]] std::optional<sectors::Planes> planes(std::uint32_t sector, Microseconds now) const;
  /// The sectors of the player's level that have left their map's heights, in rising order.
  [[nodiscard]] std::vector<std::uint32_t> moved_sectors() const;
  [[nodiscard]] std::uint32_t corrections() const { return corrections_; }
  [[nodiscard]] const World& world() const;
  /// As the server sent it. That of `world` lacks the behaviours that are not predicted.
  [[nodiscard]] const Game& game() const;

 private:
  struct Sent {
    std::uint32_t sequence = 0;
    Intent intent;
  };

  void play(const Intent& intent, Microseconds now);
  void stop();

  // This header is installed, and theirs are not.
  std::unique_ptr<const Rules> rules_;
  std::unique_ptr<Replica> replica_;
  std::unique_ptr<PoseTracker> poses_;
  std::vector<VisibleEntity> seen_;

  std::vector<Sent> unapplied_;
  Intent last_applied_;
  std::uint32_t stand_ins_ = 0;  ///< The server's, less those that have been matched with inputs.
  std::uint32_t own_ = 0;        ///< 0 while nothing is predicted.
  std::uint32_t server_jumps_ = 0;
  std::uint32_t corrections_ = 0;
};

}  // namespace sidestep::sim
