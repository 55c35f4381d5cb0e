#include "server/lobby/matchmaking.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sidestep::server {
namespace {

using Rooms = std::map<RoomId, RoomEntry>;

int capacity(const HostedWorld& world, bool spectator) {
  return spectator ? world.settings.max_spectators : world.settings.max_players;
}

bool has_free_seat(const RoomEntry& room, bool spectator) {
  return (spectator ? room.spectators : room.players()) < capacity(*room.world, spectator);
}

Refusal room_full(const HostedWorld& world, bool spectator) {
  return {Cause::kRoomFull,
          fmt::format("the room has reached worlds.{}.{} ({})", world.settings.name,
                      spectator ? "max_spectators" : "max_players", capacity(world, spectator))};
}

Refusal unknown_world(const std::string& name, const HostedWorlds& worlds) {
  std::string message = fmt::format("there is no world \"{}\"; this server has:", name);
  for (const auto& world : worlds) message += ' ' + world->settings.name;
  return {Cause::kUnknownWorld, message};
}

bool asks_for(const JoinRequest& request, const RoomFacts& room) {
  return request.room == room.name &&
         (request.world.empty() || request.world == room.world->settings.name);
}

const RoomEntry* fullest_room(const HostedWorld& world, bool spectator, const Rooms& rooms) {
  const RoomEntry* best = nullptr;
  for (const auto& [id, room] : rooms) {
    if (!is_matchable(room, spectator) || room.world->settings.name != world.settings.name)
      continue;
    if (best == nullptr || room.players() > best->players()) best = &room;
  }
  return best;
}

std::string unused_name(const HostedWorld& world, const Rooms& rooms, const AwaitedRooms& awaited) {
  std::set<std::string_view> used;
  for (const auto& [id, room] : rooms) used.insert(room.name);
  for (const auto& [seed, room] : awaited) used.insert(room.name);
  for (int count = 1;; ++count) {
    std::string name = fmt::format("{}-{}", world.settings.name, count);
    if (!used.contains(name)) return name;
  }
}

}  // namespace

// It has the code that clients already take to mean "keep your secret, and try again".
Refusal still_recovering() {
  return {Cause::kDraining, "the server is still bringing that room back; try again in a moment"};
}

bool is_matchable(const RoomEntry& room, bool spectator) {
  if (room.named || room.outdated || room.behind || (room.crowded && !spectator)) return false;
  return has_free_seat(room, spectator);
}

Match find_match(const JoinRequest& request, const HostedWorlds& worlds, const Rooms& rooms,
                 const AwaitedRooms& awaited) {
  const bool spectator = request.profile.spectator;
  for (const auto& [id, room] : rooms) {
    if (!asks_for(request, room)) continue;
    return has_free_seat(room, spectator) ? Match{id} : room_full(*room.world, spectator);
  }
  for (const auto& [seed, room] : awaited) {
    if (asks_for(request, room)) return still_recovering();
  }
  const auto world = std::ranges::find_if(worlds, [&](const auto& each) {
    return request.world.empty() || request.world == each->settings.name;
  });
  if (world == worlds.end()) return unknown_world(request.world, worlds);
  if (capacity(**world, spectator) == 0) return room_full(**world, spectator);
  if (!request.room.empty()) return RoomFacts{.name = request.room, .named = true, .world = *world};
  if (const RoomEntry* room = fullest_room(**world, spectator, rooms)) return room->id;
  return RoomFacts{.name = unused_name(**world, rooms, awaited), .world = *world};
}

}  // namespace sidestep::server
