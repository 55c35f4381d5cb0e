#include "config/maps/level/ramps.hpp"

#include <fmt/core.h>

#include "config/maps/level/terrain.hpp"

namespace sidestep::config {
namespace {

class RampFitter {
 public:
  RampFitter(sim::TileMap& map, Palette& palette, const Place& where, Warnings& warnings)
      : map_{map}, palette_{palette}, where_{where}, warnings_{warnings} {}

  void fit_run_through(sim::Cell cell) {
    const sim::Ramp ramp = kind_at(cell)->ramp;
    if (ramp.rise != kUnfittedRise) return;
    const auto is_in_run = [&](int steps) {
      const sim::TileKind* kind = kind_at(uphill(cell, ramp.heading, steps));
      return kind && kind->ramp == ramp;
    };
    int first = 0;
    int end = 1;
    while (is_in_run(first - 1)) --first;
    while (is_in_run(end)) ++end;
    fit(uphill(cell, ramp.heading, first), ramp.heading, end - first);
  }

 private:
  static sim::Cell uphill(sim::Cell cell, sim::Heading way, int steps) {
    if (way == sim::Heading::kNorth || way == sim::Heading::kWest) steps = -steps;
    const bool is_across = way == sim::Heading::kEast || way == sim::Heading::kWest;
    (is_across ? cell.column : cell.row) += steps;
    return cell;
  }

  /// Null outside the map. Lasts until a kind is added.
  [[nodiscard]] const sim::TileKind* kind_at(sim::Cell cell) const {
    return map_.contains(cell) ? &palette_.kind(map_.cells[map_.index_of(cell)]) : nullptr;
  }

  void fit(sim::Cell foot, sim::Heading way, int length) {
    const sim::TileKind* below = kind_at(uphill(foot, way, -1));
    const sim::TileKind* above = kind_at(uphill(foot, way, length));
    std::int64_t low = below && !below->solid ? below->floor_height : kind_at(foot)->floor_height;
    if (below && below->ramp.heading == way) low += below->ramp.rise;
    std::int64_t rise = above ? above->floor_height - low : 0;
    if (rise <= 0) {
      warnings_.add(where_, fmt::format("the ramp at cell {},{} leads to no higher floor; turn it, "
                                        "or give it a 'ramp_rise'",
                                        foot.column, foot.row));
      rise = usual_rise(map_.tile);
    }
    for (int step = 0; step < length; ++step) {
      sim::TileKindId& cell = map_.cells[map_.index_of(uphill(foot, way, step))];
      sim::TileKind kind = palette_.kind(cell);
      kind.floor_height = static_cast<int>(low + rise * step / length);
      kind.ramp.rise = static_cast<int>(low + rise * (step + 1) / length) - kind.floor_height;
      cell = palette_.intern(std::move(kind), nullptr, where_);
    }
  }

  sim::TileMap& map_;
  Palette& palette_;
  Place where_;
  Warnings& warnings_;
};

}  // namespace

void fit_ramps(sim::TileMap& map, Palette& palette, const Place& where, Warnings& warnings) {
  RampFitter fitter{map, palette, where, warnings};
  for (int row = 0; row < map.rows; ++row) {
    for (int column = 0; column < map.columns; ++column) {
      fitter.fit_run_through({map.first.column + column, map.first.row + row});
    }
  }
}

}  // namespace sidestep::config
