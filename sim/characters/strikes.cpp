#include <utility>

#include "sim/characters/combat.hpp"
#include "sim/characters/trails.hpp"
#include "sim/core/aim.hpp"
#include "sim/kernel/rays.hpp"

namespace sidestep::sim {
namespace {

Viewpoint viewpoint_of(const Actor& actor) { return {actor.entity, actor.intent.shown_tick}; }

/// The solid things in a box, other than characters, that could be in the way of a strike.
std::vector<EntityId> props_in(const Characters& characters, const Entity& from, const Box& box) {
  const Kernel& kernel = characters.kernel;
  const Fixed chest = from.position.elevation + Fixed::from_pixels(from.spec.depth / 2);
  std::vector<EntityId> props = kernel.entities_in(box, from.position.level);
  std::erase_if(props, [&](EntityId id) {
    const Entity& thing = kernel.at(id);
    const EntitySpec& spec = thing.spec;
    return id == from.id || characters.find(id) || !spec.solid || spec.one_way ||
           (spec.layers & from.spec.mask) == 0 ||
           !share_height(chest, std::min(from.spec.depth, 1), thing.position.elevation, spec.depth);
  });
  return props;
}

Box centre_pixel_of(const Entity& entity) { return box_at(centre_of(entity.box()), {1, 1}); }

bool has_clear_line(const Kernel& kernel, const Entity& from, const Entity& to,
                    std::span<const EntityId> props) {
  const Point start = centre_of(from.box());
  const Point end = centre_of(to.box());
  const auto is_in_the_way = [&](EntityId id) {
    kernel.work += 4;
    bool crossed = false;
    for_each_box(kernel.at(id),
                 [&](const Box& box) { crossed |= entry_into(box, start, end).has_value(); });
    return crossed && id != to.id;
  };
  return std::ranges::none_of(props, is_in_the_way) && in_sight(kernel, from, to, from.spec.mask);
}

bool lies_ahead(const Entity& attacker, Point way, const Entity& target) {
  const Point from = centre_of(attacker.box());
  const Point to = centre_of(target.box());
  return (std::int64_t{to.x} - from.x) * way.x + (std::int64_t{to.y} - from.y) * way.y >= 0;
}

/// Those whom a swing reaches, oldest first, each as it was where it was reached. Anything but a
/// character is tested where it is.
std::vector<Entity> targets_of(const Characters& characters, const Entity& attacker,
                               const Strike& strike, std::optional<std::size_t> rewind) {
  const Kernel& kernel = characters.kernel;
  const LevelId level = attacker.position.level;
  const Point way{strike.way.x, strike.way.y};
  const Offset reach = velocity_along(way, Fixed::from_pixels(strike.reach));
  const Point ahead{static_cast<int>(reach.x.whole()), static_cast<int>(reach.y.whole())};
  const Box area = hull(attacker.box(), shifted(attacker.box(), ahead));
  std::vector<Entity> targets;
  const auto test = [&](const Entity& target) {
    const Actor* actor = characters.find(target.id);
    const bool rewinds = rewind && actor && !actor->trail.empty();
    const Position& place =
        rewinds ? actor->trail[std::min(*rewind, actor->trail.size() - 1)] : target.position;
    if (!overlaps(area, box_for(target.spec, place)) || target.id == attacker.id) return;
    Entity shown = target;
    shown.position = place;
    if (lies_ahead(attacker, way, shown) && covers(shown, area, level) &&
        share_height(attacker, shown)) {
      targets.push_back(std::move(shown));
    }
  };
  if (rewind) {
    // The grid knows only the present, and a target may have teleported since.
    for (const Entity& target : kernel.entities) test(target);
    kernel.work += kernel.entities.size();
  } else {
    for (const EntityId id : kernel.entities_in(area, level)) test(kernel.at(id));
  }
  return targets;
}

/// Adds the strike's new hits.
void gather_hits(Characters& characters, Actor& actor, const Strike& strike,
                 std::vector<Hit>& hits) {
  Kernel& kernel = characters.kernel;
  const Entity& attacker = kernel.at(actor.entity);
  count_if_stale(characters, viewpoint_of(actor));
  const std::vector<Entity> targets =
      targets_of(characters, attacker, strike, rewind_for(characters, viewpoint_of(actor)));
  Box between = centre_pixel_of(attacker);
  for (const Entity& target : targets) between = hull(between, centre_pixel_of(target));
  const std::vector<EntityId> props = props_in(characters, attacker, between);
  const WorkLimit work{kernel.work, kMaxWorkPerCall};
  for (const Entity& target : targets) {
    if (work.is_spent()) break;
    kernel.work += kWorkOfSorting + actor.struck.size() / 8;
    if (std::ranges::find(actor.struck, target.id) != actor.struck.end()) continue;
    if (!has_clear_line(kernel, attacker, target, props)) continue;
    actor.struck.push_back(target.id);
    hits.push_back(hit_of(characters, actor.entity, target.id, strike));
  }
}

}  // namespace

std::optional<std::int64_t> entry_into(const Box& box, Point from, Point to) {
  std::int64_t enters = 0;
  std::int64_t leaves = Fixed::kOne;
  const auto clip = [&](Span span, std::int64_t start, std::int64_t end) {
    if (start == end) return span.low <= start && start < span.high;
    const std::int64_t at_low = (span.low - start) * Fixed::kOne / (end - start);
    const std::int64_t at_high = (span.high - 1 - start) * Fixed::kOne / (end - start);
    enters = std::max(enters, std::min(at_low, at_high));
    leaves = std::min(leaves, std::max(at_low, at_high));
    return enters <= leaves;
  };
  if (!clip(span_of(box, Axis::kHorizontal), from.x, to.x) ||
      !clip(span_of(box, Axis::kVertical), from.y, to.y)) {
    return std::nullopt;
  }
  return enters;
}

bool has_clear_line(const Characters& characters, const Entity& from, const Entity& to) {
  const Box between = hull(centre_pixel_of(from), centre_pixel_of(to));
  return has_clear_line(characters.kernel, from, to, props_in(characters, from, between));
}

void resolve_strikes(Characters& characters) {
  Kernel& kernel = characters.kernel;
  std::vector<Hit> hits;
  std::vector<std::pair<Viewpoint, const Strike*>> shots;
  CharacterQueues queues{kernel, kernel.turns.player_strikes, kernel.turns.npc_strikes};
  for (const Decision& decision : characters.decisions) {
    if (!decision.strike) continue;
    Actor* actor = characters.living(decision.entity);
    // A notice may have ended the action, or put the attacker in a container, since it decided.
    if (!actor || actor->character.action != decision.next.action) continue;
    const Entity& attacker = kernel.at(decision.entity);
    if (attacker.container) continue;
    queues.serve(attacker, [&] {
      if (decision.strike->shot) {
        shots.emplace_back(viewpoint_of(*actor), &*decision.strike);
        // It is fired once every strike is known, and must then look for a clear line.
        kernel.for_each_touching(attacker,
                                 [&](const Entity&) { kernel.work += 2 * kWorkOfSorting; });
      } else if (!characters.predicted) {
        gather_hits(characters, *actor, *decision.strike, hits);
      }
    });
  }
  for (const auto& [shooter, strike] : shots) launch(characters, shooter, *strike);
  for (const Hit& hit : hits) land(characters, hit);
}

}  // namespace sidestep::sim
