#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/boxes.hpp"
#include "sim/world/behaviour.hpp"
#include "sim/world/entity.hpp"

namespace sidestep::sim {

struct Engine;

/// A thing that matters to one mover, with all that a step needs to know of it.
struct Nearby {
  Box box;
  Thing thing;
  const Shape* shape = nullptr;  ///< If only those pixels of the box are solid.
  const Behaviour* behaviour = nullptr;
  HeadingSet no_entry;
  HeadingSet no_exit;
  bool solid = false;  ///< Both it and the mover are.
  bool outside = false;
  bool heard = false;  ///< Something listens for the notices between it and the mover.

  /// How many of its solid pixels `mover` covers.
  [[nodiscard]] std::int64_t cover(const Box& mover) const {
    if (!overlaps(box, mover)) return 0;
    return shape ? shape->count(shifted(mover, {-box.left, -box.top})) : shared_area(box, mover);
  }
};

/// The things around a mover that could refuse it or hear of it, tiles by row and column and
/// then entities by age. Open ground is left out, so the list is short and often empty.
class Surroundings {
 public:
  /// Replaces the list with the things that overlap `area`.
  void gather(const Engine& engine, const Entity& mover, const Box& area);
  /// The same for the two ends of a jump, however far apart they are.
  void gather(const Engine& engine, const Entity& mover, const Box& from, const Box& to);

  [[nodiscard]] std::span<const Nearby> things() const { return things_; }
  [[nodiscard]] bool any_heard() const { return any_heard_; }
  /// Whether any might refuse to be left.
  [[nodiscard]] bool any_holding() const { return any_holding_; }

 private:
  void clear();
  void add_tiles(const Engine& engine, const Entity& mover, const Box& area);
  void add_entities(const Engine& engine, const Entity& mover, const Box& area);
  void put_in_order(const Engine& engine, std::size_t first);

  std::vector<Nearby> things_;
  bool any_heard_ = false;
  bool any_holding_ = false;
};

}  // namespace sidestep::sim
