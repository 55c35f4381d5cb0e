#include "script/testing/comparison.hpp"
#include "script/testing/test_context.hpp"

namespace sidestep::script::lua {

/// Passes each use of a proxy in the test's state on to the one in the room's.
class LiveTables::Target final : public ProxyTarget {
 public:
  Target(lua_State* test, LiveTables& tables, std::size_t table)
      : test_{test}, tables_{&tables}, table_{table} {}

  void push_entry(lua_State* test, int /*proxy*/, int key) override {
    tables_->push_value_at(test, {.holder = table_, .key = TestContext::of(test).pack(test, key)});
  }

  void set_entry(lua_State* /*test*/, int /*proxy*/, int key, int value) override {
    use({key, value}, [](lua_State* lua) { target_of(lua, 1)->set_entry(lua, 1, 2, 3); });
  }

  void check_changeable(lua_State* /*test*/, int /*key*/) const override {}

  void mark_as_list(lua_State* /*test*/, int key) override {
    use({key}, [](lua_State* lua) { target_of(lua, 1)->mark_as_list(lua, 2); });
  }

  [[nodiscard]] lua_Integer length() const override {
    lua_Integer items = 0;
    use({}, [&](lua_State* lua) { items = target_of(lua, 1)->length(); });
    return items;
  }

  void reorder(lua_State* /*test*/, int /*proxy*/, lua_Integer first,
               std::span<const std::int64_t> sources) override {
    use({}, [&](lua_State* lua) { target_of(lua, 1)->reorder(lua, 1, first, sources); });
  }

  lua_Integer start_loop() override {
    lua_Integer loop = 0;
    use({}, [&](lua_State* lua) { loop = target_of(lua, 1)->start_loop(); });
    return loop;
  }

  void push_next_key(lua_State* test, int key, lua_Integer loop) override {
    Parcel next;
    use({key}, [&](lua_State* lua) {
      target_of(lua, 1)->push_next_key(lua, 2, loop);
      next = tables_->link_->pack(lua, -1);
    });
    TestContext::of(test).unpack(test, next);
  }

  [[nodiscard]] Parcel copy() const {
    Parcel whole;
    use({}, [&](lua_State* lua) { whole = tables_->link_->pack(lua, 1); });
    return whole;
  }

 private:
  /// `body` finds the table at index 1, and then the test's values from those indexes.
  void use(std::initializer_list<int> indexes, StackWork body) const {
    std::vector<Parcel> values;
    for (const int index : indexes) values.push_back(TestContext::of(test_).pack(test_, index));
    tables_->link_->run(test_, [&](lua_State* lua) {
      tables_->push_in_room(lua, table_);
      for (const Parcel& value : values) tables_->link_->unpack(lua, value);
      body(lua);
    });
  }

  lua_State* test_;
  LiveTables* tables_;
  std::size_t table_;
};

bool LiveTables::push_value_at(lua_State* test, const Place& place) {
  std::optional<std::size_t> found;
  Parcel value;
  link_->run(test, [&](lua_State* lua) {
    look_up(lua, place);
    if (target_of(lua, -1) != nullptr) {
      found = recognise(lua, place);
    } else {
      value = link_->pack(lua, -1);
    }
  });
  if (value.kind == Parcel::Kind::kFunction) return false;
  if (!found) {
    TestContext::of(test).unpack(test, value);
    return true;
  }
  Table& table = tables_[*found];
  if (table.in_test == LUA_NOREF) {
    lua_newtable(test);
    make_proxy(test, -1, std::make_unique<Target>(test, *this, *found));
    table.in_test = luaL_ref(test, LUA_REGISTRYINDEX);
  }
  lua_rawgeti(test, LUA_REGISTRYINDEX, table.in_test);
  return true;
}

// A test's state has no other proxies.
Parcel LiveTables::copy_of(lua_State* test, int index) {
  return static_cast<const Target*>(target_of(test, index))->copy();
}

// One that the test has moved or removed must not come to stand for another.
void LiveTables::close(lua_State* test) {
  for (const std::size_t each : std::vector{open_}) {
    Table& table = tables_[each];
    table.has_moved = true;
    link_->attempt(test, [&](lua_State* lua) {
      lua_rawgeti(lua, LUA_REGISTRYINDEX, table.in_room);
      look_up(lua, table.place);
      table.has_moved = lua_rawequal(lua, 1, -1) == 0;
    });
  }
  link_->attempt(test, [&](lua_State* lua) {
    for (const std::size_t each : open_) {
      luaL_unref(lua, LUA_REGISTRYINDEX, std::exchange(tables_[each].in_room, LUA_NOREF));
    }
  });
  open_.clear();
  by_target_.clear();
}

LiveTables::PlaceKey LiveTables::key_of_place(const Place& place) {
  return {place.holder, concat({fingerprint(place.owner), " ", fingerprint(place.key)})};
}

std::string LiveTables::name_of(const Place& place) const {
  return concat({place.holder ? name_of(tables_[*place.holder].place) : show(place.owner),
                 show_key(place.key)});
}

void LiveTables::look_up(lua_State* lua, const Place& place) {
  place.holder ? push_in_room(lua, *place.holder) : link_->unpack(lua, place.owner);
  link_->unpack(lua, place.key);
  lua_gettable(lua, -2);
  lua_remove(lua, -2);
}

void LiveTables::push_in_room(lua_State* lua, std::size_t table) {
  const Table& known = tables_[table];
  if (known.in_room != LUA_NOREF) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, known.in_room);
    return;
  }
  if (!known.has_moved) look_up(lua, known.place);
  if (known.has_moved || target_of(lua, -1) == nullptr) {
    raise(lua, {"the table that was at ", name_of(known.place), " is no longer there"});
  }
  open(lua, table);
}

std::size_t LiveTables::recognise(lua_State* lua, const Place& place) {
  const auto [last_there, is_new] = by_place_.try_emplace(key_of_place(place));
  std::size_t& table = last_there->second;
  if (const auto same = by_target_.find(target_of(lua, -1)); same != by_target_.end()) {
    table = same->second;
    tables_[table].place = place;
    return table;
  }
  if (is_new || tables_[table].in_room != LUA_NOREF || tables_[table].has_moved ||
      key_of_place(tables_[table].place) != last_there->first) {
    table = tables_.size();
    tables_.push_back({place});
  }
  open(lua, table);
  return table;
}

void LiveTables::open(lua_State* lua, std::size_t table) {
  lua_pushvalue(lua, -1);
  tables_[table].in_room = luaL_ref(lua, LUA_REGISTRYINDEX);
  open_.push_back(table);
  by_target_.emplace(target_of(lua, -1), table);
}

}  // namespace sidestep::script::lua
