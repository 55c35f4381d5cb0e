#include "config/maps/game/specs.hpp"

#include <algorithm>

#include "config/files/unicode.hpp"
#include "config/maps/level/terrain.hpp"
#include "config/settings/character_table.hpp"
#include "config/settings/table.hpp"
#include "sim/characters/settings.hpp"

namespace sidestep::config {
namespace {

sim::Heading heading_of(std::string_view name) {
  return static_cast<sim::Heading>(std::ranges::find(sim::kHeadingNames, name) -
                                   sim::kHeadingNames.begin());
}

sim::HeadingSet headings_of(const Names& names) {
  sim::HeadingSet set;
  for (const std::string& name : names) set.add(heading_of(name));
  return set;
}

double tiles_a_second(double tiles, const Scale& scale) {
  return tiles * std::min(scale.tile.width, scale.tile.height);
}

sim::Fixed per_tick(double pixels_a_second, const Scale& scale) {
  return sim::Fixed::from_decimal(pixels_a_second / scale.tick_rate);
}

sim::ReadyMade ready_made_of(const KindSettings& kind, const Scale& scale) {
  sim::ReadyMade made = kind.behaviours.ready_made(speed_of(kind, scale), scale.tick_rate);
  made.no_entry = headings_of(kind.no_entry);
  made.no_exit = headings_of(kind.no_exit);
  return made;
}

}  // namespace

bool LayerNames::declare(const Names& layers) {
  for (const std::string& name : layers) {
    if (name.starts_with('!') || bit_of(name) != 0) continue;
    if (names_.size() == kMost) return false;
    names_.push_back(name);
  }
  return true;
}

sim::LayerSet LayerNames::bit_of(std::string_view name) const {
  if (name == "*") return sim::kAllLayers;
  const auto found = std::ranges::find(names_, fold(name), fold);
  return found == names_.end() ? 0 : sim::LayerSet{1} << (found - names_.begin());
}

sim::LayerSet LayerNames::set_of(const Names& layers) const {
  const auto is_exception = [](const std::string& name) { return name.starts_with('!'); };
  sim::LayerSet in =
      !layers.empty() && std::ranges::all_of(layers, is_exception) ? sim::kAllLayers : 0;
  sim::LayerSet out = 0;
  for (const std::string& name : layers) {
    (is_exception(name) ? out : in) |= bit_of(name.substr(is_exception(name) ? 1 : 0));
  }
  return in & ~out;
}

sim::EntityKind to_entity_kind(const KindSettings& kind, const Scale& scale,
                               const LayerNames& layers) {
  const bool has_gravity = scale.world != sim::WorldKind::kTopDown;
  const sim::EntitySpec spec{
      .size = size_of(kind, scale),
      .solid = kind.solid.value_or(!kind.behaviours.has(sim::trait::kNotSolid)),
      .edge_slide = kind.edge_slide,
      .bias = kind.bias,
      .slope_limit = static_cast<std::uint8_t>(kind.slope_limit),
      .lips = lips_of(kind, scale),
      .step_size = sim::Fixed::from_decimal(kind.step_size),
      .speed = per_tick(speed_of(kind, scale), scale),
      .bound_offset = {kind.bound_offset.width, kind.bound_offset.height},
      .layers = layers.set_of(kind.layers),
      .mask = layers.set_of(kind.mask),
      .tile_mover = kind.tile_mover,
      .no_way_round = kind.no_way_round || kind.behaviours.has(sim::trait::kNoWayRound),
      .anchored = kind.anchored || kind.behaviours.has(sim::trait::kAnchored),
      .boxes = kind.boxes,
      .depth = depth_of(kind, scale),
      .step_height = step_height_of(kind, scale),
      .one_way = has_gravity && kind.one_way,
      .falls = has_gravity && kind.falls.value_or(kind.behaviours.has(sim::trait::kFalls))};
  sim::EntityKind made{kind.name, spec, ready_made_of(kind, scale), kind.data, kind.properties};
  if (is_character(kind)) made.tuning = sim::tuning_of(character_of(kind, scale), scale.tick_rate);
  return made;
}

sim::TileKind to_tile_kind(const TileSettings& tile, const Scale& scale, const LayerNames& layers) {
  sim::TileKind kind{.name = tile.name,
                     .no_entry = headings_of(tile.no_entry),
                     .no_exit = headings_of(tile.no_exit),
                     .layers = layers.set_of(tile.layers),
                     .no_way_round = tile.no_way_round,
                     .properties = tile.properties,
                     .ladder = tile.ladder.value_or(false),
                     .water = tile.water.value_or(false),
                     .grip = sim::Fixed::from_decimal(tile.grip)};
  if (scale.world == sim::WorldKind::kIsometric) {
    kind.floor_height = tile.height;
    if (!tile.ramp.empty()) {
      kind.ramp = {heading_of(tile.ramp), tile.ramp_rise > 0 ? tile.ramp_rise : kUnfittedRise};
    }
  }
  if (!tile.redirect.empty()) {
    const sim::Heading way = heading_of(tile.redirect);
    const bool is_level = way == sim::Heading::kEast || way == sim::Heading::kWest;
    const int one_tile = is_level ? scale.tile.width : scale.tile.height;
    kind.behaviour =
        sim::Redirect{way, tile.redirect_distance > 0 ? tile.redirect_distance : one_tile};
  } else if (!tile.conveyor.empty()) {
    const double speed = tile.conveyor_speed >= 0 ? tile.conveyor_speed : tiles_a_second(2, scale);
    kind.behaviour = sim::Conveyor{heading_of(tile.conveyor), per_tick(speed, scale)};
  }
  return kind;
}

}  // namespace sidestep::config
