#include "sim/sectors/room/probe.hpp"

#include <utility>

#include "sim/core/aim.hpp"

namespace sidestep::sim {
namespace {

/// Entities come oldest first, and then the one sector or container.
std::uint64_t rank_among_met(const Kernel& kernel, const Thing& thing) {
  const auto* id = std::get_if<EntityId>(&thing);
  return id ? kernel.at(*id).born : UINT64_MAX;
}

}  // namespace

Probe::Probe(const Kernel& kernel, const Entity& mover, Sees sees, Gait gait)
    : kernel_{kernel},
      mover_{mover},
      gait_{gait},
      body_{sector_body(mover)},
      space_{live_sectors(kernel).space(
          mover.position.level,
          sees == Sees::kWallsAndBodies && mover.spec.solid ? this : nullptr)},
      scratch_{sector_geometry(kernel).scratch_.of(sector_geometry(kernel).scratch_used_++)},
      aim_{body_.at} {
  const bool flies = gait == Gait::kFlight;
  options_.step = Fixed::from_pixels(flies ? 0 : mover.spec.step_height);
  // Or a short mover would step onto what stands on its head.
  options_.body_step = std::min(options_.step, body_.height);
  options_.infinitely_tall = kernel.game->tall_bodies || mover.spec.depth == 0;
  if (mover.spec.kind != kPlayerKind) options_.line_flags |= sectors::kStopsNonPlayers;
  if (flies) options_.line_flags = 0;
  options_.line_blocks = [this](sectors::LineId id) { return line_blocks(id); };
  options_.body_blocks = [this](const sectors::Body& body) { return body_blocks(body); };
}

Probe::~Probe() { --sector_geometry(kernel_).scratch_used_; }

void Probe::gather(const sectors::Extent& area, std::vector<sectors::Body>& found) const {
  const LevelId level = mover_.position.level;
  kernel_.for_each_near(pixels_around(area), level, [&](const Entity& other, const Box&) {
    if (!other.spec.solid || !is_blocked_by(mover_.spec, other.spec.layers)) return;
    if (kernel_.pass_through.lets(mover_, other)) return;
    kernel_.work += 3 * kWorkOfSorting;
    sectors::Body& body = found.emplace_back(sector_body(other));
    if (other.spec.depth > 0) return;
    body.z = {-sectors::kFarthest.raw / 2};
    body.height = sectors::kFarthest;
  });
}

bool Probe::is_let_through(const Behaviour* behaviour, const Thing& thing, bool usual) const {
  // Hooks must be able to read the mover, and one that is only looking for a place is not yet
  // there.
  if (!behaviour || !mover_.id) return usual;
  const Box to = box_for(mover_.spec, origin_at(mover_.spec, aim_, {}, 0));
  return behaviour->may_cross(*kernel_.world, {mover_.id, thing, mover_.box(), to, {}, usual});
}

bool Probe::line_blocks(sectors::LineId id) const {
  const sectors::MapLine& drawn = space_.layout.line(id);
  const Line line{id, mover_.position.level};
  const Behaviour* behaviour = kernel_.rules.of_line(line);
  // A hook that changes its mind must not trap whoever is on the line.
  if (behaviour && !arriving_ && sectors::crosses_box(drawn, body_.at, body_.radius)) return false;
  return !is_let_through(behaviour, line, (drawn.flags & options_.line_flags) == 0);
}

bool Probe::body_blocks(const sectors::Body& body) const {
  const Entity& other = kernel_.at(body.id);
  const bool endless = is_endless_pair(*kernel_.game, mover_.spec, other.spec);
  if (other.spec.one_way && (endless || gait_ == Gait::kDrop || top_of(other) > body_.z)) {
    return false;
  }
  // Two that are inside one another are free to part.
  if (!arriving_ && share_ground(body_, body) && (endless || share_height(mover_, other))) {
    return false;
  }
  return !is_let_through(kernel_.rules_of(other).behaviour, other.id, false);
}

void Probe::aim_at(sectors::Vec centre) {
  aim_ = centre;
  ++work_;
  kernel_.work += kWorkPerPlace * 3 / 2;
}

const sectors::Place& Probe::here() {
  aim_at(body_.at);
  sectors::check(space_, body_, aim_, options_, scratch_.attempt.place);
  return scratch_.attempt.place;
}

const sectors::Attempt& Probe::try_by(sectors::Vec by) {
  aim_at(body_.at + by);
  sectors::try_move(space_, body_, aim_, options_, scratch_.attempt);
  return scratch_.attempt;
}

const sectors::Slide& Probe::slide(sectors::Vec by, bool along_walls) {
  sectors::Slide& result = scratch_.slide;
  if (along_walls) {
    aim_at(body_.at + by);
    sectors::slide(space_, body_, by, options_, result);
    return result;
  }
  result.blocked = try_by(by).blocked;
  result.at = result.blocked ? body_.at : aim_;
  result.momentum = result.blocked ? sectors::Vec{} : by;
  std::swap(result.place, scratch_.attempt.place);
  std::swap(result.crossed, scratch_.attempt.crossed);
  return result;
}

std::optional<Fixed> Probe::fit_at(sectors::Vec centre, Fixed z) {
  arriving_ = true;
  aim_at(centre);
  sectors::Place& place = scratch_.attempt.place;
  sectors::Body there = body_;
  const auto is_roomy = [&] {
    return place.sector != sectors::kNoSector && place.blocking_line == sectors::kNoLine &&
           !place.blocking_body && place.ceiling - place.floor >= body_.height;
  };
  there.z = z;
  // Which bodies are in the way depends on the elevation, so the planes must settle that first.
  for (const sectors::Space& space : {sectors::Space{space_.layout, space_.planes}, space_}) {
    sectors::check(space, there, centre, options_, place);
    if (!is_roomy()) return std::nullopt;
    there.z = std::clamp(there.z, place.floor, place.ceiling - body_.height);
  }
  return there.z;
}

std::optional<Fixed> Probe::walk(sectors::Vec from, Fixed z, sectors::Vec to) {
  sectors::Body walker = body_;
  walker.at = from;
  walker.z = z;
  const std::int64_t count = pieces_in(to - from, body_.radius);
  for (std::int64_t piece = 0; piece < count; ++piece) {
    aim_at(walker.at + piece_of(to - from, piece, count));
    sectors::try_move(space_, walker, aim_, options_, scratch_.attempt);
    if (scratch_.attempt.blocked) return std::nullopt;
    walker.at = aim_;
    walker.z = scratch_.attempt.place.floor;
  }
  return walker.z;
}

std::int64_t pieces_in(sectors::Vec by, Fixed radius) {
  const std::int64_t x = magnitude(by.x.raw);
  const std::int64_t y = magnitude(by.y.raw);
  // No less than the length, which a slide along a wall may turn onto one axis.
  return (std::max(x, y) + std::min(x, y) / 2 + 2) / radius.raw + 1;
}

sectors::Vec piece_of(sectors::Vec by, std::int64_t index, std::int64_t count) {
  const auto part = [&](Fixed all) {
    return Fixed{all.raw * (index + 1) / count - all.raw * index / count};
  };
  return {part(by.x), part(by.y)};
}

bool share_ground(const sectors::Body& a, const sectors::Body& b) {
  const std::int64_t reach = (a.radius + b.radius).raw;
  return magnitude((a.at.x - b.at.x).raw) < reach && magnitude((a.at.y - b.at.y).raw) < reach;
}

Box pixels_around(const sectors::Extent& area) {
  const Point low = pixel_of(room_point({area.low.x, area.high.y}, {}, 0));
  const Point high = pixel_of(room_point({area.high.x, area.low.y}, {}, 0));
  return grown({low.x, low.y, high.x, high.y}, 1);
}

bool is_among(const Kernel& kernel, std::span<const Met> met, const Thing& thing) {
  const auto found =
      std::ranges::lower_bound(met, rank_among_met(kernel, thing), {},
                               [&](const Met& one) { return rank_among_met(kernel, one.thing); });
  return found != met.end() && found->thing == thing;
}

void list_met(const Kernel& kernel, const Entity& entity, const Position& at, EntityId container,
              std::vector<Met>& met) {
  met.clear();
  const KindRules& own = kernel.rules_of(entity);
  if (container) {
    const KindRules& rules = kernel.rules_of(kernel.at(container));
    if (rules.behaviour || own.hears_ground()) met.push_back({Container{container}, true});
    return;
  }
  kernel.for_each_near(box_for(entity.spec, at), at.level, [&](const Entity& other, const Box&) {
    const KindRules& rules = kernel.rules_of(other);
    const bool heard = own.is_heard_with(rules);
    if (other.id.slot != entity.id.slot && (heard || rules.may_refuse()) &&
        share_height(at.elevation, entity.spec.depth, other.position.elevation, other.spec.depth)) {
      met.push_back({other.id, heard});
    }
  });
  kernel.work += 2 * kWorkOfSorting * met.size();
  std::ranges::sort(met, {}, [&](const Met& one) { return rank_among_met(kernel, one.thing); });
  if (!own.hears_ground() && kernel.rules.sectors.empty()) return;
  const sectors::Layout& layout = live_sectors(kernel).layout(at.level);
  const Sector sector{layout.sector_at(map_centre(entity.spec, at)), at.level};
  if (sector.index != sectors::kNoSector &&
      (own.hears_ground() || kernel.rules.of_sector(sector))) {
    met.push_back({sector, true});
  }
}

}  // namespace sidestep::sim
