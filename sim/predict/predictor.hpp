#pragma once

#include <memory>

#include "sim/characters/appearance.hpp"
#include "sim/core/intent.hpp"
#include "sim/core/value.hpp"
#include "sim/game/sectors/sector_map.hpp"
#include "sim/kernel/thing.hpp"

namespace sidestep::sim {

class PoseTracker;
class PredictedScript;
class Replica;
class SpawnTracker;
struct Behaviours;
struct Entity;
struct Game;
struct PlayerRecord;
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
  Appearance appearance;             ///< Of the player. All 0 for anything else.
  std::uint32_t provisional_id = 0;  ///< If the player has spawned it; see `PredictedSpawn`.
  /// A shot keeps pace with other entities as they are drawn, and not with the player.
  bool is_shot = false;
};

/// Something that the player has spawned. Its `pose` goes by either id.
struct PredictedSpawn {
  std::uint32_t provisional_id = 0;
  std::uint32_t id = 0;  ///< 0 until the server has given it one.
  EntityId entity;       ///< In the predictor's world. Null once it is gone from the map.
};

/// What a script may read of an entity, beyond what it takes to collide with it.
struct EntityDetails {
  Table properties;
  Appearance looks;
  std::uint32_t container = 0;
  std::string name;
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
  /// For the entity that `see` has just taken. Keys need the player's own, and a script all.
  void describe(EntityDetails details);
  bool reconcile(std::uint32_t entity, std::uint32_t tick, std::uint32_t last_input, Point corner,
                 std::string_view own, Microseconds now);

  [[nodiscard]] std::optional<Pose> pose(std::uint32_t id, Microseconds now) const;
  [[nodiscard]] std::optional<sectors::Planes> planes(std::uint32_t sector, Microseconds now) const;
  /// The sectors of the player's level that have left their map's heights, in rising order.
  [[nodiscard]] std::vector<std::uint32_t> moved_sectors() const;
  [[nodiscard]] std::uint32_t corrections() const { return corrections_; }
  /// How the player differed from the server's at the last correction, for a person to read. Empty
  /// if they did not, so that it was something around them.
  [[nodiscard]] const std::string& difference() const { return difference_; }
  /// Those that the prediction still speaks for, oldest first.
  [[nodiscard]] std::vector<PredictedSpawn> spawns() const;
  /// The input that fired the oldest shot that is flying here and that no snapshot has shown.
  [[nodiscard]] std::optional<std::uint32_t> first_unseen_shot() const;
  [[nodiscard]] const World& world() const;
  /// As the server sent it. That of `world` lacks the behaviours that are not predicted.
  [[nodiscard]] const Game& game() const;

  // For Sidestep's own code, and free to change

  /// The same, and gives its game the public properties that `drawn` has.
  [[nodiscard]] static std::unique_ptr<Predictor> from_rules(std::string_view bytes,
                                                             const Game& drawn);
  [[nodiscard]] World& world_for_script();
  /// Null is none. It must last until it is replaced, which only a snapshot should follow.
  void set_script(PredictedScript* script, Behaviours behaviours);
  [[nodiscard]] bool has_script() const { return script_ != nullptr; }

 private:
  struct Sent {
    std::uint32_t sequence = 0;
    Intent intent;  ///< With its presses.
  };

  void add_details(std::span<const std::pair<std::uint32_t, EntityDetails>> details);
  void play(const Sent& sent, Microseconds now);
  void record();
  void stop();

  // This header is installed, and theirs are not.
  std::unique_ptr<const Rules> rules_;
  std::unique_ptr<Replica> replica_;
  std::unique_ptr<SpawnTracker> spawns_;
  std::unique_ptr<PoseTracker> poses_;
  std::vector<VisibleEntity> seen_;
  std::vector<std::pair<std::uint32_t, EntityDetails>> details_;
  std::vector<PlayerRecord> records_;  ///< Since the last snapshot.
  PredictedScript* script_ = nullptr;

  std::vector<Sent> unapplied_;
  Intent last_applied_;
  std::uint32_t stand_ins_ = 0;  ///< The server's, less those that have been matched with inputs.
  std::uint32_t own_ = 0;        ///< 0 while nothing is predicted.
  std::uint32_t server_jumps_ = 0;
  std::uint32_t corrections_ = 0;
  std::string difference_;
};

}  // namespace sidestep::sim
