#pragma once

#include <map>
#include <optional>
#include <set>

#include "script/api/classes.hpp"
#include "script/api/open_table.hpp"
#include "script/sandbox/proxy.hpp"

namespace sidestep::script::lua {

/// A table of saved data, as a script holds it. It reads and writes the world at once, so a write
/// costs only what it changes, and one that cannot be saved fails with nothing changed. It lasts
/// until `Script::end_step`, so a restored room has the same to pay as the one that was saved.
class DataProxy final : public ProxyTarget {
 public:
  explicit DataProxy(sim::Table table) : open_{std::move(table)} {}

  /// Null unless the value is one.
  static DataProxy* at(lua_State* lua, int index) {
    return static_cast<DataProxy*>(target_of(lua, index));
  }
  /// Pushes one that is in no place yet.
  static DataProxy& push(lua_State* lua, sim::Table table);
  /// Turns the script's table, which has been read as `saved`, into one, and likewise those within
  /// it. So the script's own references to them go on working. Null if the table is read-only.
  static DataProxy* adopt(lua_State* lua, int table, const sim::Table& saved);

  [[nodiscard]] OpenTable& open() { return open_; }

  void push_entry(lua_State* lua, int proxy, int key) override;
  void set_entry(lua_State* lua, int proxy, int key, int value) override;
  void check_changeable(lua_State* lua, int key) const override;
  [[nodiscard]] lua_Integer length() const override { return open_.table().length(); }
  void reorder(lua_State* lua, int proxy, lua_Integer first,
               std::span<const std::int64_t> sources) override;
  lua_Integer start_loop() override { return ++loops_; }
  void push_next_key(lua_State* lua, int key, lua_Integer loop) override;

 private:
  sim::Value read_entry(lua_State* lua, int key, sim::KeyView name, int value);
  void note_key(lua_State* lua, const sim::Key& name, bool is_present);
  std::optional<sim::Key> key_after(lua_State* lua, const std::optional<sim::Key>& after);
  const std::set<Handle>& things(lua_State* lua);

  OpenTable open_;
  lua_Integer loops_ = 0;
  std::map<sim::Key, lua_Integer> added_;  ///< How many loops had started when each key was added.
  /// The keys that are things, once a loop has come to them. As text they are in the wrong order.
  std::optional<std::set<Handle>> things_;
};

}  // namespace sidestep::script::lua
