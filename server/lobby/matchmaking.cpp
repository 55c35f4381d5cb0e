#include "server/lobby/matchmaking.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace sidestep::server {
namespace {

using Rooms = std::map<RoomId, RoomEntry>;

// How many more joins than it has seats may wait for a provisional room. All are placed again each
// time that an opener is refused.
constexpr int kMostExtraWaiting = 64;

int capacity(const HostedWorld& world, bool spectator) {
  return spectator ? world.settings.max_spectators : world.settings.max_players;
}

int free_seats(const RoomEntry& room, bool spectator) {
  return capacity(*room.world, spectator) - (spectator ? room.spectators : room.players());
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

bool is_in_world_of(const JoinRequest& request, const RoomFacts& room) {
  return request.world.empty() || request.world == room.world->settings.name;
}

/// A long double holds every integer and every float exactly.
std::optional<long double> number_in(const sim::Value& value) {
  if (const std::int64_t* integer = value.integer()) return static_cast<long double>(*integer);
  if (const sim::Real* real = value.real()) return real->number();
  return std::nullopt;
}

bool holds_all_of(const sim::Table& metadata, const sim::Table& wanted) {
  return std::ranges::all_of(wanted, [&](const sim::Table::Entry& entry) {
    const sim::Value& held = metadata.get(sim::view_of(entry.key));
    if (const std::optional<long double> wanted_number = number_in(entry.value)) {
      return wanted_number == number_in(held);
    }
    const sim::Table* inner = entry.value.table();
    if (inner == nullptr || held.table() == nullptr) return held == entry.value;
    return inner->size() == held.table()->size() && holds_all_of(*held.table(), *inner);
  });
}

Match match_with(const RoomEntry& room, const JoinRequest& request, const Standing& standing) {
  if (standing.is_admitted) return room.id;
  if (room.id == standing.comes_from) return Refusal{Cause::kRefused, "they are in that room"};
  const bool spectator = request.profile.spectator;
  const int free = free_seats(room, spectator) + (room.id == standing.takes_over_in ? 1 : 0);
  // Nothing is sure of a provisional room, which may yet be discarded.
  if (room.opener && free > -kMostExtraWaiting) return room.id;
  if (!holds_all_of(room.status.metadata, request.match)) {
    return Refusal{Cause::kRoomMismatch, "that room's metadata lacks the values of \"match\""};
  }
  if (room.status.locked && !spectator) return room_locked();
  return free > 0 ? Match{room.id} : room_full(*room.world, spectator);
}

/// Nothing if no room has the name. One that is closing has given its name up.
std::optional<Match> find_named_room(const JoinRequest& request, const Standing& standing,
                                     const Rooms& rooms, const AwaitedRooms& awaited) {
  const std::string code = as_room_code(request.room);
  for (const auto& [id, room] : rooms) {
    if (room.name != (room.status.is_private ? code : request.room)) continue;
    if (is_in_world_of(request, room) && !room.status.closed)
      return match_with(room, request, standing);
  }
  for (const auto& [seed, room] : awaited) {
    const bool has_name = room.name == request.room || room.name == code;
    if (has_name && is_in_world_of(request, room)) return still_recovering();
  }
  return std::nullopt;
}

const RoomEntry* fullest_room(const JoinRequest& request, const Standing& standing,
                              const HostedWorld& world, const Rooms& rooms) {
  const RoomEntry* best = nullptr;
  for (const auto& [id, room] : rooms) {
    if (!is_matchable(room, request.profile.spectator) || id == standing.comes_from) continue;
    if (room.world->settings.name != world.settings.name) continue;
    if (best != nullptr && room.players() <= best->players()) continue;
    if (holds_all_of(room.status.metadata, request.match)) best = &room;
  }
  return best;
}

std::string unused_name(const HostedWorld& world, const Rooms& rooms, const AwaitedRooms& awaited) {
  // A name such as "home-7" could be that of a room that sleeps.
  if (world.settings.persistent) return world.settings.name + '-' + make_secret().substr(0, 12);
  std::set<std::string_view> used;
  for (const auto& [id, room] : rooms) used.insert(room.name);
  for (const auto& [seed, room] : awaited) used.insert(room.name);
  for (int count = 1;; ++count) {
    std::string name = fmt::format("{}-{}", world.settings.name, count);
    if (!used.contains(name)) return name;
  }
}

std::string unused_code(const Rooms& rooms) {
  while (true) {
    std::string code = make_room_code();
    const auto has_it = [&](const auto& each) { return each.second.name == code; };
    if (std::ranges::none_of(rooms, has_it)) return code;
  }
}

}  // namespace

// It has the code that clients already take to mean "keep your secret, and try again".
Refusal still_recovering() {
  return {Cause::kDraining, "the server is still bringing that room back; try again in a moment"};
}

Refusal unknown_room() { return {Cause::kUnknownRoom, "no such room is open"}; }

std::string as_room_code(std::string name) {
  for (char& letter : name) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return name;
}

bool is_matchable(const RoomEntry& room, bool spectator) {
  if (room.named || room.outdated || room.behind || room.paused || room.status.closed) return false;
  if ((room.crowded || room.status.locked) && !spectator) return false;
  return free_seats(room, spectator) > 0;
}

Match find_match(const JoinRequest& request, const Standing& standing, const HostedWorlds& worlds,
                 const Rooms& rooms, const AwaitedRooms& awaited) {
  const bool spectator = request.profile.spectator;
  if (!request.room.empty()) {
    if (std::optional<Match> named = find_named_room(request, standing, rooms, awaited))
      return *named;
  }
  const auto world = std::ranges::find_if(worlds, [&](const auto& each) {
    return request.world.empty() || request.world == each->settings.name;
  });
  if (world == worlds.end()) return unknown_world(request.world, worlds);
  if (capacity(**world, spectator) == 0) return room_full(**world, spectator);
  if (request.is_private) {
    // A transfer to a private room that has since gone opens it again.
    return RoomFacts{.name = request.room.empty() ? unused_code(rooms) : request.room,
                     .named = true,
                     .world = *world};
  }
  if (request.room.empty()) {
    if (const RoomEntry* room = fullest_room(request, standing, **world, rooms)) return room->id;
  }
  if (!request.create) return unknown_room();
  if (!request.room.empty()) return RoomFacts{.name = request.room, .named = true, .world = *world};
  return RoomFacts{.name = unused_name(**world, rooms, awaited), .world = *world};
}

}  // namespace sidestep::server
