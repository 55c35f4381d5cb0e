#include "sim/world/engine.hpp"

#include <algorithm>
#include <utility>

#include "sim/characters/cast.hpp"
#include "sim/core/aim.hpp"
#include "sim/sectors/room/sector_geometry.hpp"

namespace sidestep::sim {

Engine::Engine(World& owner, std::shared_ptr<const Game> shared, std::uint64_t seed,
               Behaviours hooks)
    : world{&owner},
      game{std::move(shared)},
      rules{*game, std::move(hooks)},
      geometry{*this, *game},
      sectors{game->kind == WorldKind::kSectors ? std::make_unique<SectorGeometry>(*this, *game)
                                                : nullptr},
      map{sectors ? static_cast<Geometry&>(*sectors) : geometry},
      cast{std::make_unique<Cast>(*game)},
      random{seed} {
  reset_grids();
}

Engine::~Engine() = default;

void Engine::put_down(const Entity& entity) {
  if (!entity.container) return grids[entity.position.level].insert(entity.id.slot, entity.box());
  std::vector<EntityId>& contents = extras.of(entity.container.slot).contents;
  const auto born = [&](EntityId id) { return entities.at(id.slot).born; };
  contents.insert(std::ranges::lower_bound(contents, entity.born, {}, born), entity.id);
  ++contained;
}

void Engine::lift(const Entity& entity) {
  if (!entity.container) return grids[entity.position.level].erase(entity.id.slot);
  std::erase(extras.of(entity.container.slot).contents, entity.id);
  --contained;
}

void Engine::relocate(Entity& entity, const Position& to, EntityId container) {
  lift(entity);
  entity.position = to;
  entity.container = container;
  entity.motion.remainder = {};
  entity.motion.rise_remainder = {};
  entity.motion.velocity = {};
  ++entity.jumps;
  put_down(entity);
  carry_contents(entity);
}

void Engine::carry_contents(const Entity& entity) {
  for (const EntityId id : contents_of(entity)) {
    Entity& inside = entities.at(id.slot);
    inside.position = entity.position;
    carry_contents(inside);
  }
}

std::span<const EntityId> Engine::contents_of(const Entity& entity) const {
  const Extras* own = extras.find(entity.id.slot);
  return own ? std::span{own->contents} : std::span<const EntityId>{};
}

const Entity& Engine::outermost(const Entity& entity) const {
  return entity.container ? outermost(entities.at(entity.container.slot)) : entity;
}

void Engine::reset_grids() {
  grids.clear();
  for (const Level& level : game->levels) grids.emplace_back(level.map->bounds());
  contained = 0;
}

bool Engine::admit_change() {
  if (notice_depth > 0) {
    if (notice_depth >= kMaxChangeDepth || changes_ >= kMaxChangesPerNotice) {
      ++refusals.changes;
      return false;
    }
    ++changes_;
  }
  ++revision;
  return true;
}

bool is_valid(const EntitySpec& spec) {
  constexpr int kLongestSide = 1 << 24;
  const auto is_negative = [](EdgeLips lips) { return lips.low < 0 || lips.high < 0; };
  const auto is_inside = [&](const Box& box) {
    return box.left < box.right && box.top < box.bottom && holds(box_at({}, spec.size), box);
  };
  return std::min(spec.size.width, spec.size.height) > 0 &&
         std::max(spec.size.width, spec.size.height) <= kLongestSide &&
         clamped(spec.bound_offset, kLongestSide) == spec.bound_offset &&
         spec.bias <= Bias::kLastAxis && spec.slope_limit <= kMaxSlopeLimit && spec.depth >= 0 &&
         spec.depth <= kMaxExtent && spec.step_height >= 0 && spec.step_height <= kMaxStepHeight &&
         spec.move_speed >= Fixed{} && std::ranges::none_of(spec.lips.edges, is_negative) &&
         spec.boxes.size() <= kMaxBoxesPerEntity && std::ranges::all_of(spec.boxes, is_inside);
}

bool is_valid(const Motion& motion) {
  const auto is_speed = [](Fixed speed) { return magnitude(speed.whole()) <= kMaxExtent; };
  return is_speed(motion.velocity.x) && is_speed(motion.velocity.y) &&
         is_speed(motion.velocity.up) && is_valid(motion.path_owed) &&
         motion.rise_remainder.whole() == 0 && motion.remainder.x.whole() == 0 &&
         motion.remainder.y.whole() == 0 && motion.last_axis <= Axis::kVertical &&
         motion.facing <= Facing::kNorthWest;
}

bool is_valid(Waypoint point) {
  return std::max({magnitude(point.x), magnitude(point.y), magnitude(point.up)}) <= kMaxExtent;
}

}  // namespace sidestep::sim
