#include "client/bots/tactics.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <utility>
#include <vector>

#include "sim/core/intent.hpp"
#include "sim/sectors/room/specials.hpp"

namespace sidestep::client {
namespace {

/// A bot goes for players who are within this many of its own widths.
constexpr int kSightInWidths = 10;
constexpr int kSightInTiles = 12;

sim::Point middle_of(const protocol::EntityState& entity) {
  const auto [corner, facing] = entity.place;
  return {corner.x + entity.traits.size.width / 2, corner.y + entity.traits.size.height / 2};
}

/// Between their boxes, on the axis where that is more. Negative if they overlap.
std::int64_t gap_between(const protocol::EntityState& one, const protocol::EntityState& other) {
  const sim::Box a = one.box();
  const sim::Box b = other.box();
  return std::max({std::int64_t{a.left} - b.right, std::int64_t{b.left} - a.right,
                   std::int64_t{a.top} - b.bottom, std::int64_t{b.top} - a.bottom});
}

/// Null if no living player is near, and at about the same height.
const protocol::EntityState* nearest_foe(const protocol::View& view,
                                         const protocol::EntityState& self) {
  const protocol::EntityState* nearest = nullptr;
  std::int64_t least = std::int64_t{self.traits.size.width} * kSightInWidths;
  for (const protocol::EntityState& other : view.slots()) {
    if (other.id == 0 || other.id == self.id || other.traits.kind != sim::kPlayerKind ||
        other.status.health == 0 || other.traits.level != self.traits.level ||
        std::abs(other.stance.elevation - self.stance.elevation) > self.traits.depth ||
        gap_between(self, other) >= least) {
      continue;
    }
    least = gap_between(self, other);
    nearest = &other;
  }
  return nearest;
}

/// Sets the stick, and gives its angle.
double steer_at(sim::Point from, sim::Point to, Input& input) {
  const double angle =
      std::atan2(static_cast<double>(to.y) - from.y, static_cast<double>(to.x) - from.x);
  input.stick_x = static_cast<int>(std::cos(angle) * sim::kFullTilt);
  input.stick_y = static_cast<int>(std::sin(angle) * sim::kFullTilt);
  return angle;
}

bool is_at_ladder(const Session& session, const protocol::EntityState& self) {
  const sim::TileMap& map = session.map();
  const sim::Cell cell = sim::cell_of({middle_of(self).x, self.box().bottom - 1}, map.tile);
  return map.contains(cell) && map.kind_at(cell).ladder;
}

std::vector<sim::Point> switches_near(const sim::sectors::Layout& layout, sim::Point from,
                                      int range) {
  std::vector<sim::Point> sights;
  const sim::sectors::Extent area = sim::sectors::extent_around(
      sim::sectors::units(from.x, -from.y), sim::Fixed::from_pixels(range));
  layout.blockmap().for_each_near(
      area, [&](sim::sectors::LineId, const sim::sectors::MapLine& line) {
        const std::optional<sim::Special> special = sim::find_special(line.special);
        if (!special || special->trigger == sim::Trigger::kWalk) return;
        sights.push_back({(line.from.x + line.to.x) / 2, -(line.from.y + line.to.y) / 2});
      });
  return sights;
}

/// A ladder may be on the cliff's own tile, or on the one at its foot.
sim::Point head_of_ladder(const sim::TileMap& map, sim::Cell ladder) {
  sim::Cell top = ladder;
  for (const sim::Point side : {sim::Point{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
    const sim::Cell cell{ladder.column + side.x, ladder.row + side.y};
    if (map.contains(cell) && map.kind_at(cell).floor_height > map.kind_at(top).floor_height) {
      top = cell;
    }
  }
  const sim::Box box = sim::box_of(top, map.tile);
  return {(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

/// Places near a point that are worth walking at: the middles of lines that can be used, and in an
/// isometric world the tops of ladders.
std::vector<sim::Point> sights_near(const Session& session, sim::Point from) {
  const protocol::WorldData& world = session.world();
  const sim::TileMap& map = session.map();
  if (!world.layouts.empty()) {
    constexpr int kRange = kSightInTiles * 64;
    return switches_near(*world.layouts[session.view().level()], from, kRange);
  }
  std::vector<sim::Point> sights;
  if (world.game->kind != sim::WorldKind::kIsometric) return sights;
  const sim::Cell here = sim::cell_of(from, map.tile);
  for (int row = -kSightInTiles; row <= kSightInTiles; ++row) {
    for (int column = -kSightInTiles; column <= kSightInTiles; ++column) {
      const sim::Cell cell{here.column + column, here.row + row};
      if (map.contains(cell) && map.kind_at(cell).ladder)
        sights.push_back(head_of_ladder(map, cell));
    }
  }
  return sights;
}

}  // namespace

Tactics::Tactics(std::uint32_t seed, BotBehaviour behaviour)
    : random_{seed}, behaviour_{behaviour} {
  turn();
}

bool Tactics::needs_view(const protocol::WorldData& world) const {
  if (behaviour_ != BotBehaviour::kPlay && behaviour_ != BotBehaviour::kFight) return false;
  return world.game->kind != sim::WorldKind::kTopDown ||
         world.abilities[sim::kPlayerKind].buttons != 0;
}

void Tactics::turn() {
  static constexpr std::array<sim::Point, 8> kDirections{
      {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};
  direction_ = kDirections[random_() % kDirections.size()];
}

Input Tactics::next(const Session& session) {
  if (behaviour_ == BotBehaviour::kIdle) return {};
  const protocol::WorldData& world = session.world();
  const bool turns = one_in(world.tick_rate);
  const std::uint32_t buttons = world.abilities[sim::kPlayerKind].buttons;
  const protocol::EntityState* self = needs_view(world) ? session.self() : nullptr;
  // One who is on a ladder tends to see it through.
  if (turns && (self == nullptr || session.move_state(*self) != "climb" || one_in(4))) turn();
  Input input{.stick_x = direction_.x * sim::kFullTilt, .stick_y = direction_.y * sim::kFullTilt};
  if (behaviour_ == BotBehaviour::kCrowd) return crowd(session, turns, input);
  if (self == nullptr) return input;

  if (turns) {
    if (errand_ticks_ == 0 && one_in(4)) choose_errand(session, *self);
    quarrelsome_ = errand_ticks_ == 0 && one_in(2);
    climbs_ = !one_in(3);
  }
  stuck_ticks_ =
      std::exchange(last_corner_, self->place.corner) == self->place.corner ? stuck_ticks_ + 1 : 0;
  const bool fights = quarrelsome_ || behaviour_ == BotBehaviour::kFight;
  if (!fights || !fight(session, *self, input)) roam(session, *self, input);
  // The last tick of a hold lets go, so that the next is a new press.
  hold_ticks_ = std::max(hold_ticks_ - 1, 0);
  if (hold_ticks_ > 0) input.buttons = held_ & buttons;
  return input;
}

Input Tactics::crowd(const Session& session, bool turns, Input input) {
  if (turns) strays_ = one_in(3);
  const sim::Box map = session.map().bounds();
  const sim::Point middle{(map.left + map.right) / 2, (map.top + map.bottom) / 2};
  if (!strays_) steer_at(session.view().origin(), middle, input);
  return input;
}

void Tactics::hold(std::uint32_t buttons, int ticks) {
  if (hold_ticks_ > 0) return;
  held_ = buttons;
  hold_ticks_ = ticks + 1;
}

void Tactics::choose_errand(const Session& session, const protocol::EntityState& self) {
  constexpr int kErrandSeconds = 5;
  const std::vector<sim::Point> sights = sights_near(session, middle_of(self));
  if (sights.empty()) return;
  errand_ = sights[random_() % sights.size()];
  errand_ticks_ = kErrandSeconds * session.world().tick_rate;
}

void Tactics::roam(const Session& session, const protocol::EntityState& self, Input& input) {
  if (errand_ticks_ > 0) {
    --errand_ticks_;
    steer_at(middle_of(self), errand_, input);
  }
  const int second = session.world().tick_rate;
  const bool side_view = session.world().game->kind == sim::WorldKind::kSideView;
  if (side_view && climbs_ && is_at_ladder(session, self)) {
    input = {.stick_y = -sim::kFullTilt};
  } else if (session.move_state(self) == "climb") {
    return;
  } else if (stuck_ticks_ % (2 * second) == second / 8 + 1 || one_in(2 * second)) {
    // Seldom, since a second use shuts the door that the first has opened.
    hold(sim::kJumpButton | sim::kUseButton, second / 3 + 1);
  } else if (session.move_state(self) == "fall" && one_in(second)) {
    hold(sim::kGlideButton, second / 2 + 1);
  } else if (one_in(8 * second)) {
    hold(one_in(2) ? sim::kWieldButton : sim::kSitButton, 1);
  }
}

bool Tactics::fight(const Session& session, const protocol::EntityState& self, Input& input) {
  const protocol::Abilities& abilities = session.world().abilities[sim::kPlayerKind];
  constexpr std::uint32_t kWeapons = sim::kAttackButton | sim::kChargeButton | sim::kShootButton;
  if ((abilities.buttons & kWeapons) == 0) return false;
  const protocol::EntityState* foe = nearest_foe(session.view(), self);
  if (foe == nullptr) return false;

  const double angle = steer_at(middle_of(self), middle_of(*foe), input);
  input.aim = static_cast<std::uint16_t>(std::lround(angle / std::numbers::pi * 32768) | 1);

  const int second = session.world().tick_rate;
  if (gap_between(self, *foe) >= abilities.reach) {
    if (one_in(second)) hold(one_in(2) ? sim::kShootButton : sim::kChargeButton, 1);
    if (stuck_ticks_ == second / 4 + 1) hold(sim::kJumpButton, second / 3 + 1);
  } else if (!one_in(5)) {
    hold(sim::kAttackButton, second / 4 + 1);
  } else {
    hold(one_in(2) ? sim::kBlockButton : sim::kDodgeButton, second / 2 + 1);
  }
  return true;
}

}  // namespace sidestep::client
