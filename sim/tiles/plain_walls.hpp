#pragma once

#include <array>
#include <span>

#include "sim/kernel/kernel.hpp"

namespace sidestep::sim {

/// What `Surroundings` would list for a mover, in the usual case that it is a few *plain walls*:
/// whole boxes that stop the mover from every side, and that nothing asks or hears about.
class PlainWalls {
 public:
  static constexpr std::size_t kMost = 12;

  /// Replaces the list. False if anything else in `area` might matter to the mover, and then the
  /// list is of no use. `area` must hold the mover's box.
  [[nodiscard]] bool gather(const Kernel& kernel, const Entity& mover, const Box& area);

  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] bool overlap(const Box& box) const {
    bool found = false;
    for (const Box& wall : boxes()) found |= overlaps(wall, box);
    return found;
  }
  /// How far those that overlap `box` reach on that axis, together. There must be one.
  [[nodiscard]] Span extent_in(const Box& box, Axis axis) const;
  /// What `Surroundings::gather` would have counted. The kernel has not been told of it.
  [[nodiscard]] Work work() const { return work_; }

 private:
  [[nodiscard]] std::span<const Box> boxes() const { return {boxes_.data(), count_}; }
  [[nodiscard]] bool add_tiles(const Kernel& kernel, const Entity& mover, const Box& area);
  [[nodiscard]] bool add_tile(const Kernel& kernel, const Entity& mover, const Tile& tile);
  [[nodiscard]] bool add_entity(const Kernel& kernel, const Entity& mover, const Entity& other);
  [[nodiscard]] bool add(const Box& box);

  std::array<Box, kMost> boxes_;
  std::size_t count_ = 0;
  Work work_ = 0;
};

}  // namespace sidestep::sim
