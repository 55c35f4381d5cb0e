#include <algorithm>
#include <utility>

#include "sim/characters/inside.hpp"
#include "sim/core/aim.hpp"
#include "sim/queries/queries.hpp"

namespace sidestep::sim {
namespace {

/// How many ticks before the present the attacker was shown. Nothing if it was not the past.
std::optional<std::uint32_t> age_of_claim(const World& world, const Intent& intent) {
  const auto age =
      static_cast<std::int32_t>(static_cast<std::uint32_t>(world.ticks()) - intent.shown_tick);
  if (intent.shown_tick == 0 || age < 0) return std::nullopt;
  return static_cast<std::uint32_t>(age);
}

/// The solid things in a box, other than characters, that could be in the way of a blow.
std::vector<EntityId> props_in(const World& world, const Entity& from, const Box& box) {
  const Fixed chest = from.position.elevation + Fixed::from_pixels(from.spec.depth / 2);
  std::vector<EntityId> props = world.entities_in(box, from.position.level);
  std::erase_if(props, [&](EntityId id) {
    const Entity& thing = *world.find(id);
    const EntitySpec& spec = thing.spec;
    return id == from.id || world.cast().find(id) || !spec.solid || spec.one_way ||
           (spec.layers & from.spec.mask) == 0 ||
           !share_height(chest, std::min(from.spec.depth, 1), thing.position.elevation, spec.depth);
  });
  return props;
}

Box centre_pixel_of(const Entity& entity) { return box_at(centre_of(entity.box()), {1, 1}); }

bool has_clear_line(const World& world, const Entity& from, const Entity& to,
                    std::span<const EntityId> props) {
  const Point start = centre_of(from.box());
  const Point end = centre_of(to.box());
  const auto is_in_the_way = [&](EntityId id) {
    world.engine().work += 4;
    bool crossed = false;
    for_each_box(*world.find(id),
                 [&](const Box& box) { crossed |= entry_into(box, start, end).has_value(); });
    return crossed && id != to.id;
  };
  return std::ranges::none_of(props, is_in_the_way) && in_sight(world, from, to, from.spec.mask);
}

/// One swing, and whom it reaches.
class Swing {
 public:
  Swing(const Entity& attacker, const Strike& strike)
      : attacker_{&attacker}, way_{strike.way.x, strike.way.y} {
    const Offset reach = velocity_along(way_, Fixed::from_pixels(strike.reach));
    const Point ahead{static_cast<int>(reach.x.whole()), static_cast<int>(reach.y.whole())};
    area_ = hull(attacker.box(), shifted(attacker.box(), ahead));
  }

  [[nodiscard]] const Box& area() const { return area_; }

  /// The target as it would be at that place, if the swing covers it there.
  [[nodiscard]] std::optional<Entity> reach(const Entity& target, const Position& place) const {
    if (!overlaps(area_, box_for(target.spec, place)) || target.id == attacker_->id) return {};
    Entity shown = target;
    shown.position = place;
    const Point from = centre_of(attacker_->box());
    const Point to = centre_of(shown.box());
    const bool in_front =
        (std::int64_t{to.x} - from.x) * way_.x + (std::int64_t{to.y} - from.y) * way_.y >= 0;
    if (!in_front || !covers(shown, area_, attacker_->position.level) ||
        !share_height(*attacker_, shown)) {
      return {};
    }
    return shown;
  }

 private:
  const Entity* attacker_;
  Point way_;
  Box area_;
};

/// Oldest first. Only characters have trails, so anything else is tested where it is.
std::vector<Entity> targets_of(const World& world, const Entity& attacker, const Strike& strike,
                               std::optional<std::size_t> rewind) {
  const Swing swing{attacker, strike};
  std::vector<Entity> targets;
  const auto test = [&](const Entity& target) {
    const Actor* actor = world.cast().find(target.id);
    const bool rewinds = rewind && actor && !actor->trail.empty();
    const Position& place =
        rewinds ? actor->trail[std::min(*rewind, actor->trail.size() - 1)] : target.position;
    if (std::optional<Entity> shown = swing.reach(target, place))
      targets.push_back(std::move(*shown));
  };
  if (rewind) {
    // The grid knows only the present, and a target may have teleported since.
    for (const Entity& target : world.entities()) test(target);
    world.engine().work += world.entities().size();
  } else {
    for (const EntityId id : world.entities_in(swing.area(), attacker.position.level)) {
      test(*world.find(id));
    }
  }
  return targets;
}

/// Adds the strike's new hits, and says whether its claim was too old.
bool gather_hits(World& world, Actor& actor, const Strike& strike, std::vector<Hit>& hits) {
  const Entity& attacker = *world.find(actor.entity);
  const Ticks limit = world.game().tuning_of(attacker.spec.kind)->lag_limit;
  const std::optional<std::uint32_t> age = age_of_claim(world, actor.intent);
  std::optional<std::size_t> rewind;
  if (age && limit > 0) rewind = std::min<std::size_t>(*age, limit);
  const std::vector<Entity> targets = targets_of(world, attacker, strike, rewind);
  Box between = centre_pixel_of(attacker);
  for (const Entity& target : targets) between = hull(between, centre_pixel_of(target));
  const std::vector<EntityId> props = props_in(world, attacker, between);
  const WorkLimit work{world.engine().work, kMaxWorkPerCall};
  for (const Entity& target : targets) {
    if (work.is_spent()) break;
    world.engine().work += kWorkOfSorting + actor.struck.size() / 8;
    if (std::ranges::find(actor.struck, target.id) != actor.struck.end()) continue;
    if (!has_clear_line(world, attacker, target, props)) continue;
    actor.struck.push_back(target.id);
    hits.push_back(hit_of(world, actor.entity, target.id, strike));
  }
  return rewind && *age > limit;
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

bool has_clear_line(const World& world, const Entity& from, const Entity& to) {
  const Box between = hull(centre_pixel_of(from), centre_pixel_of(to));
  return has_clear_line(world, from, to, props_in(world, from, between));
}

void lengthen_trails(World& world) {
  const std::size_t length = world.cast().trail_length();
  if (length == 0) return;
  for (const Entity& entity : world.entities()) {
    Actor* actor = world.cast().find(entity.id);
    if (!actor) continue;
    if (actor->trail.size() == length) actor->trail.pop_back();
    actor->trail.insert(actor->trail.begin(), entity.position);
  }
}

std::uint32_t deal_blows(World& world, std::span<const Decision> decisions) {
  std::uint32_t stale_claims = 0;
  std::vector<Hit> hits;
  std::vector<const Decision*> shots;
  Engine& engine = world.engine();
  CharacterQueues queues{engine, engine.turns.player_strikes, engine.turns.npc_strikes};
  for (const Decision& decision : decisions) {
    if (!decision.strike) continue;
    Actor* actor = living_actor(world, decision.entity);
    // A notice may have ended the action, or put the attacker in a container, since it decided.
    if (!actor || actor->character.action != decision.next.action ||
        world.find(decision.entity)->container) {
      continue;
    }
    const Entity& attacker = *world.find(decision.entity);
    queues.serve(attacker, [&] {
      if (decision.strike->shot) {
        shots.push_back(&decision);
        // It is fired once every strike is known, and must then look for a clear line.
        engine.for_each_near(grown(attacker.box(), 1), attacker.position.level,
                             [&](const Entity&, const Box&) { engine.work += 2 * kWorkOfSorting; });
      } else if (gather_hits(world, *actor, *decision.strike, hits)) {
        ++stale_claims;
      }
    });
  }
  for (const Decision* shot : shots) launch(world, shot->entity, *shot->strike);
  for (const Hit& hit : hits) land(world, hit);
  return stale_claims;
}

}  // namespace sidestep::sim
