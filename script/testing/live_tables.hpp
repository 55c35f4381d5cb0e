#pragma once

#include <deque>

#include "script/testing/parcel.hpp"

namespace sidestep::script::lua {

class RoomLink;

/// The tables of one room's data and shared state that a test holds. Within a step, each stands for
/// the very table that the room's script would hold. The room lets go of those when the step ends,
/// so in the next, each stands for whatever table is in its place.
class LiveTables {
 public:
  /// A key of a thing, or of a table that is one of these.
  struct Place {
    std::optional<std::size_t> holder;  ///< In `tables_`. With none, it is `owner`'s.
    Parcel owner;
    Parcel key;
  };

  explicit LiveTables(RoomLink& link) : link_{&link} {}

  /// Pushes what is there, unless that is a function, for which it gives false.
  bool push_value_at(lua_State* test, const Place& place);
  /// The whole of one that the test holds, as it is now.
  static Parcel copy_of(lua_State* test, int index);
  /// For just before the step ends.
  void close(lua_State* test);

 private:
  class Target;

  struct Table {
    Place place;  ///< Where the test last found it.
    // References in the registries.
    int in_test = LUA_NOREF;
    int in_room = LUA_NOREF;  ///< Only until the step ends.
    bool has_moved = false;   ///< It was no longer in its place when a step ended.
  };

  using PlaceKey = std::pair<std::optional<std::size_t>, std::string>;
  static PlaceKey key_of_place(const Place& place);
  [[nodiscard]] std::string name_of(const Place& place) const;

  void look_up(lua_State* lua, const Place& place);
  void push_in_room(lua_State* lua, std::size_t table);
  // These two take the table on top of the room's stack.
  std::size_t recognise(lua_State* lua, const Place& place);
  void open(lua_State* lua, std::size_t table);

  RoomLink* link_;
  std::deque<Table> tables_;
  std::map<PlaceKey, std::size_t> by_place_;
  // Those that have been used in this step.
  std::vector<std::size_t> open_;
  std::map<const ProxyTarget*, std::size_t> by_target_;
};

}  // namespace sidestep::script::lua
