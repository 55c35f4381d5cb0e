#pragma once

#include "script/testing/live_tables.hpp"
#include "script/testing/tested_room.hpp"

namespace sidestep::script::lua {

/// A test's way into the Lua state of one room. Each use of a thing is carried out there, by the
/// script's own API. Those in a row make one step, as if one handler had done them all.
///
/// Here and in `LiveTables`, `test` is the test's state, and `lua` the room's.
class RoomLink final : public ParcelPort {
 public:
  RoomLink(std::unique_ptr<TestedRoom> room, std::size_t place)
      : room_{std::move(room)}, place_{place} {}

  /// Runs `body` in the room's state, where it must not touch the test's. Raises its error, or the
  /// failure of any handler that it set off, in the test's.
  void run(lua_State* test, StackWork body);
  /// The same, but it gives the error.
  std::optional<Failure> attempt(lua_State* test, StackWork body);
  /// Ends the step, and then does something to the room from outside, with errors as for `run`.
  void drive(lua_State* test, Callback<TestedRoom&> action);

  [[nodiscard]] LiveTables& tables() { return tables_; }
  [[nodiscard]] int tick_rate() const { return room_->tick_rate(); }
  [[nodiscard]] std::uint64_t ticks() { return room_->script().context().world.ticks(); }

 private:
  RoomThing pack_thing(lua_State* lua, int index) override;
  Parcel pack_proxy(lua_State* lua, int index) override;
  void unpack_thing(lua_State* lua, const RoomThing& thing) override;

  std::unique_ptr<TestedRoom> room_;
  std::size_t place_;
  bool is_in_step_ = false;
  LiveTables tables_{*this};
};

}  // namespace sidestep::script::lua
