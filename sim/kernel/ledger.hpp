#pragma once

#include "sim/core/entity.hpp"
#include "sim/kernel/behaviour.hpp"
#include "sim/kernel/sorted_list.hpp"

namespace sidestep::sim {

/// Which overlaps have been announced.
///
/// It is kept as its difference from the truth: the notices that are still to be given. So it is
/// empty between calls, and an overlap for which no behaviour listens need not be recorded at all.
class Ledger {
 public:
  enum class Overlap : std::uint8_t { kBegan, kEnded };

  struct Difference {
    Notice notice = Notice::kEntered;
    Thing thing;
  };

  /// Records a change in the truth. One that undoes an unannounced change leaves nothing to say.
  /// `place` is a tile, an area, a sector or a container.
  void record(const Entity& entity, const Thing& place, Overlap change);
  void record(const Entity& entity, const Entity& other, Overlap change);

  [[nodiscard]] bool is_settled(EntityId id) const { return entries_.empty() || !has_entry(id); }

  /// The entity's first difference, which now counts as announced.
  [[nodiscard]] std::optional<Difference> take_first(const Entity& entity);

  /// The lowest slot of an entity that has a difference about this container.
  [[nodiscard]] std::optional<std::uint32_t> find_unsettled_with(Container container) const;

 private:
  struct Key {
    std::uint32_t slot = 0;
    Notice notice = Notice::kExited;
    std::uint32_t group = 0;  ///< A tile's level. Then come containers, areas and sectors.
    std::uint64_t rank = 0;   ///< Orders tiles by row and column, and entities by age.
    friend constexpr auto operator<=>(const Key&, const Key&) = default;
  };
  struct Entry {
    Key key;
    Thing thing;
  };
  struct Visit {
    std::pair<std::uint32_t, std::uint32_t> key;  ///< The container's slot, then the entity's.
  };

  [[nodiscard]] bool has_entry(EntityId id) const;
  void erase(SortedList<Entry>::Place place);
  void toggle(const Key& key, Notice undone, const Thing& thing);

  SortedList<Entry> entries_;  ///< An overlap of two entities is listed under both.
  SortedList<Visit> visits_;   ///< One for each entry that is about a container.
};

}  // namespace sidestep::sim
