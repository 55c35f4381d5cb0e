#include <array>
#include <cstddef>

#include "sim/core/aim.hpp"
#include "sim/game/sectors/fractions.hpp"
#include "sim/sectors/moves.hpp"

namespace sidestep::sim::sectors {
namespace {

constexpr int kSlideRounds = 2;
/// A body stops short of a wall by this part of its move.
constexpr Fraction kWallMargin{1, 32};

/// The least comes first.
struct WallMeeting {
  Fraction part;
  std::size_t corner = 0;
  LineId line = 0;
  friend auto operator<=>(const WallMeeting&, const WallMeeting&) = default;
};

/// The part of `by` that lies along the wall.
Vec projected(Vec by, const Divider& wall, bool is_in_front) {
  if (wall.dx == 0) return {{}, by.y};
  if (wall.dy == 0) return {by.x, {}};
  const Fraction share{by.x.raw * wall.dx + by.y.raw * wall.dy,
                       wall.dx * wall.dx + wall.dy * wall.dy};
  const Vec along = share.times(Vec{{wall.dx}, {wall.dy}});
  // Rounded into a slanted wall, the move would fail for a body that is touching it.
  const int inward = is_in_front ? 1 : -1;
  if (signum(lean_gained(wall, along)) != inward) return along;
  return along + Vec{{inward * signum(wall.dy)}, {-inward * signum(wall.dx)}};
}

class Slider {
 public:
  Slider(const Space& space, const Body& body, const MoveOptions& options, Slide& result)
      : space_{space}, body_{body}, options_{options}, result_{result} {}

  void run() {
    const bool fits = go(result_.momentum);
    result_.blocked = result_.scratch.blocked;
    if (!fits && !follow_walls()) stair_step();
    if (!has_fitted_) check(space_, body_, body_.at, options_, result_.place);
    result_.at = body_.at;
  }

 private:
  bool go(Vec by) {
    Attempt& attempt = result_.scratch;
    try_move(space_, body_, body_.at + by, options_, attempt);
    if (attempt.blocked) return false;
    body_.at = body_.at + by;
    has_fitted_ = true;
    result_.place = attempt.place;
    for (const Crossing& crossing : attempt.crossed) result_.crossed.push_back(crossing);
    return true;
  }

  /// Whether that ended the move.
  bool follow_walls() {
    Vec& momentum = result_.momentum;
    for (int round = 0; round < kSlideRounds; ++round) {
      const std::optional<WallMeeting> met = first_wall(momentum);
      if (!met) return false;
      const Vec to_wall = met->part.times(momentum);
      if (met->part > kWallMargin && !go(to_wall - kWallMargin.times(momentum))) return false;
      if (met->part.over == met->part.under) return true;
      const MapLine& wall = space_.layout.line(met->line);
      momentum = projected(momentum - to_wall, divider_of(wall), is_in_front(wall, body_.at));
      result_.wall = met->line;
      if (go(momentum)) return true;
    }
    return false;
  }

  void stair_step() {
    if (!go({{}, result_.momentum.y})) go({result_.momentum.x, {}});
  }

  [[nodiscard]] std::optional<WallMeeting> first_wall(Vec by) const {
    const Vec lead{by.x > Fixed{} ? body_.radius : -body_.radius,
                   by.y > Fixed{} ? body_.radius : -body_.radius};
    const std::array corners{body_.at + lead, body_.at + Vec{-lead.x, lead.y},
                             body_.at + Vec{lead.x, -lead.y}};
    const Extent swept = extent_between(body_.at - lead, body_.at + lead + by);
    std::optional<WallMeeting> first;
    space_.layout.blockmap().for_each_near(swept, [&](LineId id, const MapLine& line) {
      if (!comes_to(divider_of(line), by) || !is_wall(id, line)) return;
      for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        const std::optional<Fraction> part = meeting(line, corners[corner], by);
        if (!part) continue;
        const WallMeeting met{*part, corner, id};
        if (first && *first <= met) continue;
        if (part->over == 0 && !is_heading_into(divider_of(line), by)) continue;
        first = met;
      }
    });
    return first;
  }

  /// Whether the box touches the endless line at some time in the move.
  [[nodiscard]] bool comes_to(const Divider& line, Vec by) const {
    const std::int64_t reach = body_.radius.raw * (magnitude(line.dx) + magnitude(line.dy));
    const std::int64_t before = line.lean(body_.at);
    const std::int64_t after = before + lean_gained(line, by);
    return std::max(std::min(before, after), -std::max(before, after)) <= reach;
  }

  [[nodiscard]] bool is_heading_into(const Divider& wall, Vec by) const {
    return wall.has_in_front(body_.at) == (lean_gained(wall, by) > 0);
  }

  [[nodiscard]] bool is_wall(LineId id, const MapLine& line) const {
    const std::optional<Opening> gap = opening(space_, id);
    if (!gap) return is_in_front(line, body_.at);
    return gap->range < body_.height || gap->top - body_.z < body_.height ||
           gap->bottom - body_.z > options_.step ||
           (!options_.may_drop && gap->bottom - gap->low > options_.step) ||
           options_.is_stopped_by(line, id);
  }

  const Space& space_;
  Body body_;
  const MoveOptions& options_;
  Slide& result_;
  bool has_fitted_ = false;
};

}  // namespace

void slide(const Space& space, const Body& body, Vec momentum, const MoveOptions& options,
           Slide& result) {
  result.momentum = momentum;
  result.wall = kNoLine;
  result.crossed.clear();
  Slider{space, body, options, result}.run();
}

}  // namespace sidestep::sim::sectors
