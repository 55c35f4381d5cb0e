#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "sim/core/value.hpp"
#include "sim/walks/course.hpp"

namespace sidestep::sim {

/// What only some entities have.
struct Extras {
  Table data;
  Table properties;
  std::uint64_t properties_stamp = 0;
  std::optional<Walk> walk;
  std::optional<Position> home;
  std::vector<EntityId> contents;  ///< Oldest first.
  bool being_taken = false;        ///< A pickup, from when it is taken until it is gone.
};

/// `Extras` by an entity's slot. Each stays where it is until it is erased.
class ExtrasTable {
 public:
  [[nodiscard]] Extras* find(std::uint32_t slot) {
    return slot < slots_.size() ? slots_[slot].get() : nullptr;
  }
  [[nodiscard]] const Extras* find(std::uint32_t slot) const {
    return slot < slots_.size() ? slots_[slot].get() : nullptr;
  }

  /// Makes them if there are none.
  Extras& of(std::uint32_t slot) {
    if (slot >= slots_.size()) slots_.resize(slot + 1);
    if (!slots_[slot]) slots_[slot] = std::make_unique<Extras>();
    return *slots_[slot];
  }

  Table& edit_properties(std::uint32_t slot) {
    Extras& extras = of(slot);
    extras.properties_stamp = ++stamps_;
    return extras.properties;
  }

  void erase(std::uint32_t slot) {
    if (slot < slots_.size()) slots_[slot].reset();
  }

  /// Stamps go on rising, so that one from before is never seen again.
  void clear() { slots_.clear(); }

 private:
  std::vector<std::unique_ptr<Extras>> slots_;
  std::uint64_t stamps_ = 0;
};

}  // namespace sidestep::sim
