#include "sim/predict/replica.hpp"

#include <algorithm>
#include <limits>
#include <string_view>
#include <utility>

#include "sim/behaviours/plate.hpp"
#include "sim/characters/state_names.hpp"
#include "sim/core/packed_table.hpp"
#include "sim/world/parts.hpp"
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
  if (seen.spawn) return seen.spawn->entity;
  seen.body.spec.falls = false;
  return {.position = origin_of(seen),
          .motion = {.facing = seen.facing,
                     .path_start = seen.body.path_start,
                     .path_owed = seen.body.path_owed},
          .jumps = seen.body.jumps,
          .spec = std::move(seen.body.spec)};
}

/// Of what is in containers, it keeps only what the player carries.
void keep_those_in_reach(std::uint32_t own_id, LevelId level, std::vector<VisibleEntity>& others) {
  std::map<std::uint32_t, std::uint32_t> containers;
  for (const VisibleEntity& seen : others) {
    if (seen.container != 0) containers[seen.id] = seen.container;
  }
  const auto is_carried = [&](std::uint32_t id) {
    for (int depth = 0; depth < kMaxContainerDepth && containers.contains(id); ++depth) {
      id = containers[id];
      if (id == own_id) return true;
    }
    return false;
  };
  std::erase_if(others, [&](const VisibleEntity& seen) {
    if (seen.id == own_id) return true;
    if (seen.body.contained || seen.container != 0) return !is_carried(seen.id);
    return seen.body.level != level;
  });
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
    if (due <= tick && editor_.set(tile, game_)) world_ = World{game_, 0, behaviours_};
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

void Replica::add_entities(std::uint32_t own_id, const OwnState& own,
                           std::vector<VisibleEntity>& all, WorldState& state,
                           CharactersState& characters) {
  // These are much quicker to sort than the entities are.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> order(all.size());
  for (std::uint32_t at = 0; at < all.size(); ++at) order[at] = {all[at].id, at};
  std::ranges::sort(order);
  ids_.clear();
  spawns_.clear();
  for (const auto& [id, at] : order) ids_.push_back(id);
  state.spawned = ids_.back();

  const EntityId player = find(own_id);
  for (const auto& [wire, at] : order) {
    VisibleEntity& seen = all[at];
    const EntityId id{static_cast<std::uint32_t>(state.entities.size()), 1};
    Entity& entity =
        state.entities.emplace_back(wire == own_id ? own.entity : entity_of_visible(seen));
    entity.id = id;
    entity.born = wire - 1;
    entity.container = seen.container != 0 ? find(seen.container) : EntityId{};
    if (entity.container) entity.position = own.entity.position;
    if (wire == own_id && own.walk) state.walks.emplace_back(*own.walk).walker = id;
    if (seen.body.pressed) {
      state.tables.push_back({.entity = id});
      state.tables.back().properties.set(kPressedProperty, true);
    }
    if (!seen.spawn) continue;
    if (seen.spawn->walk) {
      Walk& walk = state.walks.emplace_back(*seen.spawn->walk);
      walk.walker = id;
      if (auto* target = std::get_if<EntityId>(&walk.course.target)) {
        *target = find(seen.spawn->walk_target);
      }
    }
    if (seen.spawn->projectile) {
      Projectile& flying = characters.projectiles.emplace_back(*seen.spawn->projectile);
      flying.entity = id;
      flying.shooter = player;
    }
  }
}

bool Replica::reset(std::uint32_t tick, std::uint32_t own_id, const OwnState& own,
                    const Intent& last_intent, std::vector<VisibleEntity> others) {
  change_tiles(tick);
  keep_those_in_reach(own_id, own.entity.position.level, others);
  freeze_doors_with_unseen_plates(own.entity, others);
  others.push_back({.id = own_id});

  WorldState state{.ticks = tick};
  CharactersState characters;
  add_entities(own_id, own, others, state, characters);
  const EntityId player = find(own_id);
  for (const Arrival& arrival : own.arrivals) state.arrivals.emplace_back(arrival).entity = player;
  characters.actors.push_back({.entity = player,
                               .character = own.character,
                               .intent = last_intent,
                               .told_move = which_state(own.character.move),
                               .told_action = which_state(own.character.action)});
  state.characters = pack(characters);
  add_sectors(tick, state);
  const std::optional<Table> predicted = unpack_table(own.predicted);
  if (!predicted || !world_.restore(state)) return false;

  world_.parts().characters.predicted = player;
  if (!predicted->is_blank()) set_predicted_table(world_, player, *predicted);
  if (own.random.key != 0) set_random(world_, player, own.random);
  for (const VisibleEntity& seen : others) {
    if (!seen.spawn) continue;
    const EntityId id = find(seen.id);
    name_spawn(id, seen.spawn->provisional_id);
    set_owner(world_, id, player);
    *world_.edit_properties(id) = seen.spawn->properties;
  }
  return true;
}

void Replica::describe(EntityId id, const Table& properties, const Appearance& looks) {
  if (!properties.empty() || predicted_by(world_, id)) *world_.edit_properties(id) = properties;
  Characters& characters = world_.parts().characters;
  if (id == characters.predicted) return;
  characters.add(*world_.find(id));
  if (Actor* actor = characters.find(id))
    actor->character = character_like(characters.kernel, looks);
}

void Replica::set_behaviours(Behaviours behaviours) {
  behaviours_ = std::move(behaviours);
  world_.set_behaviours(behaviours_);
}

void Replica::name_spawn(EntityId entity, std::uint32_t provisional_id) {
  spawns_.emplace_back(provisional_id, entity);
}

EntityId Replica::find(std::uint32_t id) const {
  for (const auto& [provisional_id, entity] : spawns_) {
    if (provisional_id == id) return entity;
  }
  const auto found = std::ranges::lower_bound(ids_, id);
  if (found == ids_.end() || *found != id) return {};
  return {static_cast<std::uint32_t>(found - ids_.begin()), 1};
}

std::uint32_t Replica::id_of(EntityId entity) const {
  for (const auto& [provisional_id, named] : spawns_) {
    if (named == entity) return provisional_id;
  }
  return entity.slot < ids_.size() && entity.generation == 1 ? ids_[entity.slot] : 0;
}

}  // namespace sidestep::sim
