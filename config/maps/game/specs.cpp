#include "config/maps/game/specs.hpp"

#include <algorithm>

#include "config/files/unicode.hpp"
#include "config/maps/level/terrain.hpp"
#include "config/settings/table.hpp"
#include "sim/characters/settings.hpp"
#include "sim/core/boxes.hpp"

namespace sidestep::config {
namespace {

// What levels in WADs are built for.
constexpr sim::Size kSectorBody{32, 32};
constexpr int kSectorDepth = 56;
constexpr int kSectorStep = 24;

int shorter_side(sim::Size size) { return std::min(size.width, size.height); }

int eighths_of(int side, int eighths) { return std::max(side * eighths / 8, 1); }

// What a kind is like where its settings do not say, by the kind of world and the size of a tile.

sim::Size size_of(const KindSettings& kind, const Scale& scale) {
  if (const auto stated = stated_size(kind)) return *stated;
  if (scale.world == sim::WorldKind::kSectors) return kSectorBody;
  if (!is_a_walker(kind) || kind.tile_mover || scale.settings.tile_movers) return scale.tile;
  const bool is_upright = scale.world == sim::WorldKind::kSideView;
  return {eighths_of(scale.tile.width, 6), eighths_of(scale.tile.height, is_upright ? 7 : 6)};
}

/// The body to which a character's defaults are scaled. One that takes its size from the tiles is
/// small, so as to fit between them, but must still jump onto three of them in side view.
sim::Size yardstick(const KindSettings& kind, const Scale& scale) {
  sim::Size size = size_of(kind, scale);
  if (!stated_size(kind) && scale.world == sim::WorldKind::kSideView) {
    size.height = eighths_of(scale.tile.height, 11);
  }
  return size;
}

sim::Lips lips_of(const KindSettings& kind, const Scale& scale) {
  const int usual = is_a_walker(kind) ? shorter_side(size_of(kind, scale)) / 3 : 0;
  sim::Lips lips = sim::Lips::all(kind.lips >= 0 ? kind.lips : usual);
  if (scale.world == sim::WorldKind::kSideView) {
    // Only up: nobody wants to slip off a ledge, or to be ducked under one.
    lips[sim::Heading::kSouth] = {};
    lips[sim::Heading::kEast].low = lips[sim::Heading::kWest].low = 0;
  }
  for (std::size_t edge = 0; edge < lips.edges.size(); ++edge) {
    const auto [low, high] = kind.edge_lips[edge];
    if (low >= 0) lips.edges[edge].low = low;
    if (high >= 0) lips.edges[edge].high = high;
  }
  return lips;
}

int depth_of(const KindSettings& kind, const Scale& scale) {
  const bool has_heights =
      scale.world == sim::WorldKind::kIsometric || scale.world == sim::WorldKind::kSectors;
  if (!has_heights) return 0;
  if (kind.depth >= 0) return kind.depth;
  if (kind.behaviours.has(sim::trait::kEndlessDepth)) return 0;
  if (kind.behaviours.has(sim::trait::kFlat)) return eighths_of(scale.tile.height, 2);
  const int side = shorter_side(size_of(kind, scale));
  return is_a_walker(kind) ? side * kSectorDepth / kSectorBody.width : side;
}

int step_height_of(const KindSettings& kind, const Scale& scale) {
  if (scale.world == sim::WorldKind::kTopDown) return 0;
  if (kind.step_height >= 0) return kind.step_height;
  if (scale.world == sim::WorldKind::kSectors) return kSectorStep;
  constexpr int kEnoughForRamps = 2;
  if (is_a_walker(kind)) return eighths_of(scale.tile.height, 2);
  const bool has_ramps = scale.world == sim::WorldKind::kIsometric;
  return has_ramps && kind.behaviours.has(sim::trait::kSlidesUpRamps) ? kEnoughForRamps : 0;
}

/// In pixels a second.
double speed_of(const KindSettings& kind, const Scale& scale) {
  if (kind.speed > 0) return kind.speed;
  const double tile = shorter_side(scale.tile);
  if (kind.behaviours.has(sim::trait::kMoves)) return 2 * tile;
  if (!is_character(kind)) return 0;
  if (scale.world == sim::WorldKind::kTopDown) return 4 * tile;
  return sim::default_speed(scale.world, yardstick(kind, scale));
}

sim::Heading heading_of(std::string_view name) {
  return static_cast<sim::Heading>(std::ranges::find(sim::kHeadingNames, name) -
                                   sim::kHeadingNames.begin());
}

sim::HeadingSet headings_of(const Names& names) {
  sim::HeadingSet set;
  for (const std::string& name : names) set.add(heading_of(name));
  return set;
}

sim::Fixed per_tick(double pixels_a_second, const Scale& scale) {
  return sim::Fixed::from_decimal(pixels_a_second / scale.settings.tick_rate);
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

std::optional<sim::Size> stated_size(const KindSettings& kind) {
  sim::Size size = kind.size;
  for (const sim::Box& box : kind.boxes) {
    size = {std::max(size.width, box.right), std::max(size.height, box.bottom)};
  }
  return size.width > 0 && size.height > 0 ? std::optional{size} : std::nullopt;
}

bool is_a_walker(const KindSettings& kind) {
  return kind.behaviours.has(sim::trait::kWalks) || is_character(kind);
}

sim::CharacterSettings character_of(const KindSettings& kind, const Scale& scale) {
  sim::CharacterSettings usual = sim::default_settings(scale.world, yardstick(kind, scale));
  usual.gravity = scale.settings.gravity.value_or(usual.gravity);
  usual.fall_speed = scale.settings.fall_speed.value_or(usual.fall_speed);
  return tuned(std::move(usual), kind);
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
  const int tick_rate = scale.settings.tick_rate;
  sim::EntityKind made{kind.name, spec,
                       kind.behaviours.ready_made(speed_of(kind, scale), tick_rate), kind.data,
                       kind.properties};
  made.ready_made.no_entry = headings_of(kind.no_entry);
  made.ready_made.no_exit = headings_of(kind.no_exit);
  if (is_character(kind)) made.tuning = sim::tuning_of(character_of(kind, scale), tick_rate);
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
                     .grip = sim::Fixed::from_decimal(tile.grip),
                     .pace = sim::Fixed::from_decimal(tile.pace)};
  if (scale.world == sim::WorldKind::kIsometric) {
    kind.floor_height = tile.height;
    if (!tile.ramp.empty()) {
      kind.ramp = {heading_of(tile.ramp), tile.ramp_rise > 0 ? tile.ramp_rise : kUnfittedRise};
    }
  }
  if (!tile.redirect.empty()) {
    const sim::Heading way = heading_of(tile.redirect);
    const int one_tile = sim::side_along(scale.tile, way);
    kind.behaviour =
        sim::Redirect{way, tile.redirect_distance > 0 ? tile.redirect_distance : one_tile};
  } else if (!tile.conveyor.empty()) {
    const double speed =
        tile.conveyor_speed >= 0 ? tile.conveyor_speed : 2.0 * shorter_side(scale.tile);
    kind.behaviour = sim::Conveyor{heading_of(tile.conveyor), per_tick(speed, scale)};
  }
  return kind;
}

}  // namespace sidestep::config
