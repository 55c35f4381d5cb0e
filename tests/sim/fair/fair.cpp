#include "tests/sim/fair/fair.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "sim/core/boxes.hpp"
#include "sim/world/world_state.hpp"

namespace sidestep::sim {
namespace {

std::vector<Box> boxes_of(const Entity& entity) {
  const Box whole = entity.box();
  if (entity.spec.boxes.empty()) return {whole};
  std::vector<Box> boxes = entity.spec.boxes;
  for (Box& box : boxes) box = shifted(box, {whole.left, whole.top});
  return boxes;
}

bool touch(const Entity& a, const Entity& b) {
  if (a.container || b.container || a.position.level != b.position.level) return false;
  if (!overlaps(a.box(), b.box())) return false;
  for (const Box& one : boxes_of(a)) {
    for (const Box& two : boxes_of(b)) {
      if (overlaps(one, two)) return true;
    }
  }
  return false;
}

bool blocks(const EntitySpec& mover, bool solid, LayerSet layers) {
  return mover.solid && solid && (mover.mask & layers) != 0;
}

bool covers_wall(const TileMap& map, const Tile& tile, const EntitySpec& spec, const Box& box) {
  if (tile.kind == kOutside) return false;
  const TileKind& kind = map.kinds[tile.kind];
  const Box cell = box_of(tile.cell, map.tile);
  return blocks(spec, kind.solid, kind.layers) &&
         (!kind.shape || map.shapes[*kind.shape].count(shifted(box, {-cell.left, -cell.top})) > 0);
}

}  // namespace

Fair::Fair(std::uint64_t seed)
    : random_{seed}, game_{std::make_shared<Game>(fair_game(random_))}, world_{game_, seed} {
  const auto things = std::make_shared<Hooks>();
  things->ask = [this](bool entering, const Question& question) {
    const std::string pair = pair_of(question.mover, question.thing);
    std::uint64_t whim = world_.ticks() * 2 + entering;
    for (const char letter : pair) whim = scramble(whim + letter);
    return whim % 30 != 0;
  };
  things->hear = [this](Notice notice, const Contact& contact) { hear(notice, contact, false); };
  const auto movers = std::make_shared<Hooks>();
  movers->hear = [this](Notice notice, const Contact& contact) { hear(notice, contact, true); };
  behaviours_ = all_kinds(*game_, things);
  movers_listen_ = one_in(2);
  if (movers_listen_) behaviours_.movers.assign(game_->entity_kinds.size(), movers);
  world_.set_behaviours(behaviours_);
  calm_ = std::array{2, 5, 20}[random_.below(3)];
}

bool Fair::restart() {
  const WorldState state = world_.save();
  world_ = World{game_, 0, behaviours_};
  return world_.restore(state);
}

std::string Fair::play_turn() {
  actions_left_ = 15;
  if (one_in(3)) {
    world_.tick();
    check_solids();
  } else {
    act(any_entity());
  }
  Pairs truth = overlaps(false);
  if (truth != told_things_) faults_ += "things were not told the truth after:\n" + log_;
  std::erase_if(truth, [](const std::string& pair) { return pair.find('&') != std::string::npos; });
  if (movers_listen_ && (truth != told_movers_ || unechoed_ != 0)) {
    faults_ += "movers were not told the truth after:\n" + log_;
  }
  return std::exchange(log_, {});
}

EntityId Fair::any_entity() {
  std::uint64_t skip = random_.below(world_.entities().size() + 1);
  for (const Entity& entity : world_.entities()) {
    if (skip-- == 0) return entity.id;
  }
  return {};
}

Position Fair::any_place(bool on_grid) {
  const auto level = static_cast<LevelId>(one_in(4));
  const TileMap& map = world_.map(level);
  const Box cell = box_of(
      {map.first.column + random_.between(0, 6), map.first.row + random_.between(0, 6)}, map.tile);
  const int scatter = on_grid ? 0 : 8;
  return position_of(
      {cell.left + random_.between(0, scatter), cell.top + random_.between(0, scatter)}, level);
}

Course Fair::any_course() {
  return {static_cast<Course::Aim>(random_.below(5)), static_cast<Facing>(random_.below(8)),
          one_in(2) ? Target{any_entity()} : Target{any_place(false)}, random_.between(0, 3)};
}

void Fair::act(EntityId id) {
  if (world_.entities().size() >= 6 && world_.entities().alive(id) && !one_in(4)) {
    move(id);
  } else {
    ++placings_;
    change(id);
    check_solids();
    --placings_;
  }
  check_solids();
}

void Fair::move(EntityId id) {
  const Entity& entity = *world_.find(id);
  const bool on_grid = entity.spec.tile_mover;
  const Size unit = on_grid ? world_.map(entity.position.level).tile : Size{1, 1};
  const int reach = on_grid ? 2 : 25;
  const int x = random_.between(-reach, reach) * unit.width;
  const int y = one_in(2) ? 0 : random_.between(-reach, reach) * unit.height;
  const int choice = random_.between(1, 10);
  if (choice <= 4) {
    world_.slide(id, pixels(x, y));
  } else if (choice <= 6) {
    world_.move_to(id, any_place(on_grid));
  } else if (choice == 7) {
    // A coin may be taken in any move, and would spill its contents without asking.
    const Entity* container = world_.find(any_entity());
    if (container && container->spec.kind != game_->find_entity_kind("coin")) {
      world_.move_into(id, container->id);
    }
  } else if (choice == 8) {
    world_.step(id, any_course());
  } else if (choice == 9) {
    const Course course = any_course();
    world_.walk(id, course, random_.between(1, 2));
  } else {
    world_.edit_data(id)->set(random_.between(0, 3), one_in(3) ? Value{} : Value{x});
  }
}

void Fair::change(EntityId id) {
  const int choice = random_.between(1, 4);
  if (world_.entities().size() < 6 || (choice == 1 && world_.entities().size() < 12)) {
    const EntitySpec spec =
        any_spec(random_, static_cast<EntityKindId>(random_.below(game_->entity_kinds.size())));
    world_.spawn(spec, any_place(spec.tile_mover));
  } else if (choice == 2) {
    world_.despawn(id);
  } else if (choice == 3 && world_.find(id)) {
    world_.set_spec(id, any_spec(random_, world_.find(id)->spec.kind));
  } else {
    const Position place = world_.find(id) ? world_.find(id)->position : any_place(true);
    const TileMap& map = world_.map(place.level);
    world_.set_tile(cell_of(pixel_of(place), map.tile),
                    static_cast<TileKindId>(random_.below(map.kinds.size())), place.level);
  }
}

void Fair::hear(Notice notice, const Contact& contact, bool as_mover) {
  constexpr std::array kVerbs{"exited ", "uncrossed ", "entered ", "crossed ", "bumped "};
  const std::string pair = pair_of(contact.mover, contact.thing);
  const std::string line =
      (as_mover ? "own " : "") + (kVerbs[static_cast<std::size_t>(notice)] + pair) + "\n";
  log_ += line;
  unechoed_ += as_mover ? -1 : 1;
  if (pair.find("gone") != std::string::npos) faults_ += "unreadable: " + line;
  if (notice != Notice::kBumped) {
    const bool arrival = notice == Notice::kEntered || notice == Notice::kCrossed;
    Pairs truth;
    if (world_.entities().alive(contact.mover))
      add_overlaps(*world_.find(contact.mover), false, truth);
    if (truth.contains(pair) != arrival) faults_ += "untrue after:\n" + log_;
    Pairs& told = as_mover ? told_movers_ : told_things_;
    const bool alternates = !as_mover || !std::holds_alternative<EntityId>(contact.thing);
    if (alternates && (arrival ? !told.insert(pair).second : told.erase(pair) == 0)) {
      faults_ += "out of turn after:\n" + log_;
    }
  }
  if (actions_left_ == 0 || !one_in(calm_)) return;
  --actions_left_;
  check_solids();
  const auto* other = std::get_if<EntityId>(&contact.thing);
  const auto* container = std::get_if<Container>(&contact.thing);
  const EntityId thing = other ? *other : container ? container->id : any_entity();
  act(one_in(2) ? contact.mover : thing);
}

/// Two entities make one pair, whichever of them moved.
std::string Fair::pair_of(EntityId mover, const Thing& thing) const {
  const std::string one = name_of(world_, mover);
  const std::string two = name_of(world_, thing);
  if (std::holds_alternative<EntityId>(thing))
    return std::min(one, two) + " & " + std::max(one, two);
  const auto* tile = std::get_if<Tile>(&thing);
  return one + " " + two + (tile ? " of kind " + std::to_string(tile->kind) : "");
}

void Fair::add_overlaps(const Entity& entity, bool only_solids, Pairs& pairs) const {
  const auto add = [&](const Thing& thing, bool solid) {
    if (solid || !only_solids) pairs.insert(pair_of(entity.id, thing));
  };
  if (entity.container) return add(Container{entity.container}, false);
  for (const Entity& other : world_.entities()) {
    if (other.id == entity.id || !touch(entity, other)) continue;
    add(other.id, blocks(entity.spec, other.spec.solid, other.spec.layers) &&
                      blocks(other.spec, entity.spec.solid, entity.spec.layers));
  }
  // A door shuts whether or not it is in a wall.
  const bool is_door = game_->entity_kinds[entity.spec.kind].ready_made.door.has_value();
  const LevelId level = entity.position.level;
  const TileMap& map = world_.map(level);
  for (const Box& box : boxes_of(entity)) {
    const Cell first = cell_of({box.left, box.top}, map.tile);
    const Cell last = cell_of({box.right - 1, box.bottom - 1}, map.tile);
    for (int row = first.row; row <= last.row; ++row) {
      for (int column = first.column; column <= last.column; ++column) {
        const Tile tile{{column, row}, world_.tile_at({column, row}, level), level};
        add(tile, !is_door && covers_wall(map, tile, entity.spec, box));
        if (tile.kind != kOutside) add(Area{map.area_at(tile.cell)}, false);
      }
    }
  }
}

Fair::Pairs Fair::overlaps(bool only_solids) const {
  Pairs pairs;
  for (const Entity& entity : world_.entities()) add_overlaps(entity, only_solids, pairs);
  return pairs;
}

void Fair::check_solids() {
  Pairs stuck = overlaps(true);
  if (placings_ == 0 && !std::ranges::includes(stuck_solids_, stuck)) {
    faults_ += "solids came to overlap after:\n" + log_;
  }
  stuck_solids_ = std::move(stuck);
}

}  // namespace sidestep::sim
