#pragma once

#include <concepts>
#include <cstdint>
#include <optional>

#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {

/// Asks about, takes and bumps the steps of one move. Slides decide which steps those are.
///
/// Taking and bumping give notices. After either, nothing but `cancelled` and `moved` may be
/// called unless the move is still on.
///
/// On heights, a step along the ground also goes up what is within the mover's step height, and
/// down it if the mover is walking. So slides need know nothing of elevation.
class Stepper {
 public:
  /// How far ahead things are gathered at a time, in pixels. A longer slide gathers as it goes.
  static constexpr int kStride = 64;

  /// `reach` is where the move is going, at most `kStride` either way.
  Stepper(Kernel& kernel, const MoveRecord& move, MoveScratch& scratch, Point reach)
      : kernel_{kernel},
        move_{move},
        scratch_{scratch},
        box_{entity().box()},
        start_{box_.left, box_.top},
        reach_{reach},
        heights_{tile_geometry(kernel).has_heights()},
        elevation_{heights_ ? whole_elevation(entity().position) : 0} {
    scratch_.bumped.clear();
  }

  [[nodiscard]] Entity& entity() const { return kernel_.at(move_.mover); }
  [[nodiscard]] const LiveTiles& tiles() const { return live_tiles(kernel_, move_.from.level); }
  [[nodiscard]] const TileMap& map() const { return tiles().map(); }
  [[nodiscard]] const Box& box() const { return box_; }
  /// In pixels. 0 unless the map has heights.
  [[nodiscard]] int elevation() const { return elevation_; }
  [[nodiscard]] Gait gait() const { return gait_; }
  void set_gait(Gait gait) { gait_ = gait; }
  [[nodiscard]] bool cancelled() const { return move_.cancelled; }
  /// How far the steps of a slide have taken it.
  [[nodiscard]] int moved() const;

  /// One pixel up if `sign` is 1, or down if it is -1. Without heights, up is north.
  [[nodiscard]] Step step_up(int sign) const {
    if (heights_) return {box_, box_, std::nullopt, sign};
    return step_from(box_, sign > 0 ? Heading::kNorth : Heading::kSouth);
  }

  /// The things that matter in `area`, and perhaps more. They last until the next call here.
  std::span<const Nearby> look(const Box& area) {
    if (revision_ != kernel_.revision() || !holds(window_, area)) gather(area);
    const std::span<const Nearby> things = scratch_.surroundings.things();
    // On heights, each step goes through the list several times.
    const Work work = 1 + things.size() * (heights_ ? 4 : 1);
    work_ += work;
    kernel_.work += work;
    return things;
  }

  /// Whether every thing that the step would leave lets it go, and none refuses it entry. No step
  /// is allowed once this has done `kMaxWorkPerCall`.
  [[nodiscard]] bool allows(const Step& step);
  [[nodiscard]] bool allows(Heading heading) { return allows(step_from(box_, heading)); }

  /// The first step that would be refused on a straight line from `from`, wherever that is.
  [[nodiscard]] std::optional<Step> first_refusal(Box from, Heading heading, int distance);

  /// How far above the mover's feet a one-way slope starts in the next column of pixels, if it
  /// starts there, at most `most` up, and is not too steep to walk on. 0 if not.
  [[nodiscard]] int rise_to_foot(const Nearby& slope, const Step& step, int most) const;

  /// Calls `visit(nearby)` for each thing that refuses the step entry, unless leaving is refused.
  template <class Visit>
  void for_each_obstacle(const Step& step, Visit visit) {
    const std::span<const Nearby> things = look(step);
    if (!may_leave(step)) return;
    for (const Nearby& nearby : things) {
      if (around().after(nearby, step) && refuses_entry(nearby, step)) visit(nearby);
    }
  }

  /// Bumps those of a refused step's obstacles that this move has not bumped yet. True if that
  /// earns a second try: one of them heard of it, and the move is still on.
  bool bump(const Step& step);

  /// Bumps for a step that was refused, and says whether its second try is allowed.
  [[nodiscard]] bool insist(const Step& step);
  [[nodiscard]] bool insist(Heading heading) { return insist(step_from(box_, heading)); }

  /// Whether `first_refused()` gives no step, at once or at the second try.
  template <std::invocable FirstRefused>
  [[nodiscard]] bool insist(FirstRefused first_refused) {
    std::optional<Step> refused = first_refused();
    if (refused && bump(*refused)) {
      refused = first_refused();
      if (refused) bump(*refused);
    }
    return !refused;
  }

  /// Tells the ledger what a step changes. `take` does this itself.
  void record(const Step& step);

  /// Moves without asking, and settles the mover.
  void take(const Step& step);
  void take(Heading heading) { take(step_from(box_, heading)); }

  /// Travels up to `distance` pixels for as long as they meet nothing, and says how many it did.
  int glide(Heading heading, int distance);
  /// The same on heights, for the way that `step_up(sign)` goes.
  int glide_vertically(int sign, int distance);

  /// Travels `by` if nothing at all is within the move's reach, and says whether it did.
  [[nodiscard]] bool glide_freely(Point by);

  /// Only for a stepper that asks and never takes: carries on as if the mover were at `box`. On
  /// heights, one that walks is then taken to be on the ground wherever it is asked about.
  void pretend(const Box& box) {
    box_ = box;
    pretending_ = true;
  }
  /// Only for such a stepper, and before it is asked anything.
  void ignore_entities() { listing_ = Listing::kNone; }

 private:
  [[nodiscard]] const Surroundings& around() const { return scratch_.surroundings; }
  /// How many of the next pixels from `from` change nothing that the mover overlaps.
  [[nodiscard]] int clear_run(const Box& from, Heading heading, int distance);
  std::span<const Nearby> look(const Step& step) {
    goes_deeper_.reset();
    if (!step.heading && step.rise == 0) return look_at_jump();
    const std::span<const Nearby> things = look(hull(step.from, step.to));
    if (heights_) find_elevations(step);
    return things;
  }
  std::span<const Nearby> look_at_jump();
  void gather(const Box& area);
  void place(const Box& box);

  [[nodiscard]] bool may_leave(const Step& step) const;
  [[nodiscard]] bool refuses_entry(const Nearby& nearby, const Step& step) const;
  [[nodiscard]] bool presses_into(const Nearby& solid, const Step& step) const;
  [[nodiscard]] bool lands_on(const Nearby& floor, const Step& step) const;
  /// Whether the step would take the mover's feet into the upper side of a tile's one-way slope:
  /// down on to it, or sideways into a rise that is within the mover's slope limit.
  [[nodiscard]] bool meets_from_above(const Nearby& slope, const Step& step) const;
  [[nodiscard]] bool is_barred(HeadingSet no_entry, const Step& step) const;

  // On heights. See sim/tiles/height_steps.cpp.

  /// Tells the surroundings at which elevations the step starts and ends, and sets `highest_step_`.
  void find_elevations(const Step& step);
  /// Whether it is an entity that the mover could stand on.
  [[nodiscard]] bool has_top(const Nearby& nearby) const;
  [[nodiscard]] int floor_at(const Box& box) const;
  /// The highest top of an entity there that is not above `limit`.
  [[nodiscard]] int top_at(const Box& box, int limit) const;
  /// The highest floor or top at the step's end that the mover could get on to.
  [[nodiscard]] int ground_after(const Step& step, int from) const;
  [[nodiscard]] bool is_too_high(const Nearby& tile, const Step& step) const;

  Kernel& kernel_;
  const MoveRecord& move_;
  MoveScratch& scratch_;
  Box box_;  ///< Where this move's own steps have left the mover.
  Point start_;
  Point reach_;
  Gait gait_ = Gait::kWalk;
  Listing listing_ = Listing::kAll;
  Work work_ = 0;  ///< Its own, without that of the notices that it gives.
  /// Whether the latest step covers more of the solids that the mover is in, once that is known.
  mutable std::optional<bool> goes_deeper_;
  bool pretending_ = false;
  bool heights_;
  int elevation_;
  int highest_step_ = 0;        ///< The elevation that the latest step could rise to.
  Box window_;                  ///< What the surroundings cover,
  std::uint64_t revision_ = 0;  ///< and when they were gathered.
};

}  // namespace sidestep::sim
