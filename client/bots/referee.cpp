#include "client/bots/referee.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

// The referee judges by its own geometry, and not by the engine that it is there to check.
namespace sidestep::client {
namespace {

namespace sectors = sim::sectors;

constexpr std::size_t kMaxSuspects = 256;

bool is_judged(const protocol::EntityState& entity) {
  const protocol::Traits& traits = entity.traits;
  return entity.id != 0 && traits.solid && traits.kind == sim::kPlayerKind && traits.container == 0;
}

bool holds_all_of(const sim::Box& bounds, const sim::Box& box) {
  return box.left >= bounds.left && box.top >= bounds.top && box.right <= bounds.right &&
         box.bottom <= bounds.bottom;
}

/// The highest point of a tile's floor under `part`, which counts from the tile's corner. On a ramp
/// it is taken a pixel downhill, to allow for any rounding.
std::int64_t top_of_floor(const sim::TileKind& kind, sim::Size tile, const sim::Box& part) {
  const auto along = [&](std::int64_t pixels, int length) {
    return kind.floor_height +
           kind.ramp.rise * (std::min<std::int64_t>(pixels, length) - 1) / length;
  };
  switch (kind.ramp.heading) {
    case sim::Heading::kNorth:
      return along(std::int64_t{tile.height} - part.top, tile.height);
    case sim::Heading::kSouth:
      return along(part.bottom, tile.height);
    case sim::Heading::kEast:
      return along(part.right, tile.width);
    case sim::Heading::kWest:
      break;
  }
  return along(std::int64_t{tile.width} - part.left, tile.width);
}

bool covers_tile(const protocol::EntityState& entity, const sim::Box& box, const sim::Game& game) {
  const sim::TileMap& map = *game.levels[entity.traits.level].map;
  if (!holds_all_of(map.bounds(), box)) return true;
  const bool heights = game.kind == sim::WorldKind::kIsometric;
  const sim::Cell first = sim::cell_of({box.left, box.top}, map.tile);
  const sim::Cell last = sim::cell_of({box.right - 1, box.bottom - 1}, map.tile);
  for (int row = first.row; row <= last.row; ++row) {
    for (int column = first.column; column <= last.column; ++column) {
      const sim::TileKind& kind = map.kind_at({column, row});
      if ((!kind.solid && !heights) || (kind.layers & entity.traits.mask) == 0) continue;
      const sim::Box tile = sim::box_of({column, row}, map.tile);
      const sim::Box part{box.left - tile.left, box.top - tile.top, box.right - tile.left,
                          box.bottom - tile.top};
      if (kind.solid && (!kind.shape || map.shapes[*kind.shape].count(part) > 0)) return true;
      if (heights && top_of_floor(kind, map.tile, part) > entity.stance.elevation) return true;
    }
  }
  return false;
}

/// A square on a sector map that the entity is sure to cover, though its place is rounded down.
struct Footprint {
  explicit Footprint(const protocol::EntityState& entity) {
    const sim::Box box = entity.box();
    constexpr std::int64_t kHalf = sim::Fixed::kOne / 2;
    centre = {{(std::int64_t{box.left} + box.right + 1) * kHalf},
              {-(std::int64_t{box.top} + box.bottom + 1) * kHalf}};
    radius = {(std::min(entity.traits.size.width, entity.traits.size.height) - 1) * kHalf};
  }

  /// Whether a line that passes through it is such a one.
  template <class Test>
  [[nodiscard]] bool meets(const sectors::Layout& layout, Test test) const {
    bool met = false;
    const auto visit = [&](sectors::LineId, const sectors::MapLine& line) {
      met = met || (sectors::crosses_box(line, centre, radius) && test(line));
    };
    layout.blockmap().for_each_near(sectors::extent_around(centre, radius), visit);
    return met;
  }

  sectors::Vec centre;
  sim::Fixed radius;
};

bool covers_line(const protocol::EntityState& entity, const protocol::WorldData& world) {
  const sectors::Layout& layout = *world.layouts[entity.traits.level];
  // No sector map is larger, and within it nothing overflows.
  constexpr int kWidest = 1 << 16;
  if (!holds_all_of({-kWidest, -kWidest, kWidest, kWidest}, entity.box())) return true;
  const Footprint footprint{entity};
  const auto stops_all = [](const sectors::MapLine& line) {
    return !line.is_two_sided() || (line.flags & sectors::kStopsAll) != 0;
  };
  return footprint.meets(layout, stops_all) ||
         layout.sector_at(footprint.centre) == sectors::kNoSector;
}

/// Whether it is a solid player, on the map and inside a wall. That is a solid tile on a layer that
/// blocks them, an isometric floor that is above their feet, or a line that stops everybody.
bool is_in_wall(const protocol::EntityState& entity, const protocol::WorldData& world) {
  if (!is_judged(entity)) return false;
  const sim::Game& game = *world.game;
  if (entity.traits.level >= game.levels.size()) return true;
  if (game.kind == sim::WorldKind::kSectors) return covers_line(entity, world);
  if (entity.traits.boxes.empty()) return covers_tile(entity, entity.box(), game);
  const sim::Point at = entity.place.corner;
  return std::ranges::any_of(entity.traits.boxes, [&](const sim::Box& part) {
    return covers_tile(
        entity, {at.x + part.left, at.y + part.top, at.x + part.right, at.y + part.bottom}, game);
  });
}

/// Whether it is such a player, with their feet under a sector's floor or their head over its
/// ceiling. The entity and the sectors must both be as of the view's tick.
bool is_in_plane(const protocol::EntityState& entity, const Session& session) {
  const protocol::WorldData& world = session.world();
  if (!is_judged(entity) || is_in_wall(entity, world)) return false;
  const auto pinches = [&](sectors::SectorId sector) {
    const sectors::Planes planes = session.planes({sector, entity.traits.level});
    const std::int64_t feet = entity.stance.elevation;
    return feet < planes.floor.floor() || feet + entity.traits.depth > planes.ceiling.floor();
  };
  const sectors::Layout& layout = *world.layouts[entity.traits.level];
  const Footprint footprint{entity};
  return pinches(layout.sector_at(footprint.centre)) ||
         footprint.meets(layout, [&](const sectors::MapLine& line) {
           return pinches(line.front) || pinches(line.back);
         });
}

/// Whether it is on tiles far away or on another level, where it is shown only because it is always
/// visible. News of those tiles is streamed last, so the session's map may be behind.
bool is_beyond_known_tiles(const protocol::EntityState& entity, const Session& session) {
  constexpr int kMarginInTiles = 4;
  const protocol::WorldData& world = session.world();
  if (!world.layouts.empty() || entity.traits.level >= world.game->levels.size()) return false;
  const sim::Size tile = session.map().tile;
  const sim::Point at = entity.place.corner;
  const sim::Point origin = session.view().origin();
  return entity.traits.level != session.view().level() ||
         std::abs(at.x - origin.x) > world.view.width / 2 + kMarginInTiles * tile.width ||
         std::abs(at.y - origin.y) > world.view.height / 2 + kMarginInTiles * tile.height;
}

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
    if (!is_in_wall(entity, session.world()) || is_beyond_known_tiles(entity, session)) return;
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
