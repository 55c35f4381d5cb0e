#pragma once

#include <map>
#include <optional>
#include <set>

#include "script/api/classes.hpp"
#include "script/sandbox/proxy.hpp"

namespace sidestep::script::lua {

/// A table of saved data, of shared state or of a save, as a script holds it. It reads and writes
/// the world at once, so a write costs only what it changes, and one that cannot be kept fails with
/// nothing changed. It lasts until `Script::end_step`, so a restored room has the same to pay as
/// the one that was saved.
///
/// The world's tables are trees, but a Lua table may be in several places, or in none once it has
/// been taken out. So this has a copy, knows its places, and makes each change in all of them.
///
/// The copy is in the public form until the table is first put in data. From then on it and all
/// within it are in the saved form, and each public place that it has holds a mirror: a conversion,
/// which is changed along with it.
///
/// An entity's properties share no table with anything else: one that goes into them, or from them
/// to another place, is copied. Scripts count on that, and the engine changes them too.
class DataProxy final : public ProxyTarget {
 public:
  static constexpr std::string_view kPropertyNeedsName = "a property's name must be a string";

  DataProxy(sim::Table table, Form form) : table_{std::move(table)}, form_{form} {}

  /// Null unless the value is one.
  static DataProxy* at(lua_State* lua, int index) {
    return static_cast<DataProxy*>(target_of(lua, index));
  }
  /// Pushes one that is in no place yet.
  static DataProxy& push(lua_State* lua, sim::Table table, Form form);
  /// Turns the script's table, which has been read in that form as `copy`, into one that may have a
  /// place of that form, and likewise those within it. So the script's own references to them go on
  /// working. Null if the table is read-only, or is from an entity's properties.
  static DataProxy* adopt(lua_State* lua, int table, const sim::Table& copy, Form form);

  /// Takes in what the engine has changed. It is needed before `table` and `to_saved`.
  void catch_up(lua_State* lua) {
    if (is_entity_properties() && is_behind(world_of(lua))) take_changes(lua);
  }
  /// Becomes what its one place now holds, as do the open tables within it. One that is in several
  /// places cannot: it gives false, and must leave that place.
  bool follow(lua_State* lua, int proxy, const sim::Table& current);
  [[nodiscard]] const sim::Table& table() const { return table_; }
  [[nodiscard]] Form form() const { return form_; }
  /// In the saved form. Unless it is so already, this reads the whole of it, and does not charge.
  sim::Table to_saved(lua_State* lua, int proxy) const;

  // These only note where it is. The caller puts it there, or takes it away.
  void enter(DataProxy& holder, sim::Key key) { places_.emplace(&holder, std::move(key)); }
  void leave(DataProxy& holder, sim::Key key) { places_.erase({&holder, std::move(key)}); }
  void enter(Root root);
  void leave(Root root) { roots_.erase(root); }
  [[nodiscard]] bool is_whole_of(Root root) const { return roots_.contains(root); }

  void push_entry(lua_State* lua, int proxy, int key) override;
  void set_entry(lua_State* lua, int proxy, int key, int value) override;
  void check_changeable(lua_State* lua, int key) const override;
  void mark_as_list(lua_State* lua, int key) override;
  [[nodiscard]] lua_Integer length() const override { return table_.length(); }
  void reorder(lua_State* lua, int proxy, lua_Integer first,
               std::span<const std::int64_t> sources) override;
  lua_Integer start_loop() override { return ++loops_; }
  void push_next_key(lua_State* lua, int key, lua_Integer loop) override;

 private:
  /// How a change to it would spread.
  struct Reach {
    std::int64_t saved_copies = 0;  ///< How often it is in the world's data.
    std::vector<Root> shared;       ///< The public roots that it is in, once for each time.
    bool is_in_save = false;
    std::int64_t mirrors = 0;            ///< In the world or not.
    std::int64_t weight_of_keeping = 0;  ///< If it is empty: for the roots that it is the whole of.
    int level = 0;                       ///< How deep it is nested at most, from 1.
    int public_level = 0;                ///< The same within public tables. 0 if it is in none.
  };

  /// A value that is to go under a key.
  struct Write {
    sim::Key name;
    sim::Value value;
    sim::Value mirrored;  ///< In the public form, if there are mirrors.
  };

  // The cache has those of its tables and long strings that Lua has, under their keys.
  /// Returns its index.
  static int push_cache(lua_State* lua, int proxy);
  /// Pushes something either way.
  bool push_cached(lua_State* lua, int proxy, int key) const;
  /// Leaves the value on top of the stack.
  void put_in_cache(lua_State* lua, int proxy, int key) const;

  [[nodiscard]] bool is_entity_properties() const { return owner_ && !roots_.empty(); }
  /// As `adopt`, for a table that is to go into this one.
  DataProxy* adopt_child(lua_State* lua, int table, const sim::Table& copy) const;
  std::optional<sim::Key> charged_key_at(lua_State* lua, int index) const;
  void become_saved(lua_State* lua, int proxy, const sim::Table& saved);
  [[nodiscard]] bool is_behind(const sim::World& world) const;
  void take_changes(lua_State* lua);
  /// That may take it out of some of its places.
  void catch_up_holders(lua_State* lua);

  /// Charges for one `change`.
  Reach reach(lua_State* lua);
  void add_reach(lua_State* lua, int level, Reach& found);
  /// Whether it is one of these, which are sorted, or is inside one. It takes as long as `reach`.
  [[nodiscard]] bool is_within(std::span<const DataProxy* const> tables) const;
  /// Its own copy or any mirror, whichever is public. Null if none is.
  [[nodiscard]] const sim::Table* public_table(const Context& context) const;
  /// Calls `edit` once in its own form, and once for each mirror. It raises no error, so a change
  /// is made everywhere or nowhere.
  void change(Context& context, Callback<sim::Table&, Form> edit);

  // Each of these raises an error for what may not be written.
  sim::Value read_value(lua_State* lua, int key, int value, Form form, const Reach& spread) const;
  void check_public_key(lua_State* lua, int key, const sim::Key& name) const;
  /// Gives what the shared tables grow by, but for saves.
  std::int64_t check_shared_growth(lua_State* lua, int key, const Write& write,
                                   Reach& spread) const;
  void check_growth(lua_State* lua, int key, const Write& write, Reach& spread) const;

  void note_key(lua_State* lua, const sim::Key& name, bool is_present);
  std::optional<sim::Key> key_after(lua_State* lua, const std::optional<sim::Key>& after);
  const std::set<Handle>& things(lua_State* lua);

  sim::Table table_;
  Form form_;
  sim::EntityId owner_;  ///< The entity in whose properties it is, or was, if there is one.
  std::set<std::pair<DataProxy*, sim::Key>> places_;  ///< Each key is in its holder's form.
  std::set<Root> roots_;
  lua_Integer loops_ = 0;
  std::map<sim::Key, lua_Integer> added_;  ///< How many loops had started when each key was added.
  /// The keys that are things, once a loop has come to them. As text they are in the wrong order.
  std::optional<std::set<Handle>> things_;
};

}  // namespace sidestep::script::lua
