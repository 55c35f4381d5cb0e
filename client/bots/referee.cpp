#include "client/bots/referee.hpp"

#include <algorithm>
#include <utility>

namespace sidestep::client {
namespace {

constexpr std::size_t kMaxSuspects = 256;

/// The referee judges by itself, and not by the engine that it is there to check.
bool covers_wall(const sim::TileMap& map, const sim::Box& box, sim::LayerSet mask) {
  const sim::Box bounds = map.bounds();
  if (box.left < bounds.left || box.top < bounds.top || box.right > bounds.right ||
      box.bottom > bounds.bottom) {
    return true;
  }
  const sim::Cell first = sim::cell_of({box.left, box.top}, map.tile);
  const sim::Cell last = sim::cell_of({box.right - 1, box.bottom - 1}, map.tile);
  for (int row = first.row; row <= last.row; ++row) {
    for (int column = first.column; column <= last.column; ++column) {
      const sim::TileKind& kind = map.kind_at({column, row});
      if (!kind.solid || (kind.layers & mask) == 0) continue;
      const sim::Box tile = sim::box_of({column, row}, map.tile);
      const sim::Box part{box.left - tile.left, box.top - tile.top, box.right - tile.left,
                          box.bottom - tile.top};
      if (!kind.shape || map.shapes[*kind.shape].count(part) > 0) return true;
    }
  }
  return false;
}

bool is_in_wall(const protocol::EntityState& entity, const sim::Game& game) {
  const protocol::Traits& traits = entity.traits;
  if (entity.id == 0 || !traits.solid || traits.kind != sim::kPlayerKind || traits.container != 0) {
    return false;
  }
  if (traits.level >= game.levels.size()) return true;
  const sim::TileMap& map = *game.levels[traits.level].map;
  if (traits.boxes.empty()) return covers_wall(map, entity.box(), traits.mask);
  const auto [x, y] = entity.place.corner;
  return std::ranges::any_of(traits.boxes, [&](const sim::Box& part) {
    return covers_wall(map, {x + part.left, y + part.top, x + part.right, y + part.bottom},
                       traits.mask);
  });
}

}  // namespace

void Referee::watch(const Session& session, Session::Read read,
                    std::span<const v1::ServerMessage> messages) {
  const sim::Game& game = *session.world().game;
  for (const v1::ServerMessage& message : messages) {
    if (message.has_tile_changes()) excuse(message.tile_changes().tick(), game);
  }
  if (read == Session::Read::kMalformed) ++proven_;
  if (read == Session::Read::kSnapshot) inspect(session.view(), game);
}

void Referee::inspect(const protocol::View& view, const sim::Game& game) {
  Suspect suspect{view.tick()};
  const auto look_at = [&](std::uint32_t slot) {
    const protocol::EntityState& entity = view.slots()[slot];
    if (!is_in_wall(entity, game)) return;
    if (std::ranges::find(in_walls_, slot) != in_walls_.end()) return;
    in_walls_.push_back(slot);
    suspect.players.push_back(entity);
  };
  std::ranges::for_each(std::exchange(in_walls_, {}), look_at);
  std::ranges::for_each(view.changed(), look_at);
  if (suspect.players.empty()) return;

  if (suspects_.size() == kMaxSuspects) {
    suspects_.erase(suspects_.begin());
    ++proven_;
  }
  suspects_.push_back(std::move(suspect));
}

void Referee::excuse(std::uint32_t changed_tick, const sim::Game& game) {
  std::erase_if(suspects_, [&](const Suspect& suspect) {
    return suspect.tick >= changed_tick &&
           std::ranges::none_of(suspect.players,
                                [&](const auto& player) { return is_in_wall(player, game); });
  });
}

}  // namespace sidestep::client
