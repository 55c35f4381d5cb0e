#include "sim/tiles/surroundings.hpp"

#include <algorithm>
#include <tuple>

#include "sim/tiles/tile_geometry.hpp"

namespace sidestep::sim {
namespace {

constexpr bool includes(Ends ends, Ends end) { return ends == end || ends == Ends::kBoth; }

}  // namespace

std::int64_t Nearby::cover(const Box& area) const {
  if (!overlaps(box, area)) return 0;
  if (shape) return shape->count(shifted(area, {-box.left, -box.top}));
  std::int64_t total = 0;
  for_each_box(box, boxes, [&](const Box& own) { total += shared_area(own, area); });
  return total;
}

void Surroundings::gather(const Kernel& kernel, const Entity& mover, const Box& area,
                          Listing entities) {
  prefetch_for_later_mover(kernel, mover);
  start(mover, entities);
  add_on_map(kernel, mover, area, mover.position, tile_geometry(kernel).has_heights());
}

void Surroundings::gather_own(const Kernel& kernel, const Entity& mover) {
  start(mover, Listing::kHeard);
  add_end(kernel, mover, mover.position, mover.container, Ends::kBoth);
}

void Surroundings::gather(const Kernel& kernel, const Entity& mover, const MoveRecord& jump) {
  start(mover, Listing::kAll);
  add_end(kernel, mover, jump.from, jump.from_container, Ends::kFrom);
  add_end(kernel, mover, jump.to, jump.to_container, Ends::kTo);
  put_in_order(kernel, 0);
  for (std::size_t i = 1; i < things_.size(); ++i) {
    if (things_[i - 1].thing == things_[i].thing) things_[i - 1].ends = Ends::kBoth;
  }
  const auto repeats = std::ranges::unique(things_, {}, &Nearby::thing);
  things_.erase(repeats.begin(), repeats.end());
}

std::int64_t Surroundings::cover_in_parts(const Nearby& nearby, const Step& step, Ends end) const {
  if (nearby.ends != Ends::kUnknown && !includes(nearby.ends, end)) return 0;
  if (!shares_height(nearby, end)) return 0;
  std::int64_t total = 0;
  for_each_box(end == Ends::kFrom ? step.from : step.to, mover_boxes_,
               [&](const Box& own) { total += nearby.cover(own); });
  return total;
}

bool Surroundings::is_on(const Nearby& nearby, const Box& mover, Ends end) const {
  if (nearby.ends != Ends::kUnknown) return includes(nearby.ends, end);
  return shares_height(nearby, end) && shares_ground(nearby, mover);
}

inline bool Surroundings::shares_height(const Nearby& nearby, Ends end) const {
  const int feet = end == Ends::kFrom ? from_elevation_ : to_elevation_;
  return !nearby.tall || (feet < nearby.top && nearby.bottom < feet + mover_depth_);
}

int Surroundings::floor_under(const Nearby& tile, const Box& mover) const {
  return tile_floor_under(*tile.floor, tile.box, mover, mover_boxes_);
}

bool Surroundings::lands_on(const Nearby& nearby, const Step& step) const {
  if (nearby.tall) return step.rise < 0 && from_elevation_ == nearby.top;
  if (step.heading != Heading::kSouth) return false;
  bool found = false;
  for_each_box(step.from, mover_boxes_, [&](const Box& own) {
    for_each_box(nearby.box, nearby.boxes, [&](const Box& box) {
      found |= own.bottom == box.top + nearby.top && own.left < box.right && box.left < own.right;
    });
  });
  return found;
}

bool Surroundings::shares_ground(const Nearby& nearby, const Box& mover) const {
  if (!overlaps(nearby.box, mover)) return false;
  const auto* area = std::get_if<Area>(&nearby.thing);
  bool found = false;
  for_each_box(mover, mover_boxes_, [&](const Box& own) {
    if (area) {
      tiles_->for_each_area_in(own, [&](Cell, AreaId id) { found |= id == area->id; });
    } else {
      for_each_box(nearby.box, nearby.boxes, [&](const Box& box) { found |= overlaps(box, own); });
    }
  });
  return found;
}

inline void Surroundings::start(const Entity& mover, Listing entities) {
  listing_ = entities;
  things_.clear();
  mover_boxes_ = mover.spec.boxes;
  mover_depth_ = mover.spec.depth;
  any_heard_ = any_felt_ = any_holding_ = false;
}

inline void Surroundings::add(const Nearby& nearby) {
  things_.push_back(nearby);
  any_heard_ |= nearby.heard;
  any_felt_ |= nearby.felt;
  any_holding_ |= nearby.behaviour || nearby.no_exit.bits != 0;
}

inline void Surroundings::add_on_map(const Kernel& kernel, const Entity& mover, const Box& area,
                                     const Position& at, bool may_rise) {
  tiles_ = &live_tiles(kernel, at.level);
  add_tiles(kernel, mover, area);
  if (listing_ != Listing::kNone) add_entities(kernel, mover, area, at, may_rise);
  if (kernel.rules.any_area || kernel.rules_of(mover).hears_ground()) {
    add_areas(kernel, mover, area);
  }
}

void Surroundings::add_end(const Kernel& kernel, const Entity& mover, const Position& at,
                           EntityId container, Ends end) {
  const auto first = std::ssize(things_);
  if (container) {
    const KindRules& own = kernel.rules_of(mover);
    const Behaviour* behaviour = kernel.rules_of(kernel.at(container)).behaviour;
    add({.thing = Container{container},
         .heard = behaviour || own.hears_ground(),
         .felt = behaviour || own.hears_as_mover(Notice::kBumped),
         .behaviour = behaviour});
  } else {
    const Box box = box_for(mover.spec, at);
    add_on_map(kernel, mover, box, at, false);
    const auto is_missed = [&](const Nearby& nearby) { return !after(nearby, {box, box}); };
    things_.erase(std::remove_if(things_.begin() + first, things_.end(), is_missed), things_.end());
  }
  for (Nearby& nearby : std::span{things_}.subspan(first)) {
    nearby.plain = false;
    nearby.ends = end;
  }
}

void Surroundings::add_tiles(const Kernel& kernel, const Entity& mover, const Box& area) {
  const LiveTiles& tiles = *tiles_;
  const KindRules& own = kernel.rules_of(mover);
  const bool hears_all = own.hears_ground();
  const bool heights = tile_geometry(kernel).has_heights();
  const bool skips_ground = tiles.has_plain_ground() && !hears_all && !heights &&
                            !kernel.rules.of_tile({.level = tiles.level()});
  const bool side_view = tile_geometry(kernel).is_side_view();
  const bool earthly = mover.spec.solid || settles(kernel, mover.spec);
  const auto add_tile = [&](const Tile& tile) {
    const TileKind& kind = tiles.kind(tile.kind);
    const Behaviour* behaviour = kernel.rules.of_tile(tile);
    const bool blocks = earthly && (mover.spec.mask & kind.layers) != 0;
    const bool solid = kind.solid && blocks;
    std::optional<int> top;
    if (side_view && blocks) top = tiles.one_way_top_of(tile.cell, kind);
    const bool outside = tile.kind == kOutside;
    const bool heard = behaviour || hears_all || is_trigger(kind);
    const bool has_rules = (kind.no_entry.bits | kind.no_exit.bits) != 0;
    if (!solid && !outside && !heard && !has_rules && !top && !heights) return;
    const Shape* slope = top ? tiles.slope_of(kind) : nullptr;
    const bool even = top.value_or(0) == 0 && !slope && (!heights || kind.ramp.rise == 0);
    add({.box = tiles.box_of(tile.cell),
         .thing = tile,
         .plain = mover_boxes_.empty() && even,
         .no_entry = kind.no_entry,
         .no_exit = kind.no_exit,
         .solid = solid,
         .outside = outside,
         .heard = heard,
         .felt = behaviour || own.hears_as_mover(Notice::kBumped),
         .no_way_round = kind.no_way_round,
         .one_way = top.has_value(),
         .cliff = blocks,
         .top = top.value_or(0),
         .floor = heights ? &kind : nullptr,
         .shape = tiles.shape_of(kind),
         .slope = slope,
         .behaviour = behaviour});
  };
  kernel.work += skips_ground ? tiles.for_each_but_kind_0_in(area, add_tile)
                              : tiles.for_each_in(area, add_tile);
}

void Surroundings::add_entities(const Kernel& kernel, const Entity& mover, const Box& area,
                                const Position& at, bool may_rise) {
  entities_.clear();
  kernel.for_each_near(area, at.level, [&](const Entity& other, const Box&) {
    if (other.id.slot == mover.id.slot) return;
    if (!may_rise &&
        !share_height(at.elevation, mover_depth_, other.position.elevation, other.spec.depth)) {
      return;
    }
    const KindRules& rules = kernel.rules_of(other);
    if (kernel.rules_of(mover).is_heard_with(rules) ||
        (listing_ == Listing::kAll &&
         (is_stopped_by(kernel, mover, other) || rules.may_refuse()))) {
      entities_.emplace_back(other.born, other.id.slot);
    }
  });
  if (entities_.empty()) return;
  if (entities_.size() > 1) std::ranges::sort(entities_);
  kernel.work += kWorkOfSorting * entities_.size();
  for (const auto& [born, slot] : entities_) {
    add_entity(kernel, mover, kernel.entities.at(slot), may_rise);
  }
}

inline void Surroundings::add_entity(const Kernel& kernel, const Entity& mover, const Entity& other,
                                     bool may_rise) {
  const KindRules& own = kernel.rules_of(mover);
  const KindRules& rules = kernel.rules_of(other);
  const bool blocks = is_stopped_by(kernel, mover, other);
  const bool tall = may_rise && mover_depth_ > 0 && other.spec.depth > 0;
  const int bottom = tall ? whole_elevation(other.position) : 0;
  add({.box = other.box(),
       .thing = other.id,
       .plain = mover_boxes_.empty() && other.spec.boxes.empty() && !tall,
       .no_entry = rules.no_entry,
       .no_exit = rules.no_exit,
       .solid = blocks && !other.spec.one_way,
       .heard = own.is_heard_with(rules),
       .felt = rules.feels_bumps || own.behaviour || own.hears_as_mover(Notice::kBumped),
       .no_way_round = other.spec.no_way_round || rules.no_way_round,
       .one_way = blocks && other.spec.one_way && tall == may_rise,
       .tall = tall,
       .bottom = bottom,
       .top = tall ? bottom + other.spec.depth : 0,
       .boxes = other.spec.boxes,
       .behaviour = rules.behaviour});
}

/// An area is listed as a thing made of those of its cells that lie in `area`.
void Surroundings::add_areas(const Kernel& kernel, const Entity& mover, const Box& area) {
  const KindRules& own = kernel.rules_of(mover);
  const std::size_t first = things_.size();
  bool several = false;
  tiles_->for_each_area_in(area, [&](Cell cell, AreaId id) {
    const Behaviour* behaviour = kernel.rules.of_area(id);
    if (!behaviour && !own.hears_ground()) {
      several = true;
      return;
    }
    const Box box = tiles_->box_of(cell);
    const std::span<Nearby> known = std::span{things_}.subspan(first);
    const auto same = std::ranges::find(known, Thing{Area{id}}, &Nearby::thing);
    if (same != known.end()) {
      same->box = hull(same->box, box);
      return;
    }
    several |= !known.empty();
    add({.box = box,
         .thing = Area{id},
         .heard = true,
         .felt = behaviour || own.hears_as_mover(Notice::kBumped),
         .no_way_round = true,
         .behaviour = behaviour});
  });
  // Alone, an area fills its box.
  for (Nearby& nearby : std::span{things_}.subspan(first)) {
    nearby.plain = !several && mover_boxes_.empty();
  }
  if (several) put_in_order(kernel, first);
}

void Surroundings::put_in_order(const Kernel& kernel, std::size_t first) {
  const auto order = [&](const Nearby& nearby) -> std::tuple<std::size_t, std::uint64_t, int, int> {
    const Thing& thing = nearby.thing;
    std::uint64_t rank = 0;
    if (const auto* id = std::get_if<EntityId>(&thing)) rank = kernel.at(*id).born;
    if (const auto* tile = std::get_if<Tile>(&thing)) rank = tile->level;
    if (const auto* container = std::get_if<Container>(&thing)) rank = container->id.slot;
    if (const auto* area = std::get_if<Area>(&thing)) rank = area->id;
    return {thing.index(), rank, nearby.box.top, nearby.box.left};
  };
  kernel.work += 4 * kWorkOfSorting * (things_.size() - first);
  std::ranges::sort(std::span{things_}.subspan(first), {}, order);
}

}  // namespace sidestep::sim
