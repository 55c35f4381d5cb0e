#include "sim/characters/trails.hpp"

#include "sim/kernel/solidity.hpp"

namespace sidestep::sim {
namespace {

struct Claim {
  int age = 0;  ///< How many ticks before the present the viewer was shown.
  int limit = 0;
};

/// Nothing if it is not of the past, or the viewer's kind has no lag compensation.
std::optional<Claim> claim_of(const Kernel& kernel, const Viewpoint& view) {
  const Entity* viewer = kernel.entities.find(view.viewer);
  const Tuning* tuning = viewer ? kernel.game->tuning_of(viewer->spec.kind) : nullptr;
  const auto age =
      static_cast<std::int32_t>(static_cast<std::uint32_t>(kernel.ticks) - view.shown_tick);
  if (!tuning || tuning->lag_limit == 0 || view.shown_tick == 0 || age < 0) return std::nullopt;
  return Claim{age, tuning->lag_limit};
}

void lengthen_trail(std::vector<Position>& trail, const Entity& entity, std::size_t length) {
  if (entity.container) return trail.clear();
  if (trail.size() >= length) trail.resize(length - 1);
  trail.insert(trail.begin(), entity.position);
}

void lengthen_prop_trail(PropTrail& trail, const Entity& entity, std::size_t length) {
  // What is on no layer, such as a projectile, stops nothing.
  if (entity.container || entity.spec.layers == 0) {
    trail = {};
    return;
  }
  trail.entity = entity.id;
  if (trail.length < length) ++trail.length;
  std::vector<Position>& places = trail.places;
  if (places.size() == 1 && places.front() == entity.position) return;
  lengthen_trail(places, entity, length);
  while (places.size() > 1 && places.back() == places[places.size() - 2]) places.pop_back();
}

}  // namespace

std::optional<std::size_t> rewind_for(const Characters& characters, const Viewpoint& view) {
  const std::optional<Claim> claim = claim_of(characters.kernel, view);
  const TrailSpan& span = characters.trail_span;
  if (!claim || span.length == 0) return std::nullopt;
  // Trails lengthen as a tick starts, so between two ticks their newest place is one old.
  const std::uint32_t newest_age =
      static_cast<std::uint32_t>(characters.kernel.ticks) - span.newest_tick;
  const auto age = static_cast<std::uint32_t>(std::min(claim->age, claim->limit));
  if (age < newest_age) return std::nullopt;
  return std::min<std::size_t>(age - newest_age, span.length - 1U);
}

void count_if_stale(const Characters& characters, const Viewpoint& view) {
  const std::optional<Claim> claim = claim_of(characters.kernel, view);
  if (claim && claim->age > claim->limit) ++characters.stale_claims;
}

const Position* place_then(const Characters& characters, const Entity& entity, std::size_t rewind) {
  // Clients predict platforms, and so draw them in the present.
  if (is_platform(characters.kernel, entity)) return &entity.position;
  if (const Actor* actor = characters.find(entity.id)) {
    return rewind < actor->trail.size() ? &actor->trail[rewind] : nullptr;
  }
  if (!characters.keeps_prop_trails()) return &entity.position;
  const std::vector<PropTrail>& trails = characters.prop_trails;
  if (entity.id.slot >= trails.size()) return nullptr;
  const PropTrail& trail = trails[entity.id.slot];
  return rewind < trail.length ? &trail.places[std::min(rewind, trail.places.size() - 1)] : nullptr;
}

std::vector<Entity> entities_then(const Characters& characters, EntityId viewer, std::size_t rewind,
                                  const Box& box, LevelId level) {
  const Kernel& kernel = characters.kernel;
  std::vector<Entity> found;
  // The grid knows only the present, and any of them may have teleported since.
  for (const Entity& entity : kernel.entities) {
    const Position* place =
        entity.id == viewer ? &entity.position : place_then(characters, entity, rewind);
    if (!place || place->level != level || entity.container) continue;
    if (overlaps(box, box_for(entity.spec, *place))) found.emplace_back(entity).position = *place;
  }
  kernel.work += kernel.entities.size() + kWorkOfSorting * found.size();
  return found;
}

void carry_trail(Characters& characters, EntityId id, Waypoint by) {
  Actor* actor = characters.find(id);
  if (!actor && id.slot >= characters.prop_trails.size()) return;
  for (Position& place : actor ? actor->trail : characters.prop_trails[id.slot].places) {
    place = moved_by(place, by);
  }
}

void keep_trails(Characters& characters) {
  if (!characters.keeps_prop_trails()) characters.trail_span.length = 0;
  characters.trail_span.asked_for = true;
}

void lengthen_trails(Characters& characters) {
  const std::size_t length = characters.trail_length();
  if (length == 0) return;
  const Kernel& kernel = characters.kernel;
  TrailSpan& span = characters.trail_span;
  span.newest_tick = static_cast<std::uint32_t>(kernel.ticks);
  if (span.length < length) ++span.length;
  const bool of_props = characters.keeps_prop_trails();
  if (of_props) characters.prop_trails.resize(kernel.entities.slot_count());
  for (const Entity& entity : kernel.entities) {
    if (Actor* actor = characters.find(entity.id)) {
      lengthen_trail(actor->trail, entity, length);
    } else if (of_props) {
      lengthen_prop_trail(characters.prop_trails[entity.id.slot], entity, length);
    }
  }
}

}  // namespace sidestep::sim
