#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace sidestep::sim {

/// What only some entities have, by their slots. Each stays where it is until it is erased.
template <class T>
class BySlot {
 public:
  [[nodiscard]] T* find(std::uint32_t slot) const {
    return slot < slots_.size() ? slots_[slot].get() : nullptr;
  }

  /// Makes it if there is none.
  T& of(std::uint32_t slot) {
    if (slot >= slots_.size()) slots_.resize(slot + 1);
    if (!slots_[slot]) slots_[slot] = std::make_unique<T>();
    return *slots_[slot];
  }

  void erase(std::uint32_t slot) {
    if (slot < slots_.size()) slots_[slot].reset();
  }
  void clear() { slots_.clear(); }

 private:
  std::vector<std::unique_ptr<T>> slots_;
};

}  // namespace sidestep::sim
