#pragma once

#include "sim/game/game.hpp"
#include "sim/kernel/state.hpp"
#include "sim/sectors/moves.hpp"

namespace sidestep::sim {

/// A game's sector levels as they are now: the shared maps, and what this world has made of them.
/// Every line and sector that it is given must be one that it `has`.
class LiveSectors {
 public:
  explicit LiveSectors(const Game& game);

  [[nodiscard]] const sectors::Layout& layout(LevelId level) const { return *layouts_[level]; }
  [[nodiscard]] sectors::Space space(LevelId level, const sectors::Bodies* bodies = nullptr) const {
    return {layout(level), planes_[level], bodies};
  }
  [[nodiscard]] const sectors::MapLine& line(Line which) const {
    return layout(which.level).line(which.index);
  }

  [[nodiscard]] bool has(LevelId level) const { return level < layouts_.size(); }
  [[nodiscard]] bool has(Sector which) const {
    return has(which.level) && which.index < planes_[which.level].size();
  }
  [[nodiscard]] bool has(Line which) const {
    return has(which.level) && which.index < layout(which.level).map().lines.size();
  }

  [[nodiscard]] SectorState state_of(Sector which) const;
  /// Moves no bodies.
  void set(const SectorState& state);
  /// For trying out a change: only `space` shows it, and it must be undone or `set`.
  void try_out(const SectorState& state) {
    planes_[state.sector.level][state.sector.index] = {state.floor, state.ceiling};
  }

  [[nodiscard]] int special_of(Line which) const;
  void spend(Line which);

  /// Each is by level and then index.
  [[nodiscard]] std::span<const SectorState> overlay() const { return overlay_; }
  [[nodiscard]] std::span<const Line> spent_lines() const { return spent_; }
  [[nodiscard]] std::vector<SectorState> take_changes();

  void save(WorldState& state) const;
  /// False, with nothing changed, if the state is out of order or does not suit the maps.
  [[nodiscard]] bool restore(const WorldState& state);

 private:
  [[nodiscard]] SectorState as_loaded(Sector which) const;

  std::vector<std::shared_ptr<const sectors::Layout>> layouts_;  ///< By level, as is `planes_`.
  std::vector<std::vector<sectors::Planes>> planes_;
  std::vector<SectorState> overlay_;
  std::vector<Sector> changes_;
  std::vector<Line> spent_;
};

}  // namespace sidestep::sim
