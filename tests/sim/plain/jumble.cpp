#include "tests/sim/plain/jumble.hpp"

#include <array>
#include <utility>

#include "sim/players/steer.hpp"

namespace sidestep::sim {
namespace {

constexpr int kJumbleCells = 10;
constexpr TileKindId kHookedTile = 2;

/// Kinds of entity. The player is left out, being a character.
enum JumbleKind : EntityKindId {
  kPlainBody = 1,
  kHookedBody,
  kBumpHearer,
  kCrossHearer,
  kGroundHearer,
  kPushedBody,
};

}  // namespace

/// Notes what it hears, and now and then moves the mover.
class Jumble::Listener : public Behaviour {
 public:
  Listener(Jumble& jumble, Notice wanted) : jumble_{jumble}, wanted_{wanted} {}

  [[nodiscard]] bool hears(Notice notice) const override { return notice == wanted_; }
  void entered(World&, const Contact& contact) override { note(Notice::kEntered, contact); }
  void crossed(World&, const Contact& contact) override { note(Notice::kCrossed, contact); }
  void bumped(World&, const Contact& contact) override { note(Notice::kBumped, contact); }

 private:
  void note(Notice notice, const Contact& contact) {
    jumble_.log_.insert(jumble_.log_.end(), {static_cast<std::uint64_t>(notice), contact.mover.slot,
                                             contact.thing.index()});
    if (jumble_.nested_moves_left_-- > 0 && jumble_.one_in(3)) jumble_.move(contact.mover);
  }

  Jumble& jumble_;
  Notice wanted_;
};

Jumble::Jumble(std::uint64_t seed) : random_{seed}, world_{any_game()} {
  world_.set_behaviours(any_behaviours());
  for (int count = random_.between(2, 16); count > 0; --count) spawn();
}

TileMap Jumble::any_map() {
  const int side = std::array{4, 16, 32}[random_.below(3)];
  TileMap map{.tile = {side, one_in(4) ? 11 : side},
              .first = {-3, -2},
              .columns = kJumbleCells,
              .rows = kJumbleCells};
  map.kinds = {{},
               {.solid = true},
               {.solid = one_in(2)},
               {},
               {.solid = true, .layers = 2},
               {.solid = true, .no_way_round = true},
               {.no_entry = {1}},
               {.no_exit = {4}},
               {.behaviour = Redirect{Heading::kEast, 3}},
               {.one_way_top = 2},
               {.ladder = true},
               {.floor_height = 9}};
  if (one_in(20)) map.kinds[0].no_entry = {2};
  if (one_in(4)) {
    map.shapes.emplace_back(map.tile).fill({1, 1, 3, 3});
    map.kinds.push_back({.solid = true, .shape = 0});
  }
  for (int i = 0; i < kJumbleCells * kJumbleCells; ++i) {
    const auto odd = static_cast<TileKindId>(random_.below(map.kinds.size()));
    map.cells.push_back(one_in(10) ? 1 : one_in(6) ? odd : 0);
  }
  return map;
}

std::shared_ptr<const Game> Jumble::any_game() {
  Game game = game_of(std::make_shared<TileMap>(any_map()));
  if (one_in(3)) game.kind = one_in(4) ? WorldKind::kIsometric : WorldKind::kSideView;
  game.entity_kinds.resize(kPushedBody + 1);
  game.entity_kinds[kPushedBody].ready_made.pushable.emplace();
  return std::make_shared<Game>(std::move(game));
}

Behaviours Jumble::any_behaviours() {
  const auto listener = [&](Notice wanted) { return std::make_shared<Listener>(*this, wanted); };
  Behaviours behaviours{.tiles = {Behaviours::List(kHookedTile + 1)},
                        .entities = Behaviours::List(kPushedBody),
                        .movers = Behaviours::List(kPushedBody)};
  behaviours.tiles[0][one_in(20) ? 0 : kHookedTile] = listener(Notice::kEntered);
  if (one_in(4)) behaviours.outside = listener(Notice::kBumped);
  if (one_in(20)) behaviours.areas = {listener(Notice::kEntered)};
  behaviours.entities[kHookedBody] = listener(Notice::kBumped);
  behaviours.movers[kBumpHearer] = listener(Notice::kBumped);
  behaviours.movers[kCrossHearer] = listener(Notice::kCrossed);
  behaviours.movers[kGroundHearer] = listener(Notice::kEntered);
  return behaviours;
}

Cell Jumble::any_cell() {
  const Cell first = world_.game().levels[0].map->first;
  return {first.column + random_.between(0, kJumbleCells - 1),
          first.row + random_.between(0, kJumbleCells - 1)};
}

void Jumble::spawn() {
  const Size tile = world_.game().levels[0].map->tile;
  const int largest = one_in(10) ? 3 * tile.width : tile.width;
  EntitySpec spec{
      .size = {random_.between(2, largest), random_.between(2, largest)},
      .kind = static_cast<EntityKindId>(one_in(3) ? random_.between(kHookedBody, kPushedBody) : 1),
      .solid = !one_in(6),
      .edge_slide = !one_in(6),
      .bias = static_cast<Bias>(random_.below(3)),
      .bound_offset = {random_.between(-2, 2), random_.between(-2, 2)},
      .layers = one_in(6) ? 2U : 1U,
      .mask = one_in(4) ? 1U : kAllLayers,
      .no_way_round = one_in(6),
      .anchored = one_in(6),
      .depth = one_in(2) ? 8 : 0,
      .one_way = one_in(10),
      .falls = one_in(3)};
  if (one_in(3)) spec.slope_limit = 0;
  if (one_in(8)) spec.boxes = {{0, 0, 1, spec.size.height}, {1, 0, spec.size.width, 1}};
  if (one_in(2)) {
    for (EdgeLips& lips : spec.lips.edges) lips = {random_.between(0, 9), random_.between(0, 9)};
  }
  const Box cell = box_of(any_cell(), tile);
  Position at = position_of({cell.left, cell.top});
  if (one_in(4)) at.elevation = Fixed::from_pixels(8);
  ids_.push_back(world_.spawn(spec, at));
}

Offset Jumble::any_offset() {
  const int reach = std::array{1, 4, 4, 12, 70}[random_.below(5)];
  const auto any_distance = [&] {
    return Fixed{random_.between(-4 * reach, 4 * reach) * Fixed::kOne / 4};
  };
  Offset by{any_distance(), any_distance()};
  if (one_in(4)) by.y = one_in(2) ? by.x : -by.x;
  if (one_in(3)) (one_in(2) ? by.x : by.y) = {};
  return by;
}

void Jumble::move(EntityId id) {
  const Offset by = any_offset();
  MoveResult result;
  if (one_in(4)) {
    const Travelled went =
        world_.travel(id, {{by.x, by.y, {}}, static_cast<Gait>(random_.below(4))});
    result.outcome = went.outcome;
    log_.insert(log_.end(), {went.left.x == by.x, went.left.y == by.y});
  } else if (one_in(3)) {
    const Stick stick{random_.between(-200, 200), random_.between(-200, 200)};
    result = steer(world_, id, stick, Fixed::from_pixels(4));
  } else {
    result = world_.slide(id, by);
  }
  log_.insert(log_.end(), {static_cast<std::uint64_t>(result.outcome),
                           static_cast<std::uint64_t>(result.moved)});
}

std::vector<std::uint64_t> Jumble::play_turn() {
  nested_moves_left_ = 5;
  const EntityId id = any_entity();
  if (one_in(300)) {
    const Cell cell = any_cell();
    world_.set_tile(cell, one_in(2) ? 1 : 0);
  } else if (one_in(100)) {
    world_.move_into(id, any_entity());
  } else if (one_in(20)) {
    world_.jump(id, any_offset());
  } else {
    move(id);
  }
  log_.insert(log_.end(), {world_.work_done(), world_.hash()});
  return std::exchange(log_, {});
}

}  // namespace sidestep::sim
