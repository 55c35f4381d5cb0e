#pragma once

#include <iterator>

#include "sim/core/entity.hpp"

namespace sidestep::sim {

struct WorldState;

/// A world's entities. Iterating gives the living ones, oldest first.
///
/// A loop may move, spawn and despawn as it goes: it skips whoever has gone and ends with the
/// newcomers. A reference to an entity lasts only until the next spawn.
class EntityTable {
 public:
  class Iterator {
   public:
    explicit Iterator(const EntityTable& table) : table_{&table} { go_to(0); }

    const Entity& operator*() const { return table_->slots_[slot_].entity; }
    bool operator==(std::default_sentinel_t) const { return slot_ == kEnd; }

    Iterator& operator++() {
      const std::vector<Living>& living = table_->living_;
      const bool in_place = index_ < living.size() && living[index_].born == born_;
      go_to(in_place ? index_ + 1 : table_->count_born_before(born_ + 1));
      return *this;
    }

   private:
    static constexpr std::uint32_t kEnd = UINT32_MAX;

    void go_to(std::size_t index) {
      index_ = index;
      slot_ = kEnd;
      if (index == table_->living_.size()) return;
      slot_ = table_->living_[index].slot;
      born_ = table_->living_[index].born;
    }

    const EntityTable* table_;
    std::size_t index_ = 0;
    std::uint32_t slot_ = kEnd;
    std::uint64_t born_ = 0;
  };

  [[nodiscard]] Iterator begin() const { return Iterator{*this}; }
  [[nodiscard]] static std::default_sentinel_t end() { return {}; }
  [[nodiscard]] std::size_t size() const { return living_.size(); }

  /// Every id's slot is below this, so callers can keep their own data in an array.
  [[nodiscard]] std::size_t slot_count() const { return slots_.size(); }
  /// How many have ever been added, which is the `born` of the next.
  [[nodiscard]] std::uint64_t spawned() const { return spawned_; }

  [[nodiscard]] bool alive(EntityId id) const {
    return find(id) != nullptr && slots_[id.slot].life == Life::kAlive;
  }

  /// Also finds an entity during the notices of its despawning. Null for a stale id.
  [[nodiscard]] const Entity* find(EntityId id) const {
    if (id.slot >= slots_.size()) return nullptr;
    const Slot& slot = slots_[id.slot];
    return slot.life != Life::kFree && slot.entity.id == id ? &slot.entity : nullptr;
  }

  // For Sidestep's own code, and free to change

  /// `slot` must be in use.
  [[nodiscard]] const Entity& at(std::uint32_t slot) const { return slots_[slot].entity; }
  [[nodiscard]] Entity& at(std::uint32_t slot) { return slots_[slot].entity; }

  EntityId add(const EntitySpec& spec, const Position& position);
  /// Takes a living entity out of the iteration. It stays readable until it is released.
  void retire(EntityId id);
  void release(EntityId id);

  void save(WorldState& state) const;
  /// `state` must be one that `World::restore` accepts.
  void restore(const WorldState& state);

 private:
  enum class Life : std::uint8_t { kFree, kAlive, kRetired };
  struct Slot {
    Life life = Life::kFree;
    Entity entity;
  };
  struct Living {
    std::uint64_t born = 0;
    std::uint32_t slot = 0;
  };

  [[nodiscard]] std::size_t count_born_before(std::uint64_t born) const;

  std::vector<Slot> slots_;
  std::vector<Living> living_;
  std::vector<EntityId> next_ids_;  ///< One for each free slot. The last is used first.
  std::uint64_t spawned_ = 0;
};

}  // namespace sidestep::sim
