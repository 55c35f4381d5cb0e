#include "config/maps/level/terrain.hpp"

#include <algorithm>

#include "sim/core/boxes.hpp"
#include "sim/core/names.hpp"

namespace sidestep::config {
namespace {

bool goes_by(const Feature& feature, std::initializer_list<std::string_view> words) {
  return is_one_of(feature.type.empty() ? feature.name : feature.type, words) ||
         (feature.layer && is_one_of(feature.layer->name, words));
}

void settle_side_view(TileSettings& tile, const Feature& feature, bool is_selected,
                      Warnings& warnings) {
  if (!tile.ladder) tile.ladder = goes_by(feature, {"ladder", "ladders"});
  if (!tile.water) tile.water = goes_by(feature, {"water"});
  // Many maps keep their ground in a layer called "Platforms", and a rule then says so.
  if (!tile.one_way && !tile.solid.value_or(false) &&
      (goes_by(feature, {"oneway", "onewayplatform", "onewayplatforms"}) ||
       (!is_selected && goes_by(feature, {"platform", "platforms"})))) {
    tile.one_way = true;
  }
  if (!tile.ramp.empty() && tile.ramp != "east" && tile.ramp != "west") {
    warnings.add(feature.where, "ignored a ramp, which in side view climbs east or west");
    tile.ramp.clear();
  }
  if (tile.solid) return;
  if (*tile.ladder || *tile.water) tile.solid = false;
  if (!tile.ramp.empty()) tile.solid = true;
}

std::string flipped_heading(const std::string& heading, const Transform& flip) {
  constexpr std::array<Vec, 4> kWays{{{0, -1}, {0, 1}, {1, 0}, {-1, 0}}};
  const Vec way =
      flip(kWays[std::ranges::find(sim::kHeadingNames, heading) - sim::kHeadingNames.begin()]);
  return std::string{sim::kHeadingNames[std::ranges::find(kWays, way) - kWays.begin()]};
}

void settle_heights(TileSettings& tile, const Feature& feature) {
  const bool has_floor = tile.height != 0 || !tile.ramp.empty();
  const bool layer_states_height =
      feature.layer && feature.layer->elevation > 0 && feature.layer->properties.contains("height");
  const bool is_block = has_floor || (layer_states_height && !feature.is_object());
  if (is_block && !tile.solid && feature.shapes.empty()) tile.solid = false;
  if (!tile.ramp.empty()) tile.ramp = flipped_heading(tile.ramp, feature.flip);
  // An object on a raised layer is a label or a trigger more often than a floor.
  if (feature.layer && (has_floor || !feature.is_object())) tile.height += feature.layer->elevation;
}

sim::Cell uphill(sim::Cell cell, sim::Heading way, int steps) {
  const auto [columns, rows] = sim::toward(way, steps);
  return {cell.column + columns, cell.row + rows};
}

struct RampFitter {
  sim::TileMap& map;
  Palette& palette;
  Place where;
  Warnings& warnings;

  /// Null outside the map. Lasts until a kind is added.
  [[nodiscard]] const sim::TileKind* kind_at(sim::Cell cell) const {
    return map.contains(cell) ? &palette.kind(map.cells[map.index_of(cell)]) : nullptr;
  }

  void fit_run_through(sim::Cell inside) {
    const sim::Ramp ramp = kind_at(inside)->ramp;
    if (ramp.rise != kUnfittedRise) return;
    const sim::Heading way = ramp.heading;
    const auto is_in_run = [&](sim::Cell cell) {
      return kind_at(cell) && kind_at(cell)->ramp == ramp;
    };
    sim::Cell foot = inside;
    while (is_in_run(uphill(foot, way, -1))) foot = uphill(foot, way, -1);
    int length = 1;
    while (is_in_run(uphill(foot, way, length))) ++length;

    const sim::TileKind* below = kind_at(uphill(foot, way, -1));
    const sim::TileKind* above = kind_at(uphill(foot, way, length));
    std::int64_t low = below && !below->solid ? below->floor_height : kind_at(foot)->floor_height;
    if (below && below->ramp.heading == way) low += below->ramp.rise;
    std::int64_t rise = above ? above->floor_height - low : 0;
    if (rise <= 0) {
      warnings.add(
          where,
          "the ramp at cell {},{} leads to no higher floor; turn it, or give it a 'ramp_rise'",
          foot.column, foot.row);
      rise = usual_rise(map.tile);
    }
    for (int step = 0; step < length; ++step) {
      sim::TileKindId& cell = map.cells[map.index_of(uphill(foot, way, step))];
      sim::TileKind kind = palette.kind(cell);
      kind.floor_height = static_cast<int>(low + rise * step / length);
      kind.ramp.rise = static_cast<int>(low + rise * (step + 1) / length) - kind.floor_height;
      cell = palette.intern(kind, where);
    }
  }
};

}  // namespace

void settle_terrain(TileSettings& tile, const Feature& feature, sim::WorldKind world,
                    bool is_selected, Warnings& warnings) {
  if (world == sim::WorldKind::kTopDown) tile.ladder = false;
  if (world == sim::WorldKind::kSideView) settle_side_view(tile, feature, is_selected, warnings);
  if (world == sim::WorldKind::kIsometric) settle_heights(tile, feature);
}

Figure slope_of(const TileSettings& tile, const Feature& feature) {
  const Extent extent = extent_of(feature.area);
  const Vec half = (extent.most - extent.least) * 0.5;
  const auto surface = [&](double height) { return std::clamp(half.y - height, -half.y, half.y); };
  const double low = surface(tile.height);
  const double high = tile.ramp_rise > 0 ? surface(tile.height + tile.ramp_rise) : -half.y;
  const double top_x = tile.ramp == "west" ? -half.x : half.x;
  const Figure upright{
      {Outline::Form::kPolygon, {{-top_x, half.y}, {-top_x, low}, {top_x, high}, {top_x, half.y}}}};
  return feature.flip.then(Transform::move(extent.centre()))(upright);
}

void fit_ramps(sim::TileMap& map, Palette& palette, const Place& where, Warnings& warnings) {
  RampFitter fitter{map, palette, where, warnings};
  for (int row = 0; row < map.rows; ++row) {
    for (int column = 0; column < map.columns; ++column) {
      fitter.fit_run_through({map.first.column + column, map.first.row + row});
    }
  }
}

}  // namespace sidestep::config
