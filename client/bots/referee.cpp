#include "client/bots/referee.hpp"

#include <algorithm>
#include <utility>

#include "client/bots/walls.hpp"

namespace sidestep::client {
namespace {

constexpr std::size_t kMaxSuspects = 256;

// Of the others, some may be waiting for space in a snapshot, while their floor has moved on.
bool shows_player_in_plane(const Session& session) {
  const protocol::View& view = session.view();
  return !session.world().layouts.empty() && view.has_all_sectors() &&
         std::ranges::any_of(view.changed(), [&](std::uint32_t slot) {
           return is_in_plane(view.slots()[slot], session);
         });
}

}  // namespace

void Referee::watch(const Session& session, Session::Read read,
                    std::span<const v1::ServerMessage> messages) {
  for (const v1::ServerMessage& message : messages) {
    if (message.has_tile_changes()) excuse(message.tile_changes().tick(), session.world());
  }
  if (read == Session::Read::kMalformed) ++proven_;
  if (read == Session::Read::kSnapshot) inspect(session);
}

void Referee::inspect(const Session& session) {
  const protocol::View& view = session.view();
  Suspect suspect{view.tick()};
  const auto look_at = [&](std::uint32_t slot) {
    const protocol::EntityState& entity = view.slots()[slot];
    if (!is_in_wall(entity, session.world())) return;
    if (std::ranges::find(in_walls_, slot) != in_walls_.end()) return;
    in_walls_.push_back(slot);
    suspect.players.push_back(entity);
  };
  std::ranges::for_each(std::exchange(in_walls_, {}), look_at);
  std::ranges::for_each(view.changed(), look_at);
  if (suspect.players.empty()) {
    proven_ += shows_player_in_plane(session) ? 1 : 0;
    return;
  }

  if (suspects_.size() == kMaxSuspects) {
    suspects_.erase(suspects_.begin());
    ++proven_;
  }
  suspects_.push_back(std::move(suspect));
}

void Referee::excuse(std::uint32_t changed_tick, const protocol::WorldData& world) {
  std::erase_if(suspects_, [&](const Suspect& suspect) {
    return suspect.tick >= changed_tick &&
           std::ranges::none_of(suspect.players,
                                [&](const auto& player) { return is_in_wall(player, world); });
  });
}

}  // namespace sidestep::client
