#include "protocol/sight/tile_sight.hpp"

#include <optional>

// The shaft is flooded from the viewer, one strip across it at a time, with a bit for each part.

namespace sidestep::protocol {
namespace {

struct Stretch {
  double low = 0;
  double high = 0;

  [[nodiscard]] Stretch grown(double by) const { return {low - by, high + by}; }
  [[nodiscard]] double gap_to(double point) const { return std::max(low - point, point - high); }
};

/// One axis of the map, measured in parts from its first cell.
struct ShaftAxis {
  int parts = 0;  ///< In the whole map.
  double eye = 0;
  Stretch target;
  Stretch start;  ///< The two ends of the shaft.
  Stretch end;

  [[nodiscard]] int part_at(double place) const {
    return static_cast<int>(std::clamp(place, 0.0, parts - 1.0));
  }
};

/// One side of the hull of two ends, which is `start` along the first and `end` along the second.
class ShaftSide {
 public:
  ShaftSide(const ShaftAxis& along, double start, double end)
      : least_{std::min(start, end)}, most_{std::max(start, end)}, base_{most_} {
    const bool falls = start >= end;
    const double from = falls ? along.start.high : along.start.low;
    const double to = falls ? along.end.high : along.end.low;
    if (to <= from) return;
    slope_ = (end - start) / (to - from);
    base_ = start + ((falls ? 0 : 1) - from) * slope_;
  }

  /// The most that it reaches in that strip.
  [[nodiscard]] double at(int strip) const {
    return std::min(std::max(base_ + slope_ * strip, least_), most_);
  }

 private:
  double least_;
  double most_;
  double base_;
  double slope_ = 0;
};

/// Some parts of one strip.
struct PartSet {
  int first = 0;  ///< The one that bit 0 stands for.
  std::uint64_t bits = 0;

  [[nodiscard]] std::uint64_t counted_from(int other) const {
    const int shift = first - other;
    if (shift >= 64 || shift <= -64) return 0;
    return bits << std::max(shift, 0) >> std::max(-shift, 0);
  }

  /// Those from `low` to `high`, both included.
  [[nodiscard]] std::uint64_t between(int low, int high) const {
    if (high < first || low > first + 63) return 0;
    return bits & UINT64_MAX << std::max(low - first, 0) &
           UINT64_MAX >> std::max(first + 63 - high, 0);
  }
};

/// The whole of each run of `open` bits that has one of the seeds.
[[gnu::always_inline]] inline std::uint64_t flooded(std::uint64_t seeds, std::uint64_t open) {
  seeds &= open;
  seeds |= ((open + seeds) ^ open) & open;  // A carry runs up to the end.
  const auto run_down = [&](int step) {
    seeds |= open & seeds >> step;
    open &= open >> step;
  };
  // The first three are enough for most shafts, and are quicker than to ask.
  run_down(1);
  run_down(2);
  run_down(4);
  for (int step = 8; step < 64 && open != 0; step *= 2) run_down(step);
  return seeds;
}

/// With `kPartBits` at 0 a part is a whole cell, which is open if any of it is.
template <int kPartBits>
class TileShaft {
 public:
  /// Along the axis, the target must lie beyond the eye. A `mirrored` one counts from the far side.
  TileShaft(const TileWalls& walls, const Sightline& line, const ShaftAxis& along,
            const ShaftAxis& across, bool vertical, bool mirrored)
      : walls_{walls},
        along_{along},
        across_{across},
        vertical_{vertical},
        mirrored_{mirrored},
        low_side_{along, -across.start.low, -across.end.low},
        high_side_{along, across.start.high, across.end.high},
        roof_{along, static_cast<double>(line.viewer_top()),
              static_cast<double>(line.target_top())} {}

  /// To within `skin` parts of it. Nothing if the shaft is too wide for a `PartSet`.
  [[nodiscard]] std::optional<bool> leads_to_target(int skin) {
    constexpr double kInside = 1e-6;
    const int near = along_.part_at(along_.target.low - skin);
    const int far = along_.part_at(along_.target.high + skin - kInside);
    const int low = across_.part_at(across_.target.low - skin);
    const int high = across_.part_at(across_.target.high + skin - kInside);

    // The viewer may first step back, to round the end of a wall.
    const int eye = along_.part_at(along_.eye);
    int strip = eye;
    PartSet reach = spread({}, strip, true);
    for (const int rear = along_.part_at(along_.start.low); strip > rear; --strip) {
      const PartSet behind = spread(reach, strip - 1, false);
      if (behind.bits == 0) break;
      reach = behind;
    }
    while (!too_wide_) {
      if (strip >= near && reach.between(low, high) != 0) return true;
      if (strip >= far || (reach.bits == 0 && strip >= eye)) return false;
      ++strip;
      reach = spread(reach, strip, strip == eye);
    }
    return std::nullopt;
  }

 private:
  static constexpr int kParts = 1 << kPartBits;

  [[nodiscard]] int on_map(int strip) const { return mirrored_ ? along_.parts - 1 - strip : strip; }

  [[nodiscard]] const TileWalls::Kind& kind_at(int place, int cell) const {
    return vertical_ ? walls_.at(cell, place >> kPartBits) : walls_.at(place >> kPartBits, cell);
  }

  [[nodiscard]] std::uint64_t open_parts(const TileWalls::Kind& kind, int place) const {
    const unsigned open = kind.open[vertical_ ? 1 : 0];
    if constexpr (kPartBits == 0) return open != 0 ? 1 : 0;
    return open >> (place % kParts * kParts) & ((1U << kParts) - 1);
  }

  /// The open parts of those of its cells, and perhaps of more after them.
  [[nodiscard]] std::uint64_t read_strip(int strip, int first, int last) const {
    const int place = on_map(strip);
    if (kPartBits == 0 && !walls_.has_floors()) return walls_.open_cells(vertical_, place, first);
    const auto roof = static_cast<int>(roof_.at(strip));
    std::uint64_t open = 0;
    for (int cell = last; cell >= first; --cell) {
      const TileWalls::Kind& kind = kind_at(place, cell);
      open = open << kParts | (kind.floor <= roof ? open_parts(kind, place) : 0);
    }
    return open;
  }

  /// What can be reached in a strip, from what could in the one beside it.
  [[gnu::always_inline]] PartSet spread(const PartSet& beside, int strip, bool has_eye) {
    const int low = across_.part_at(-low_side_.at(strip));
    const int high = across_.part_at(high_side_.at(strip));
    PartSet open{low - low % kParts};
    too_wide_ |= high - open.first >= 64;
    if (too_wide_) return {};
    open.bits = read_strip(strip, low >> kPartBits, high >> kPartBits);
    const std::uint64_t eye =
        has_eye ? PartSet{across_.part_at(across_.eye), 1}.counted_from(open.first) : 0;
    return {open.first,
            flooded(beside.counted_from(open.first) | eye, open.between(low, high) | eye)};
  }

  const TileWalls& walls_;
  const ShaftAxis& along_;
  const ShaftAxis& across_;
  bool vertical_;
  bool mirrored_;
  bool too_wide_ = false;
  ShaftSide low_side_;  ///< Negated.
  ShaftSide high_side_;
  ShaftSide roof_;
};

template <int kPartBits>
std::optional<bool> flood_shaft(const TileWalls& walls, const Sightline& line) {
  const sim::TileMap& map = walls.map();
  const auto axis_of = [&](int first, int cells, int side, double eye, Stretch target) {
    const double scale = static_cast<double>(1 << kPartBits) / side;
    const double origin = static_cast<double>(first) * side;
    eye = (eye - origin) * scale;
    target = {(target.low - origin) * scale, (target.high - origin) * scale};
    return ShaftAxis{cells << kPartBits, eye, target, Stretch{eye, eye}.grown(line.lead * scale),
                     target.grown(line.target_lead() * scale)};
  };
  const auto stretch = [](double low, double high) { return Stretch{low, high}; };
  const sim::Box& box = line.target.box;
  ShaftAxis along = axis_of(map.first.column, map.columns, map.tile.width, line.eye_x(),
                            stretch(box.left, box.right));
  ShaftAxis across =
      axis_of(map.first.row, map.rows, map.tile.height, line.eye_y(), stretch(box.top, box.bottom));

  const bool vertical = across.target.gap_to(across.eye) > along.target.gap_to(along.eye);
  if (vertical) std::swap(along, across);
  if (along.target.gap_to(along.eye) <= 0) return true;
  const bool mirrored = along.target.low < along.eye;
  if (mirrored) {
    along.eye = along.parts - along.eye;
    for (Stretch* each : {&along.target, &along.start, &along.end}) {
      *each = {along.parts - each->high, along.parts - each->low};
    }
  }
  // One that is set in a wall, as a door is, shows on the wall's faces.
  const bool in_wall =
      walls.is_wall({(box.left + box.right - 1) >> 1, (box.top + box.bottom - 1) >> 1});
  return TileShaft<kPartBits>{walls, line, along, across, vertical, mirrored}.leads_to_target(
      in_wall ? 1 : 0);
}

}  // namespace

bool is_in_sight(const TileWalls& walls, const Sightline& line) {
  if (walls.has_partial_walls()) {
    // Whole cells would lead through thin walls, so a shaft that is too wide is narrowed first.
    Sightline narrowed = line;
    for (int tries = 0; tries < 5; ++tries, narrowed.lead = narrowed.lead * 2 / 3) {
      if (const auto answer = flood_shaft<TileWalls::kPartBits>(walls, narrowed)) return *answer;
    }
  }
  return flood_shaft<0>(walls, line).value_or(true);
}

}  // namespace sidestep::protocol
