#pragma once

#include "script/api/arguments.hpp"

// A test has one Lua state, and each of its rooms another. An error in one must never unwind
// through a call of the other, so a value is first packed in one, and then unpacked in the other.

namespace sidestep::script::lua {

/// A room, or an entity, a tile, a team or the like that is in one.
struct RoomThing {
  std::size_t room = 0;  ///< Its place among the test's rooms.
  Handle handle{};       ///< Of a team's, only the class, since the rest lasts only for a step.
  std::string team;
  std::string text;  ///< What `tostring` gave.
};

/// A Lua value, outside any state.
struct Parcel {
  enum class Kind : std::uint8_t { kScalar, kThing, kTable, kFunction };

  static Parcel of(sim::Value given) { return {.scalar = std::move(given)}; }
  static Parcel of(RoomThing given) { return {.kind = Kind::kThing, .thing = std::move(given)}; }

  Kind kind = Kind::kScalar;
  bool is_list = false;
  bool is_read_only = false;
  sim::Value scalar;
  RoomThing thing;
  std::vector<Parcel> entries;  ///< A key, its value, the next key and so on, as `pairs` has them.
  const void* function = nullptr;
};

/// What differs between a test's state and a room's.
class ParcelPort {
 public:
  virtual ~ParcelPort() = default;

  /// Copies the whole of it. Raises an error for a table that holds itself, or is huge.
  Parcel pack(lua_State* lua, int index);
  /// Pushes it. Raises an error if it holds a function.
  void unpack(lua_State* lua, const Parcel& parcel);

 protected:
  virtual RoomThing pack_thing(lua_State* lua, int index) = 0;
  virtual Parcel pack_proxy(lua_State* lua, int index) = 0;
  virtual void unpack_thing(lua_State* lua, const RoomThing& thing) = 0;

 private:
  Parcel pack_value(lua_State* lua, int index, int depth, std::size_t& bytes);
  Parcel pack_table(lua_State* lua, int index, int depth, std::size_t& bytes);
};

}  // namespace sidestep::script::lua
