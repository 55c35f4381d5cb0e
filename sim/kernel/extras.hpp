#pragma once

#include "sim/core/id.hpp"
#include "sim/core/value.hpp"
#include "sim/kernel/by_slot.hpp"

namespace sidestep::sim {

/// An entity's tables and contents, which most have none of.
struct Extras {
  Table data;
  Table properties;
  Table host_data;
  std::uint64_t properties_stamp = 0;
  std::vector<EntityId> contents;  ///< Oldest first.
  std::size_t weight = 0;          ///< Of the tables, when they were last weighed.
};

/// `Extras` by an entity's slot. Each stays where it is until it is erased.
class ExtrasTable {
 public:
  [[nodiscard]] const Extras* find(std::uint32_t slot) const { return slots_.find(slot); }
  /// Makes them if there are none.
  Extras& of(std::uint32_t slot) { return slots_.of(slot); }

  Table& edit_data(std::uint32_t slot) { return to_edit(slot).data; }

  Table& edit_properties(std::uint32_t slot) {
    Extras& extras = to_edit(slot);
    extras.properties_stamp = ++stamps_;
    return extras.properties;
  }

  Table& edit_host_data(std::uint32_t slot) {
    Extras& extras = to_edit(slot);
    extras.properties_stamp = ++stamps_;
    has_had_host_data_ = true;
    return extras.host_data;
  }
  [[nodiscard]] bool has_had_host_data() const { return has_had_host_data_; }

  /// See `World::weigh_entity_tables`.
  std::size_t weigh() {
    const auto weight_in = [](const Table& table) { return table.empty() ? 0 : table.weight(); };
    for (const std::uint32_t slot : unweighed_) {
      is_unweighed_[slot] = false;
      if (Extras* extras = slots_.find(slot)) {
        weight_ -= extras->weight;
        extras->weight =
            weight_in(extras->data) + weight_in(extras->properties) + weight_in(extras->host_data);
        weight_ += extras->weight;
      }
    }
    unweighed_.clear();
    return weight_;
  }

  void erase(std::uint32_t slot) {
    if (const Extras* extras = find(slot)) weight_ -= extras->weight;
    slots_.erase(slot);
  }

  /// Stamps go on rising, so that one from before is never seen again.
  void clear() {
    slots_.clear();
    weight_ = 0;
  }

 private:
  Extras& to_edit(std::uint32_t slot) {
    if (slot >= is_unweighed_.size()) is_unweighed_.resize(slot + 1);
    if (!is_unweighed_[slot]) unweighed_.push_back(slot);
    is_unweighed_[slot] = true;
    return of(slot);
  }

  BySlot<Extras> slots_;
  std::uint64_t stamps_ = 0;
  bool has_had_host_data_ = false;
  std::size_t weight_ = 0;
  std::vector<std::uint32_t> unweighed_;
  std::vector<bool> is_unweighed_;  ///< By slot.
};

}  // namespace sidestep::sim
