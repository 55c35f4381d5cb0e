#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/entity.hpp"
#include "sim/world/behaviour.hpp"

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

  /// The slot of some entity that has a difference about this thing.
  [[nodiscard]] std::optional<std::uint32_t> find_unsettled_with(const Thing& thing) const;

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

  [[nodiscard]] std::vector<Entry>::const_iterator first_from(const Key& key) const;
  [[nodiscard]] bool has_entry(EntityId id) const;
  void erase(std::vector<Entry>::const_iterator entry);
  void toggle(const Key& key, Notice undone, const Thing& thing);

  /// In order of key. An overlap of two entities is listed under both.
  std::vector<Entry> entries_;
  /// How many at the front are spent. Erasing each would be quadratic for a large entity.
  std::ptrdiff_t spent_ = 0;
};

}  // namespace sidestep::sim
