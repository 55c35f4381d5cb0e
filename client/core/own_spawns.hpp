#pragma once

#include "client/core/history.hpp"
#include "client/core/riders.hpp"

namespace sidestep::client {

/// Draws what the player spawns: at once, from the prediction, and later as any other entity is
/// drawn, with no jump between the two and never both.
class OwnSpawns {
 public:
  /// Both must outlive this.
  OwnSpawns(const SessionCore& session, History& history)
      : session_{&session}, history_{&history} {}

  /// For after each snapshot, once the history has it.
  void learn_ids();
  /// `entities` are a frame's, by rising id, with any of the player's spawns as they were in the
  /// past. Those that it takes from the prediction are added to `posed`.
  void lay_over(std::vector<ShownEntity>& entities, SpotsById& posed, Time now);

 private:
  struct Spawn {
    std::optional<ShownEntity> drawn;  ///< As it was last taken from the prediction.
    std::uint32_t id = 0;
    std::uint32_t known_tick = 0;     ///< When the predictor or a snapshot last had it.
    std::optional<Time> handed_over;  ///< When it began to be drawn from the past.
    Spot lead;                        ///< How far ahead of that it was then.
  };

  void draw_predicted(const sim::PredictedSpawn& predicted, const sim::Pose& pose, Spawn& spawn);
  static void draw_from_past(Spawn& spawn, ShownEntity& past, Time now);

  const SessionCore* session_;
  History* history_;
  std::map<std::uint32_t, Spawn> spawns_;  ///< By provisional id.
};

}  // namespace sidestep::client
