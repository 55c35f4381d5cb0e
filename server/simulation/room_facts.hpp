#pragma once

#include "script/room_status.hpp"
#include "server/core/ids.hpp"
#include "server/core/secret.hpp"
#include "server/simulation/hosted_world.hpp"
#include "sim/world/world_state.hpp"

// What the lobby, the workers and the journals tell one another of a room and those in it.
namespace sidestep::server {

/// What never changes about a room.
struct RoomFacts {
  std::string name;    ///< Unique within its world.
  bool named = false;  ///< Somebody asked for it by name, so nobody is sent there without asking.
  std::uint64_t seed = 0;
  std::shared_ptr<const HostedWorld> world;
};

/// Who holds a seat.
struct Profile {
  PlayerId id{};
  std::string name;
  bool spectator = false;
  std::string user_id;  ///< By the join key, a JWT or a guest's secret. Empty for anyone else.
  std::string data;     ///< JSON, or empty. By the join key, or by a transfer.
  Digest resume{};      ///< Of the secret that takes the seat back.
  /// JSON, or empty. It may hold a password, so it is kept only until they have joined.
  std::string options;
  bool transferred = false;  ///< They come from another room, whose script gave `data`.
  bool holds_save = false;   ///< Their room has claimed their save from the store.
  sim::Table save;           ///< As it was loaded. Kept only until they have joined.
};

/// One who has left a room by a transfer, and has yet to enter the next.
struct Arrival {
  Profile profile;
  std::string world;
  std::string room;  ///< Empty: any that matchmaking gives.
  bool is_private = false;
};

/// Of those who have been admitted, whether or not they are connected.
struct SeatCounts {
  std::uint32_t players = 0;
  std::uint32_t spectators = 0;
};

struct SavedSeat {
  Profile profile;
  sim::EntityId entity;             ///< Null for a spectator, and for a player who found no space.
  script::SpectatorId spectator{};  ///< 0 for a player, and in the journals of release 1.0.
};

/// Who has the seat, to the room's script. It may be nobody.
inline script::Person person_in(const auto& seat) {
  return seat.spectator != script::SpectatorId{} ? script::Person{seat.spectator} : seat.entity;
}

/// All that a room has beyond its HostedWorld and its connections.
struct SavedRoom {
  sim::WorldState state;
  std::vector<SavedSeat> seats;                ///< Oldest first.
  std::shared_ptr<const ScriptSource> script;  ///< Null if it has none.
  bool has_may_join = false;  ///< Whether that script has one. Only recovery sets it.
  std::uint32_t events = 0;   ///< How many had been emitted in its tick.
};

/// What a new room has from the join that opens it.
struct Opening {
  script::RoomStatus status;
  std::string options;  ///< JSON, or empty.
  /// That join may yet be refused. Until the room is confirmed it does not tick, is not recorded,
  /// and holds its events back.
  bool provisional = false;
};

using RoomOrigin = std::variant<Opening, std::shared_ptr<const SavedRoom>>;

/// From the game's backend.
struct Command {
  std::string name;
  std::string value;  ///< JSON, or empty.
  std::string key;    ///< Its Idempotency-Key, or empty.
};

/// A room that is to come back once its journal has been played again.
struct AwaitedRoom {
  RoomFacts facts;
  std::vector<Profile> people;  ///< All who may have a seat in it.
};

}  // namespace sidestep::server
