#pragma once

#include <set>
#include <span>
#include <utility>

#include "script/api/context.hpp"

namespace sidestep::script::lua {

/// A table of saved data that the script has got hold of in this tick.
///
/// The world's data is a tree, but a Lua table may be in several places, or in none once it has
/// been taken out. So this has a copy, knows its places, and makes each change in all of them.
class OpenTable {
 public:
  /// How a change to it would spread.
  struct Reach {
    std::int64_t copies = 0;  ///< How often it is in the world.
    std::int64_t owners = 0;  ///< How many of those are the whole of some data.
    int level = 0;            ///< How deep it is nested at most, from 1.
  };

  explicit OpenTable(sim::Table table) : table_{std::move(table)} {}

  [[nodiscard]] const sim::Table& table() const { return table_; }

  // These only note where it is. The caller puts it there, or takes it away.
  void enter(OpenTable& holder, sim::Key key) { places_.emplace(&holder, std::move(key)); }
  void leave(OpenTable& holder, sim::Key key) { places_.erase({&holder, std::move(key)}); }
  /// As the whole of an entity's data, or of the room's if `owner` is null.
  void enter(sim::EntityId owner) { owners_.insert(owner); }
  void leave(sim::EntityId owner) { owners_.erase(owner); }

  /// Charges for one `change`.
  [[nodiscard]] Reach reach(Context& context) const;
  /// Whether it is one of these, which are sorted, or is inside one. It takes as long as `reach`.
  [[nodiscard]] bool is_within(std::span<const OpenTable* const> tables) const;

  /// Calls `edit` once. It raises no error, so a change is made everywhere or nowhere.
  void change(sim::World& world, Callback<sim::Table&> edit);

 private:
  sim::Table table_;
  std::set<std::pair<OpenTable*, sim::Key>> places_;
  std::set<sim::EntityId> owners_;
};

/// The room's if `owner` is null. Null if the entity is gone.
sim::Table* data_to_edit(sim::World& world, sim::EntityId owner);

}  // namespace sidestep::script::lua
