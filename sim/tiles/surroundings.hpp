#pragma once

#include <span>
#include <utility>

#include "sim/core/boxes.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/move.hpp"
#include "sim/kernel/behaviour.hpp"

namespace sidestep::sim {

struct Kernel;
class LiveTiles;

/// Some of a slide, most often one pixel; or a whole jump. These are the mover's boxes.
struct Step {
  Box from;
  Box to;
  std::optional<Heading> heading;
  int rise = 0;  ///< 1 or -1 for a pixel straight up or down, which has no heading.
};

constexpr Step step_from(const Box& box, Heading heading) {
  return {box, shifted(box, heading), heading};
}

/// The ends of a step.
enum class Ends : std::uint8_t { kUnknown = 0, kFrom = 1, kTo = 2, kBoth = 3 };

/// A thing that matters to one mover, with all that a step needs to know of it.
struct Nearby {
  Box box;
  Thing thing;
  /// Whether the mover overlaps it exactly when their two boxes overlap.
  bool plain = true;
  /// For a jump: at which ends the mover overlaps it. Boxes cannot say, as levels may differ.
  Ends ends = Ends::kUnknown;
  HeadingSet no_entry;
  HeadingSet no_exit;
  bool solid = false;  ///< It is, and it blocks this mover.
  bool outside = false;
  bool heard = false;  ///< Something listens for when it and the mover meet and part.
  bool felt = false;   ///< Something listens for when the mover bumps it.
  bool no_way_round = false;
  bool one_way = false;  ///< Its `top` stops this mover coming down.
  bool tall = false;     ///< On heights: it reaches only from `bottom` to `top`.
  bool cliff = false;    ///< Its `floor` stops this mover if it is too high to step up.
  int bottom = 0;
  int top = 0;  ///< An elevation if it is `tall`, and otherwise how far below its box's top.
  const TileKind* floor = nullptr;  ///< For each tile, on heights.
  const Shape* shape = nullptr;     ///< If only those pixels of the box are solid.
  const Shape* slope = nullptr;     ///< If it is `one_way`, and its floor is these pixels.
  std::span<const Box> boxes;       ///< As in `EntitySpec`.
  const Behaviour* behaviour = nullptr;

  /// How many of its solid pixels `area` covers.
  [[nodiscard]] std::int64_t cover(const Box& area) const;
};

/// Which of the entities that matter to a mover are to be listed.
enum class Listing : std::uint8_t { kAll, kHeard, kNone };

/// The things around a mover that could refuse it or hear of it, in the order in which the rules
/// list things. Open ground is left out unless it has a height, so the list is short and often
/// empty. It lasts until `Kernel::revision` rises.
///
/// Whatever gives a thing a new way to matter here must also make `PlainWalls` give up on it.
class Surroundings {
 public:
  /// Replaces the list with the things whose boxes overlap `area`, on the mover's level.
  void gather(const Kernel& kernel, const Entity& mover, const Box& area, Listing entities);
  /// Replaces it with the things that the mover overlaps, or is in. Of entities, only the heard.
  void gather_own(const Kernel& kernel, const Entity& mover);
  /// The same for the two ends of a jump, however far apart they are.
  void gather(const Kernel& kernel, const Entity& mover, const MoveRecord& jump);

  [[nodiscard]] std::span<const Nearby> things() const { return things_; }
  [[nodiscard]] bool any_heard() const { return any_heard_; }
  [[nodiscard]] bool any_felt() const { return any_felt_; }
  /// Whether any might refuse to be left.
  [[nodiscard]] bool any_holding() const { return any_holding_; }

  /// Whether the mover overlaps the thing before the step, and after it.
  [[nodiscard]] bool before(const Nearby& nearby, const Step& step) const {
    return nearby.plain ? overlaps(nearby.box, step.from) : is_on(nearby, step.from, Ends::kFrom);
  }
  [[nodiscard]] bool after(const Nearby& nearby, const Step& step) const {
    return nearby.plain ? overlaps(nearby.box, step.to) : is_on(nearby, step.to, Ends::kTo);
  }

  /// How many of the thing's solid pixels the mover covers at one end of the step.
  [[nodiscard]] std::int64_t cover(const Nearby& nearby, const Step& step, Ends end) const {
    if (!nearby.plain || nearby.shape) return cover_in_parts(nearby, step, end);
    return shared_area(nearby.box, end == Ends::kFrom ? step.from : step.to);
  }

  /// Whether the step would take the mover's feet down through the thing's one-way top. The step
  /// must end on the thing.
  [[nodiscard]] bool lands_on(const Nearby& nearby, const Step& step) const;

  // On heights

  /// Where the mover's feet are at each end of the step that is about to be asked about.
  void set_elevations(int from, int to) {
    from_elevation_ = from;
    to_elevation_ = to;
  }
  [[nodiscard]] int to_elevation() const { return to_elevation_; }
  /// Whether they overlap as seen from above, were the mover at that box.
  [[nodiscard]] bool shares_ground(const Nearby& nearby, const Box& mover) const;
  /// The highest part of a tile's floor that would be under the mover there.
  [[nodiscard]] int floor_under(const Nearby& tile, const Box& mover) const;

 private:
  [[nodiscard]] bool shares_height(const Nearby& nearby, Ends end) const;
  [[nodiscard]] bool is_on(const Nearby& nearby, const Box& mover, Ends end) const;

  [[nodiscard]] std::int64_t cover_in_parts(const Nearby& nearby, const Step& step, Ends end) const;
  void start(const Entity& mover, Listing entities);
  void add(const Nearby& nearby);
  /// Entities that miss the mover at the elevation of `at` are left out, unless it `may_rise`.
  void add_on_map(const Kernel& kernel, const Entity& mover, const Box& area, const Position& at,
                  bool may_rise);
  void add_end(const Kernel& kernel, const Entity& mover, const Position& at, EntityId container,
               Ends end);
  void add_tiles(const Kernel& kernel, const Entity& mover, const Box& area);
  void add_entities(const Kernel& kernel, const Entity& mover, const Box& area, const Position& at,
                    bool may_rise);
  void add_entity(const Kernel& kernel, const Entity& mover, const Entity& other, bool may_rise);
  void add_areas(const Kernel& kernel, const Entity& mover, const Box& area);
  void put_in_order(const Kernel& kernel, std::size_t first);

  std::vector<Nearby> things_;
  /// Each entity's `born` and slot. These are much quicker to sort than things are.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> entities_;
  Listing listing_ = Listing::kAll;
  std::span<const Box> mover_boxes_;
  const LiveTiles* tiles_ = nullptr;
  int mover_depth_ = 0;
  int from_elevation_ = 0;
  int to_elevation_ = 0;
  bool any_heard_ = false;
  bool any_felt_ = false;
  bool any_holding_ = false;
};

}  // namespace sidestep::sim
