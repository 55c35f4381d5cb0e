#pragma once

#include <string_view>
#include <vector>

#include "sim/kernel/work_queue.hpp"

namespace sidestep::sim {

inline constexpr std::string_view kPressedProperty = "pressed";

class PlatesAndDoors {
 public:
  explicit PlatesAndDoors(Kernel& kernel);

  /// Brings every `Plate`, and then every `Door`, up to date with what now stands where.
  void run();

 private:
  void run_one(const Entity& entity, const Plate& plate, WorkQueue& queue);
  void run_one(Entity& entity, const Door& door, WorkQueue& queue);
  template <class Part>
  void run_each(std::optional<Part> ReadyMade::* part, std::uint64_t& turn);

  Kernel& kernel_;
  bool any_;
  std::vector<EntityId> roll_;
  std::vector<std::string_view> channels_;  ///< Those that are on.
};

}  // namespace sidestep::sim
