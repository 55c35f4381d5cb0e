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

std::shared_ptr<Game> predictable_game(Game game,
                                       std::map<EntityKindId, EntityKindId>& frozen_doors) {
  std::vector<EntityKind>& kinds = game.entity_kinds;
  for (EntityKind& kind : kinds) {
    ReadyMade::describe([&]<class Part>(ReadyMadeMember<Part> part) {
      if (!(Part::kTraits & trait::kPredicted)) (kind.ready_made.*part).reset();
    });
  }
  for (std::size_t kind = 0, count = kinds.size(); kind < count; ++kind) {
    if (!kinds[kind].ready_made.door) continue;
    if (kinds.size() >= std::numeric_limits<EntityKindId>::max()) break;
    frozen_doors[static_cast<EntityKindId>(kind)] = static_cast<EntityKindId>(kinds.size());
    kinds.push_back(EntityKind{kinds[kind]});
    kinds.back().ready_made.door.reset();
  }
  return std::make_shared<Game>(std::move(game));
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
  waiting_.push_back({tick, tile});
  return true;
}

void Replica::change_tiles(std::uint32_t tick) {
  const auto is_due = [&](const TileChange& change) { return change.tick <= tick; };
  for (const TileChange& change : waiting_) {
    if (!is_due(change)) continue;
    TileMap& map = own_map(change.tile.level);
    map.cells[map.index_of(change.tile.cell)] = change.tile.kind;
  }
  std::erase_if(waiting_, is_due);
}

TileMap& Replica::own_map(LevelId level) {
  std::shared_ptr<TileMap>& map = own_maps_[level];
  if (!map) {
    map = std::make_shared<TileMap>(world_.map(level));
    game_->levels[level].map = map;
    world_ = World{game_};  // The old one points into the old map.
  }
  return *map;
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
    const auto frozen = frozen_doors_.find(spec.kind);
    if (frozen == frozen_doors_.end()) continue;
    const Door& door = *kinds[spec.kind].ready_made.door;
    const auto channel = channels.find(door.channel);
    const bool in_sight = channel != channels.end();
    const bool should_be_open = (in_sight && channel->second) != door.inverted;
    const bool waits =
        in_sight && !spec.solid && overlaps(own.box(), box_at(seen.corner, spec.size));
    if (spec.solid == should_be_open && !waits) spec.kind = frozen->second;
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
  std::ranges::sort(others, {}, &VisibleEntity::id);

  WorldState state{.spawned = std::uint64_t{others.back().id} + 1, .ticks = tick};
  ids_.clear();
  for (VisibleEntity& seen : others) {
    const EntityId id{static_cast<std::uint32_t>(ids_.size()), 1};
    Entity& entity =
        state.entities.emplace_back(seen.id == own_id ? own.entity : entity_of_visible(seen));
    entity.id = id;
    entity.born = seen.id;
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
  sectors_.fill_in(tick, state);
  return world_.restore(state);
}

EntityId Replica::find(std::uint32_t id) const {
  const auto found = std::ranges::lower_bound(ids_, id);
  if (found == ids_.end() || *found != id) return {};
  return {static_cast<std::uint32_t>(found - ids_.begin()), 1};
}

}  // namespace sidestep::sim
