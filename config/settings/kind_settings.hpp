#pragma once

#include <optional>
#include <string>

#include "config/settings/behaviour_settings.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/value.hpp"

namespace sidestep::config {

// These are in pixels and seconds, and docs/behaviours.md gives their meanings. A map object's
// properties go by the same names, and are laid over its kind's.

using Names = std::vector<std::string>;

/// What is given for one of the settings of characters. Which member counts depends on its unit.
struct GivenTuning {
  std::optional<bool> is_on;
  std::optional<double> number;
  std::string name;
  friend bool operator==(const GivenTuning&, const GivenTuning&) = default;
};

/// [worlds.NAME.player] and [worlds.NAME.kinds.NAME]
struct KindSettings {
  std::string name;
  sim::Size size;             ///< Zero: that of its boxes or its map object, else a default.
  double speed = 0;           ///< Zero: a default, for players and NPCs.
  int lips = -1;              ///< Negative: a third of the shorter side, for players and NPCs.
  std::optional<bool> solid;  ///< Unless set: all but plates and pickups are.
  bool edge_slide = true;
  /// Low and high, in the order of `sim::Heading`. Negative: as `lips`.
  std::array<sim::Size, 4> edge_lips{{{-1, -1}, {-1, -1}, {-1, -1}, {-1, -1}}};
  std::vector<sim::Box> boxes;
  sim::Size bound_offset;
  double step_size = 0;
  sim::Bias bias = sim::Bias::kHorizontal;
  int slope_limit = 4;
  Names layers{"default"};
  Names mask{"*"};
  bool tile_mover = false;
  bool no_way_round = false;
  bool anchored = false;
  sim::Facing facing = sim::Facing::kSouth;
  Names no_entry;
  Names no_exit;
  int depth = -1;  ///< Negative: a default, by the kind of world; so is `step_height`.
  int step_height = -1;
  int elevation = 0;  ///< Above the floor, when a map places it.
  bool one_way = false;
  std::optional<bool> falls;  ///< Unless set: pushables and NPCs do.
  Names thing_types;          ///< Numbers.

  std::optional<bool> character;    ///< Unless set: if any of `tuning` is given.
  std::vector<GivenTuning> tuning;  ///< Empty, or in the order of `character_table`.

  BehaviourSettings behaviours;

  sim::Table data;
  sim::Table properties;
};

/// [worlds.NAME.tiles.NAME]
struct TileSettings {
  std::string name;
  std::optional<bool> solid;  ///< Unless set: as the map's rules say.
  Names layers{"default"};
  bool no_way_round = false;
  Names no_entry;
  Names no_exit;
  std::string redirect;       ///< A heading, as is `conveyor`.
  int redirect_distance = 0;  ///< Zero: one tile.
  std::string teleport;
  std::string conveyor;
  double conveyor_speed = -1;  ///< Negative: two tiles a second.
  /// Unless set, these three go by the tile's name or its layer's, in side view.
  std::optional<bool> one_way;
  std::optional<bool> ladder;
  std::optional<bool> water;
  double grip = 1;
  double pace = 1;
  int height = 0;
  std::string ramp;   ///< A heading: the way uphill.
  int ramp_rise = 0;  ///< Zero: a default, by the kind of world.
  sim::Table properties;
};

/// [worlds.NAME.areas.NAME]
struct AreaSettings {
  std::string name;
  sim::Table properties;
};

}  // namespace sidestep::config
