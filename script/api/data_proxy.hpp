#pragma once

#include <map>
#include <optional>
#include <set>

#include "script/api/classes.hpp"
#include "script/sandbox/proxy.hpp"

namespace sidestep::script::lua {

/// A table of saved data, as a script holds it. It reads and writes the world at once, so a write
/// costs only what it changes, and one that cannot be saved fails with nothing changed. It lasts
/// until `Script::end_step`, so a restored room has the same to pay as the one that was saved.
///
/// The world's data is a tree, but a Lua table may be in several places, or in none once it has
/// been taken out. So this has a copy, knows its places, and makes each change in all of them.
class DataProxy final : public ProxyTarget {
 public:
  explicit DataProxy(sim::Table table) : table_{std::move(table)} {}

  /// Null unless the value is one.
  static DataProxy* at(lua_State* lua, int index) {
    return static_cast<DataProxy*>(target_of(lua, index));
  }
  /// Pushes one that is in no place yet.
  static DataProxy& push(lua_State* lua, sim::Table table);
  /// Turns the script's table, which has been read as `saved`, into one, and likewise those within
  /// it. So the script's own references to them go on working. Null if the table is read-only.
  static DataProxy* adopt(lua_State* lua, int table, const sim::Table& saved);

  [[nodiscard]] const sim::Table& table() const { return table_; }

  // These only note where it is. The caller puts it there, or takes it away.
  void enter(DataProxy& holder, sim::Key key) { places_.emplace(&holder, std::move(key)); }
  void leave(DataProxy& holder, sim::Key key) { places_.erase({&holder, std::move(key)}); }
  /// As the whole of an entity's data, or of the room's if `owner` is null.
  void enter(sim::EntityId owner) { owners_.insert(owner); }
  void leave(sim::EntityId owner) { owners_.erase(owner); }

  void push_entry(lua_State* lua, int proxy, int key) override;
  void set_entry(lua_State* lua, int proxy, int key, int value) override;
  void check_changeable(lua_State* lua, int key) const override;
  [[nodiscard]] lua_Integer length() const override { return table_.length(); }
  void reorder(lua_State* lua, int proxy, lua_Integer first,
               std::span<const std::int64_t> sources) override;
  lua_Integer start_loop() override { return ++loops_; }
  void push_next_key(lua_State* lua, int key, lua_Integer loop) override;

 private:
  /// How a change to it would spread.
  struct Reach {
    std::int64_t copies = 0;  ///< How often it is in the world.
    std::int64_t owners = 0;  ///< How many of those are the whole of some data.
    int level = 0;            ///< How deep it is nested at most, from 1.
  };

  /// Charges for one `change`.
  [[nodiscard]] Reach reach(Context& context) const;
  /// Whether it is one of these, which are sorted, or is inside one. It takes as long as `reach`.
  [[nodiscard]] bool is_within(std::span<const DataProxy* const> tables) const;
  /// Calls `edit` once. It raises no error, so a change is made everywhere or nowhere.
  void change(sim::World& world, Callback<sim::Table&> edit);

  sim::Value read_entry(lua_State* lua, int key, sim::KeyView name, int value);
  void note_key(lua_State* lua, const sim::Key& name, bool is_present);
  std::optional<sim::Key> key_after(lua_State* lua, const std::optional<sim::Key>& after);
  const std::set<Handle>& things(lua_State* lua);

  sim::Table table_;
  std::set<std::pair<DataProxy*, sim::Key>> places_;
  std::set<sim::EntityId> owners_;
  lua_Integer loops_ = 0;
  std::map<sim::Key, lua_Integer> added_;  ///< How many loops had started when each key was added.
  /// The keys that are things, once a loop has come to them. As text they are in the wrong order.
  std::optional<std::set<Handle>> things_;
};

}  // namespace sidestep::script::lua
