#include "config/maps/game/bodies.hpp"

#include <algorithm>

#include "config/settings/character_table.hpp"
#include "sim/characters/settings.hpp"

namespace sidestep::config {
namespace {

// What levels in WADs are built for.
constexpr sim::Size kSectorBody{32, 32};
constexpr int kSectorDepth = 56;
constexpr int kSectorStep = 24;

int shorter_side(sim::Size size) { return std::min(size.width, size.height); }

int eighths_of(int side, int eighths) { return std::max(side * eighths / 8, 1); }

/// The body to which a character's defaults are scaled. One that takes its size from the tiles is
/// small, so as to fit between them, but must still jump onto three of them in side view.
sim::Size yardstick(const KindSettings& kind, const Scale& scale) {
  sim::Size size = size_of(kind, scale);
  if (!stated_size(kind) && scale.world == sim::WorldKind::kSideView) {
    size.height = eighths_of(scale.tile.height, 11);
  }
  return size;
}

}  // namespace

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

sim::Size size_of(const KindSettings& kind, const Scale& scale) {
  if (const auto stated = stated_size(kind)) return *stated;
  if (scale.world == sim::WorldKind::kSectors) return kSectorBody;
  if (!is_a_walker(kind) || kind.tile_mover || scale.tile_movers) return scale.tile;
  const bool is_upright = scale.world == sim::WorldKind::kSideView;
  return {eighths_of(scale.tile.width, 6), eighths_of(scale.tile.height, is_upright ? 7 : 6)};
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

double speed_of(const KindSettings& kind, const Scale& scale) {
  if (kind.speed > 0) return kind.speed;
  const double tile = shorter_side(scale.tile);
  if (kind.behaviours.has(sim::trait::kMoves)) return 2 * tile;
  if (!is_character(kind)) return 0;
  if (scale.world == sim::WorldKind::kTopDown) return 4 * tile;
  return sim::default_speed(scale.world, yardstick(kind, scale));
}

sim::CharacterSettings character_of(const KindSettings& kind, const Scale& scale) {
  sim::CharacterSettings usual = sim::default_settings(scale.world, yardstick(kind, scale));
  usual.gravity = scale.gravity.value_or(usual.gravity);
  usual.fall_speed = scale.fall_speed.value_or(usual.fall_speed);
  return tuned(std::move(usual), kind);
}

}  // namespace sidestep::config
