#include "sim/predict/replica.hpp"

#include <algorithm>
#include <limits>
#include <string_view>
#include <utility>

#include "sim/behaviours/plate.hpp"
#include "sim/characters/actor.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::sim {
namespace {

/// Bounds the work of a snapshot. After a longer silence the connection is gone.
constexpr int kMostTicksCarried = 1 << 14;

std::shared_ptr<Game> predictable_game(const Game& whole, std::vector<EntityKindId>& frozen_doors) {
  auto game = std::make_shared<Game>(whole);
  std::vector<EntityKind>& kinds = game->entity_kinds;
  frozen_doors.resize(kinds.size());
  for (EntityKind& kind : kinds) {
    ReadyMade::describe([&]<class Part>(ReadyMadeMember<Part> part) {
      if (!(Part::kTraits & trait::kPredicted)) (kind.ready_made.*part).reset();
    });
  }
  for (std::size_t kind = 0; kind < frozen_doors.size(); ++kind) {
    if (!kinds[kind].ready_made.door) continue;
    if (kinds.size() >= std::numeric_limits<EntityKindId>::max()) break;
    frozen_doors[kind] = static_cast<EntityKindId>(kinds.size());
    kinds.push_back(EntityKind{kinds[kind]});
    kinds.back().ready_made.door.reset();
  }
  return game;
}

Entity entity_of_visible(VisibleEntity& seen) {
  const Point offset = seen.body.spec.bound_offset;
  seen.body.spec.falls = false;
  return {.position = {Fixed::from_pixels(std::int64_t{seen.corner.x} - offset.x),
                       Fixed::from_pixels(std::int64_t{seen.corner.y} - offset.y),
                       Fixed::from_pixels(seen.elevation), seen.body.level},
          .motion = {.facing = seen.facing,
                     .path_start = seen.body.path_start,
                     .path_owed = seen.body.path_owed},
          .jumps = seen.body.jumps,
          .spec = std::move(seen.body.spec)};
}

}  // namespace

Replica::Replica(const Game& game) : game_{predictable_game(game, frozen_doors_)} {}

bool Replica::set_tile(std::uint32_t tick, const Tile& tile) {
  if (tile.level >= world_.game().levels.size()) return false;
  const TileMap& map = world_.map(tile.level);
  if (!map.contains(tile.cell) || tile.kind >= map.kinds.size()) return false;
  tiles_.push_back({tick, tile});
  return true;
}

bool Replica::set_plane(std::uint32_t tick, const SectorState& state) {
  if (!world_.sector(state.sector)) return false;
  planes_[{state.sector.level, state.sector.index}] = {tick, state};
  return true;
}

bool Replica::spend_line(std::uint32_t tick, Line line) {
  const std::vector<Level>& levels = game_->levels;
  const SectorMap* map = line.level < levels.size() ? levels[line.level].sectors.get() : nullptr;
  if (!map || line.index >= map->lines.size()) return false;
  spent_at_.try_emplace({line.level, line.index}, tick);
  return true;
}

// They go into the maps, since as the world's overlay they would all be put back at every `reset`.
void Replica::change_tiles(std::uint32_t tick) {
  for (const auto& [due, tile] : tiles_) {
    // The old world points into the old map.
    if (due <= tick && editor_.set(tile, game_)) world_ = World{game_};
  }
  std::erase_if(tiles_, [&](const Report<Tile>& report) { return report.tick <= tick; });
}

// A server sends a sector only when it departs from `after_a_tick`, so this carries each forward.
void Replica::add_sectors(std::uint32_t tick, WorldState& state) {
  for (auto& [key, report] : planes_) {
    for (int left = kMostTicksCarried; report.news.move && report.tick < tick && left > 0; --left) {
      report = {report.tick + 1, after_a_tick(report.news)};
    }
    state.sectors.push_back(report.news);
  }
  for (const auto& [key, spent] : spent_at_) {
    if (spent <= tick) state.spent_lines.push_back({key.second, key.first});
  }
}

// A door that disagrees with the plates in sight must answer to one that is not, unless it is only
// waiting for the player to get out of the way.
void Replica::freeze_doors_with_unseen_plates(const Entity& own,
                                              std::vector<VisibleEntity>& others) const {
  const std::vector<EntityKind>& kinds = world_.game().entity_kinds;
  std::map<std::string_view, bool> channels;
  for (const VisibleEntity& seen : others) {
    const EntityKindId kind = seen.body.spec.kind;
    if (kind < kinds.size() && kinds[kind].ready_made.plate) {
      channels[kinds[kind].ready_made.plate->channel] |= seen.body.pressed;
    }
  }
  for (VisibleEntity& seen : others) {
    EntitySpec& spec = seen.body.spec;
    if (spec.kind >= frozen_doors_.size() || frozen_doors_[spec.kind] == 0) continue;
    const Door& door = *kinds[spec.kind].ready_made.door;
    const auto channel = channels.find(door.channel);
    const bool in_sight = channel != channels.end();
    const bool should_be_open = (in_sight && channel->second) != door.inverted;
    const bool waits =
        in_sight && !spec.solid && overlaps(own.box(), box_at(seen.corner, spec.size));
    if (spec.solid == should_be_open && !waits) spec.kind = frozen_doors_[spec.kind];
  }
}

bool Replica::reset(std::uint32_t tick, std::uint32_t own_id, const OwnState& own,
                    const Intent& last_intent, std::vector<VisibleEntity> others) {
  change_tiles(tick);
  std::erase_if(others, [&](const VisibleEntity& seen) {
    return seen.id == own_id || seen.body.contained || seen.body.level != own.entity.position.level;
  });
  freeze_doors_with_unseen_plates(own.entity, others);
  others.push_back({.id = own_id});
  // These are much quicker to sort than the entities are.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> order(others.size());
  for (std::uint32_t at = 0; at < others.size(); ++at) order[at] = {others[at].id, at};
  std::ranges::sort(order);

  WorldState state{.spawned = order.back().first + 1, .ticks = tick};
  ids_.clear();
  for (const auto& [born, at] : order) {
    VisibleEntity& seen = others[at];
    const EntityId id{static_cast<std::uint32_t>(ids_.size()), 1};
    Entity& entity =
        state.entities.emplace_back(seen.id == own_id ? own.entity : entity_of_visible(seen));
    entity.id = id;
    entity.born = born;
    ids_.push_back(seen.id);
    if (seen.body.pressed) {
      state.tables.push_back({.entity = id});
      state.tables.back().properties.set(kPressedProperty, true);
    }
  }
  for (const Arrival& arrival : own.arrivals) {
    state.arrivals.emplace_back(arrival).entity = find(own_id);
  }
  state.characters = pack({.actors = {{find(own_id), own.character, last_intent}}});
  add_sectors(tick, state);
  return world_.restore(state);
}

EntityId Replica::find(std::uint32_t id) const {
  const auto found = std::ranges::lower_bound(ids_, id);
  if (found == ids_.end() || *found != id) return {};
  return {static_cast<std::uint32_t>(found - ids_.begin()), 1};
}

}  // namespace sidestep::sim
