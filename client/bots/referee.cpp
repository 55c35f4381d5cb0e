#include "client/bots/referee.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::client {
namespace {

constexpr std::size_t kMaxSuspects = 256;

}  // namespace

void Referee::watch(const Session& session, Session::Read read,
                    std::span<const v1::ServerMessage> messages) {
  const sim::TileMap& map = session.map();
  for (const v1::ServerMessage& message : messages) {
    if (message.has_tile_changes()) excuse(message.tile_changes().tick(), map);
  }
  if (read == Session::Read::kMalformed) ++proven_;
  if (read == Session::Read::kSnapshot) inspect(session.view(), map);
}

void Referee::inspect(const protocol::View& view, const sim::TileMap& map) {
  Suspect suspect{view.tick()};
  const auto look_at = [&](std::uint32_t slot) {
    const protocol::EntityState& entity = view.slots()[slot];
    const bool solid_player = entity.id != 0 && entity.traits.solid && entity.traits.kind == 0;
    if (!solid_player || !map.hits_wall(entity.box())) return;
    if (std::ranges::find(in_walls_, slot) != in_walls_.end()) return;
    in_walls_.push_back(slot);
    suspect.boxes.push_back(entity.box());
  };
  std::ranges::for_each(std::exchange(in_walls_, {}), look_at);
  std::ranges::for_each(view.changed(), look_at);
  if (suspect.boxes.empty()) return;

  if (suspects_.size() == kMaxSuspects) {
    suspects_.erase(suspects_.begin());
    ++proven_;
  }
  suspects_.push_back(std::move(suspect));
}

void Referee::excuse(std::uint32_t changed_tick, const sim::TileMap& map) {
  std::erase_if(suspects_, [&](const Suspect& suspect) {
    return suspect.tick >= changed_tick &&
           std::ranges::none_of(suspect.boxes, [&](const auto& box) { return map.hits_wall(box); });
  });
}

}  // namespace sidestep::client
