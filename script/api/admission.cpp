#include "script/api/arguments.hpp"
#include "script/api/people.hpp"
#include "script/api/saved_data.hpp"
#include "script/players.hpp"
#include "script/room_status.hpp"
#include "sim/core/utf8.hpp"

// Locking, listing and closing a room, and kicking those in it.

namespace sidestep::script::lua {
namespace {

constexpr int kCostOfStatusChange = 50;

RoomStatus status_of(lua_State* lua) { return room_status(world_of(lua).host_data()); }

void change_status(lua_State* lua, Callback<RoomStatus&> change) {
  sim::World& world = world_to_change(lua, kCostOfStatusChange);
  RoomStatus status = status_of(lua);
  change(status);
  set_room_status(world.host_data(), status);
}

void get_listed(lua_State* lua) {
  const RoomStatus status = status_of(lua);
  push(lua, !status.is_private && status.listed.value_or(status.listed_at_first));
}

std::string reason_at(lua_State* lua, int index, const char* absent) {
  return lua_isnoneornil(lua, index) ? absent : shown_text_at(lua, index, kMostReasonBytes);
}

int room_close(lua_State* lua) {
  handle_at(lua, 1, Class::kRoom);
  const std::string reason = reason_at(lua, 2, "the game closed the room");
  change_status(lua, [&](RoomStatus& status) { status.closed = status.closed.value_or(reason); });
  return 0;
}

constexpr Field kRoomAdmissionFields[] = {
    {"named", [](lua_State* lua) { push(lua, status_of(lua).is_named); }},
    {"locked", [](lua_State* lua) { push(lua, status_of(lua).locked); },
     [](lua_State* lua) {
       change_status(lua, [&](RoomStatus& status) { status.locked = truth_at(lua, 3); });
     }},
    {"listed", get_listed,
     [](lua_State* lua) {
       change_status(lua, [&](RoomStatus& status) { status.listed = truth_at(lua, 3); });
     }},
    {"metadata", [](lua_State* lua) { push_root(lua, {Root::Kind::kMetadata}); },
     [](lua_State* lua) { replace_root(lua, {Root::Kind::kMetadata}, 3); }},
};

constexpr luaL_Reg kRoomAdmissionMethods[] = {{"close", room_close},
                                              {"spectators", room_spectators}};
constexpr Field kSeatFields[] = {{"connected", get_connected}};
constexpr luaL_Reg kSeatMethods[] = {{"kick", kick_person}};

/// The object of a member of either class. Raises an error if they have gone.
Person own_person(lua_State* lua) {
  if (to_handle(lua, 1, Class::kSpectator) != nullptr) return spectator_at(lua, 1);
  const sim::Entity& entity = entity_at(lua, 1);
  return is_player(entity) ? Person{entity.id} : kNoPerson;
}

}  // namespace

std::string shown_text_at(lua_State* lua, int index, std::size_t most_bytes) {
  constexpr std::size_t kMostBytesOfACutCharacter = 3;
  if (lua_isstring(lua, index) == 0) reject(lua, index, "text");
  const std::string_view text = text_at(lua, index).substr(0, most_bytes);
  charge(lua, 4 * cost_of_bytes(text.size()));
  for (std::size_t cut = 0; cut <= std::min(kMostBytesOfACutCharacter, text.size()); ++cut) {
    const std::string_view whole = text.substr(0, text.size() - cut);
    if (sim::is_utf8(whole)) return std::string{whole};
  }
  raise(lua, "text for a client must be UTF-8");
}

void get_connected(lua_State* lua) {
  const Person person = own_person(lua);
  push(lua, person != kNoPerson && is_connected(world_of(lua), person));
}

int kick_person(lua_State* lua) {
  const Person person = own_person(lua);
  if (person == kNoPerson) raise(lua, "only a player or a spectator can be kicked");
  const std::string reason = reason_at(lua, 2, "the game removed you");
  sim::Table& host_data = world_to_change(lua, kCostOfStatusChange).host_data();
  if (kick_reason(host_data, person) == nullptr) set_kick(host_data, person, reason);
  return 0;
}

constexpr Members kRoomAdmissionMembers{kRoomAdmissionFields, kRoomAdmissionMethods};
constexpr Members kSeatMembers{kSeatFields, kSeatMethods};

}  // namespace sidestep::script::lua
