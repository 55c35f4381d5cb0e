#pragma once

#include <compare>
#include <cstdint>

#include "sim/kernel/work_queue.hpp"

namespace sidestep::sim {

/// An entity in a line that goes by rank, the lowest first, and then by age.
struct Ranked {
  std::int64_t rank = 0;
  std::uint64_t born = 0;
  EntityId id;
  friend constexpr auto operator<=>(const Ranked&, const Ranked&) = default;
};

/// Sorts the line, and runs `job(entity)` for each that is still alive and need not wait.
template <class Job>
void serve_by_rank(Kernel& kernel, std::uint64_t& turn, std::vector<Ranked>& line, Job job) {
  std::ranges::sort(line);
  WorkQueue queue{kernel, turn};
  for (std::size_t place = 0; place < line.size(); ++place) {
    const EntityId id = line[place].id;
    queue.serve(place, kernel.entities.find(id), [&] {
      if (Entity* entity = kernel.living(id)) job(*entity);
    });
  }
}

}  // namespace sidestep::sim
