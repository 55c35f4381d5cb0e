#include "sim/predict/spawn_tracker.hpp"

#include "sim/world/parts.hpp"

namespace sidestep::sim {
namespace {

/// Bounds the work of a snapshot. Past it, a spawn is drawn when the server shows it.
constexpr std::size_t kMostTrackedSpawns = 128;
/// One miss is no more than a late input causes.
constexpr int kMostMisses = 2;

/// The latest up to that tick, or else the earliest. Null if there are none.
const SpawnState* state_at(const SpawnTracker::Spawn& spawn, std::uint32_t tick) {
  if (spawn.states.empty()) return nullptr;
  const auto later = std::ranges::upper_bound(spawn.states, tick, {}, &SpawnState::tick);
  return later == spawn.states.begin() ? &*later : &*std::prev(later);
}

Position without_fractions(const Position& place) {
  const auto whole = [](Fixed part) { return Fixed::from_pixels(part.floor()); };
  return {whole(place.x), whole(place.y), whole(place.elevation), place.level};
}

}  // namespace

void SpawnTracker::reconcile(std::uint32_t tick, std::uint32_t last_input, const OwnState& own,
                             std::vector<VisibleEntity>& seen) {
  learn_ids(tick, last_input + own.stand_ins, own.spawns);
  const auto is_kept = [&](Spawn& spawn) {
    if (spawn.id == 0) return spawn.sequence > last_input;
    const auto found = std::ranges::find(seen, spawn.id, &VisibleEntity::id);
    return found != seen.end() ? carry_seen(spawn, tick, *found) : carry_unseen(spawn, tick, seen);
  };
  for (Spawn& spawn : std::exchange(spawns_, {})) {
    if (!is_kept(spawn)) continue;
    spawn.is_spawned = false;
    spawn.states.clear();
    spawn.gone_tick = UINT32_MAX;
    spawns_.push_back(std::move(spawn));
  }
}

// Newest first, since the server lists only its latest.
void SpawnTracker::learn_ids(std::uint32_t tick, std::uint32_t last_sequence,
                             std::span<const SpawnRun> runs) {
  const std::uint32_t known_id = last_named_id_;
  for (; !runs.empty(); runs = runs.first(runs.size() - 1)) {
    const SpawnRun& run = runs.back();
    for (int place = run.more; place >= 0 && run.first_id + place > known_id; --place) {
      last_named_id_ = std::max(last_named_id_, run.first_id + place);
      const auto spawn = std::find_if(spawns_.rbegin(), spawns_.rend(), [&](const Spawn& each) {
        return each.id == 0 && each.kind == run.kind && each.sequence <= last_sequence;
      });
      if (spawn == spawns_.rend() || find(run.first_id + place)) continue;
      spawn->id = run.first_id + place;
      spawn->named_tick = spawn->moved_tick = tick;
    }
  }
}

bool SpawnTracker::carry_unseen(Spawn& spawn, std::uint32_t tick,
                                std::vector<VisibleEntity>& seen) const {
  // A view may take a few ticks to admit a newcomer.
  const bool is_awaited = spawn.seen_tick == 0 && tick - spawn.named_tick <= tick_rate_ / 8;
  const SpawnState* state = state_at(spawn, tick);
  if (is_awaited && state && tick < spawn.gone_tick && !state->entity.container) {
    seen.push_back({.id = spawn.id,
                    .body = {.level = state->entity.position.level},
                    .spawn = std::make_unique<SpawnState>(*state)});
  }
  // Others are drawn in the past, where it must not be seen to fly again.
  return tick - std::max(spawn.named_tick, spawn.seen_tick) <= tick_rate_;
}

bool SpawnTracker::carry_seen(Spawn& spawn, std::uint32_t tick, VisibleEntity& seen) const {
  const SpawnState* predicted = state_at(spawn, tick);
  if (!predicted || seen.body.contained || predicted->entity.container) return false;
  auto state = std::make_unique<SpawnState>(*predicted);
  const Position origin = origin_of(seen);
  if (std::exchange(spawn.seen_at, origin) != origin || state->walk) spawn.moved_tick = tick;
  spawn.seen_tick = tick;
  // The server's shot has flown ahead, to make up for the shooter's lag, so they cannot be
  // compared.
  if (spawn.is_shot) {
    if (tick >= spawn.gone_tick) return false;
  } else {
    Entity& entity = state->entity;
    const bool agrees = state->tick == tick && without_fractions(entity.position) == origin;
    spawn.misses = agrees ? 0 : spawn.misses + 1;
    // By then it is at rest in the past too, where it is drawn from now on.
    if (spawn.misses > kMostMisses || tick - spawn.moved_tick > tick_rate_ / 2) return false;
    if (!agrees) entity.position = origin;
    entity.spec = seen.body.spec;
    entity.jumps = seen.body.jumps;
  }
  seen.spawn = std::move(state);
  return true;
}

void SpawnTracker::name(std::span<const PlayerSpawn> spawned, std::uint32_t sequence,
                        Replica& replica) {
  const Characters& characters = replica.world().parts().characters;
  for (const PlayerSpawn& each : spawned) {
    if (each.player != characters.predicted) continue;
    auto spawn = std::ranges::find_if(spawns_, [&](const Spawn& known) {
      return known.id == 0 && !known.is_spawned && known.kind == each.kind;
    });
    if (spawn == spawns_.end()) {
      if (spawns_.size() == kMostTrackedSpawns) return;
      spawn = spawns_.insert(spawn, {.provisional_id = ++last_provisional_id_, .kind = each.kind});
    }
    spawn->sequence = sequence;
    spawn->is_spawned = true;
    replica.name_spawn(each.entity, spawn->provisional_id);
  }
}

void SpawnTracker::record(const Replica& replica) {
  const World& world = replica.world();
  const auto tick = static_cast<std::uint32_t>(world.ticks());
  const std::vector<Projectile>& projectiles = world.parts().characters.projectiles;
  for (Spawn& spawn : spawns_) {
    const EntityId id = replica.find(spawn.provisional_id);
    if (!world.entities().alive(id)) {
      if (id) spawn.gone_tick = std::min(spawn.gone_tick, tick);
      continue;
    }
    SpawnState& state = spawn.states.emplace_back(
        SpawnState{tick, spawn.provisional_id, *world.find(id), world.properties(id)});
    if (const Walk* walk = world.walk_of(id)) {
      state.walk = *walk;
      const auto* target = std::get_if<EntityId>(&walk->course.target);
      if (target && world.find(*target)) state.walk_target = Replica::wire_id(*world.find(*target));
    }
    const auto flying = std::ranges::find(projectiles, id, &Projectile::entity);
    if (flying != projectiles.end()) state.projectile = *flying;
    spawn.is_shot = state.projectile.has_value();
  }
}

const SpawnTracker::Spawn* SpawnTracker::find(std::uint32_t id) const {
  const auto found = std::ranges::find_if(
      spawns_, [&](const Spawn& spawn) { return spawn.provisional_id == id || spawn.id == id; });
  return id != 0 && found != spawns_.end() ? &*found : nullptr;
}

}  // namespace sidestep::sim
