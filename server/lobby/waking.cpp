#include <algorithm>

#include "server/core/log.hpp"
#include "server/journal/recovery.hpp"
#include "server/journal/stored_rooms.hpp"
#include "server/lobby/lobby.hpp"

// How a join finds a room that sleeps in the store. The room is only read: it stays asleep there
// until its own first commit.

namespace sidestep::server {
namespace {

HostedWorlds persistent_worlds_for(const JoinRequest& request, HostedWorlds worlds) {
  std::erase_if(worlds, [&](const auto& world) {
    const config::WorldSettings& settings = world->settings;
    return !settings.persistent || (!request.world.empty() && request.world != settings.name);
  });
  return worlds;
}

StoreOutcome<Waking> read_sleeping_room(Database& database, const HostedWorlds& worlds,
                                        const std::string& name) {
  for (const StoredRoom& room : find_sleeping_rooms(database, name, as_room_code(name))) {
    const auto world =
        std::ranges::find(worlds, room.world, [](const auto& each) { return each->settings.name; });
    if (world == worlds.end()) continue;
    try {
      RecoveryPlan plan = plan_waking(database, room, *world);
      RoomFacts facts = plan.facts;
      return Waking{std::move(facts), std::make_shared<SavedRoom>(recover_room(std::move(plan)))};
    } catch (const journal::Unreadable& error) {
      log_error("room {} cannot be woken, and is left as it is: {}", room.name, error.what());
      return Refusal{Cause::kRoomUnavailable,
                     "the room cannot be woken; the server's log says why"};
    }
  }
  return Waking{.sleeping_rooms = count_sleeping_rooms(database)};
}

}  // namespace

// A new private room has no name to look for, but must count those that sleep.
bool Lobby::may_be_asleep(const JoinRequest& request, const Match& match) const {
  if (keeping_.store == nullptr || (request.room.empty() && !request.is_private)) return false;
  const auto* refusal = std::get_if<Refusal>(&match);
  const bool is_not_open = refusal != nullptr ? refusal->cause == Cause::kUnknownRoom
                                              : std::holds_alternative<RoomFacts>(match);
  return is_not_open && !persistent_worlds_for(request, worlds_).empty();
}

void Lobby::wake(const Application& application) {
  const JoinRequest& request = application.request;
  const std::string code = as_room_code(request.room);
  waiting_.push_back(application);
  const auto is_falling_asleep = [&](const auto& each) {
    return each.second.sleeps && as_room_code(each.second.facts.name) == code;
  };
  if (std::ranges::any_of(closing_, is_falling_asleep) || !waking_.insert(code).second) return;

  keeping_.store->ask<Waking>(
      [worlds = persistent_worlds_for(request, worlds_), name = request.room](Database& database) {
        return read_sleeping_room(database, worlds, name);
      },
      [this, request](StoreOutcome<Waking>& outcome, Time now) {
        conclude_waking(request, outcome, now);
      });
}

void Lobby::conclude_waking(const JoinRequest& asked, const StoreOutcome<Waking>& outcome,
                            Time now) {
  waking_.erase(as_room_code(asked.room));
  const Waking* found = std::get_if<Waking>(&outcome);
  if (found != nullptr && !found->saved) sleeping_rooms_ = found->sleeping_rooms;
  // Its script may have closed it again, before its first commit.
  const auto is_it = [&](const RoomFacts& room) { return room.seed == found->facts.seed; };
  bool is_asleep =
      found != nullptr && found->saved &&
      std::ranges::none_of(rooms(), [&](auto& each) { return is_it(each.second); }) &&
      std::ranges::none_of(closing_, [&](auto& each) { return is_it(each.second.facts); });
  for (const Application& waiter : std::exchange(waiting_, {})) {
    const JoinRequest& wanted = waiter.request;
    if (!wanted.resume.empty() || wanted.world != asked.world || wanted.room != asked.room) {
      waiting_.push_back(waiter);
      continue;
    }
    std::optional<Refusal> refusal = is_asleep ? find_lack_of_rooms(waiter) : std::nullopt;
    if (found == nullptr) refusal = std::get<Refusal>(outcome);
    if (refusal) {
      waiter.respond(*refusal, now);
      continue;
    }
    if (std::exchange(is_asleep, false)) {
      log_info("room {} woke in {}", found->facts.name, found->facts.world->settings.name);
      reopen(found->facts, found->saved, now);
    }
    place(waiter, now, /*may_sleep=*/false);
  }
}

}  // namespace sidestep::server
