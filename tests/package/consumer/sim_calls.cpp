// Calls as a game written against release 1.0 makes them. It must compile and link, so change a
// call only as an upgrade step in CHANGELOG.md tells users to. It is never run; tests/sim says what
// the calls do.

#include <tuple>

#include "sim/characters/controls.hpp"
#include "sim/characters/settings.hpp"
#include "sim/characters/tick.hpp"
#include "sim/core/value.hpp"
#include "sim/game/game.hpp"
#include "sim/game/game_fields.hpp"
#include "sim/game/ready_made.hpp"
#include "sim/players/steer.hpp"
#include "sim/queries/queries.hpp"
#include "sim/sectors/room/coordinates.hpp"
#include "sim/world/behaviour.hpp"
#include "sim/world/world.hpp"
#include "sim/world/world_state.hpp"

namespace released {

using namespace sidestep::sim;

struct Hooks : Behaviour {
  bool may_enter(const World&, const Question&) const override = 0;
  bool may_exit(const World&, const Question&) const override = 0;
  bool may_cross(const World&, const Question&) const override = 0;
  bool may_uncross(const World&, const Question&) const override = 0;
  void entered(World&, const Contact&) override = 0;
  void exited(World&, const Contact&) override = 0;
  void crossed(World&, const Contact&) override = 0;
  void uncrossed(World&, const Contact&) override = 0;
  void bumped(World&, const Contact&) override = 0;
  void picked_up(World&, const Contact&) override = 0;
  void switched(World&, EntityId, bool) override = 0;
  void used(World&, const Contact&) override = 0;
  void shot(World&, const Contact&) override = 0;
  void exit_reached(World&, const Contact&, bool) override = 0;
  bool squished(World&, const Contact&) override = 0;
  bool hears(Notice) const override = 0;
};

struct Referee : CharacterHooks {
  bool hit(World&, Hit&) override = 0;
  void struck(World&, const Hit&) override = 0;
  bool died(World&, EntityId, EntityId) override = 0;
  void respawned(World&, EntityId) override = 0;
  void state_changed(World&, EntityId, StateTrack, std::string_view, std::string_view) override = 0;
};

void make_a_game(const std::shared_ptr<const TileMap>& map,
                 const std::shared_ptr<const SectorMap>& sector_map,
                 const std::shared_ptr<Hooks>& hooks) {
  Game game = game_of(map);
  game.levels = {sector_level("E1M1", sector_map)};
  game.entity_kinds.push_back(
      {.name = "hen",
       .spec = {.size = {8, 8}, .solid = true, .lips = Lips::all(2), .mask = kAllLayers},
       .ready_made = {.pushable = Pushable{},
                      .plate = Plate{.channel = "gate"},
                      .door = Door{.channel = "gate"},
                      .pickup = Pickup{.counter = "hens"},
                      .wander = Wander{.range = 2},
                      .follow = Follow{.sight = 2},
                      .flee = Flee{.sight = 2},
                      .platform = Platform{.path = {{8, 0}}}},
       .tuning = tuning_of(default_settings(WorldKind::kSideView, {8, 8}), game.tick_rate)});
  add_missing_projectiles(game);
  std::ignore =
      std::tuple{game.find_level(""),    game.find_area(""),        game.find_entity_kind(""),
                 game.find_landmark(""), game.spec_of(kPlayerKind), find_fault(game)};
  Behaviours all;
  all.set_tiles(game, "lava", hooks);
  all.set_entities(game, "hen", hooks);
  all.set_areas(game, "yard", hooks);
  all.set_movers(game, "hen", hooks);
  World{map, 1, all}.set_behaviours(all);
}

void move_things(World& world, Fixed speed, const Offset& by, const Position& to) {
  const EntityId id = world.spawn(EntitySpec{}, to);
  world.populate();
  world.set_motion(id, {.facing = Facing::kEast});
  world.set_spec(id, {});
  for (const MoveResult& result :
       {world.slide(id, by, Facing::kEast), world.jump(id, by), world.jump_to(id, to),
        world.move(id, by), world.move_to(id, to), world.move_into(id, id),
        world.move_platform(id, {1, 1, 1}), world.step(id, Course::towards(id), speed),
        steer(world, id, {kFullTilt, 0}, speed)}) {
    if (result.outcome == Outcome::kCancelled || result.moved == 0) world.despawn(id);
  }
  for (const Course& course : {Course::to(to), Course::away(id), Course::random()}) {
    world.walk(id, course, 1, speed);
  }
  world.stop_walking(id);
  world.travel(id, {});
  world.move_solids();
  world.set_tile({0, 0}, 1);
  world.trace_moves(true);
  std::ignore = world.restore(world.save());
}

auto read_things(World& world, const Entity& entity, const Box& box) {
  const EntityId id = entity.id;
  return std::tuple{
      std::tuple{world.ticks(), world.hash(), world.random().next(), world.current_move(),
                 world.refusals(), world.entities_in(box), world.contents(id), world.walk_of(id)},
      std::tuple{world.sense(id), world.riders_of(id), world.floor_under({}, entity.position),
                 world.tile_at({0, 0}), world.hits_wall(box), world.take_changed_tiles(),
                 world.tile_overlay(), world.find_free_place({8, 8}), world.map().bounds()},
      std::tuple{step_offset(world, entity), locs(world, entity), areas_of(world, entity),
                 contents(world, loc(world, entity)), bounds(world, box), bounds_dist(box, box),
                 obounds(world, entity, around(1)), get_dist(world, entity, entity),
                 get_dir(entity, entity), in_sight(world, entity, entity),
                 cast_ray(world, {.from = {0, 0}, .to = {1, 1}, .ignored = id})}};
}

auto keep_data(World& world, EntityId id) {
  world.room_data().set("real", Real::from(0.5));
  world.edit_data(id)->set(1, world.data(id));
  world.edit_properties(id)->set("name", "hen");
  const Value& value = world.properties(id).get("name");
  return std::tuple{value.boolean(), value.integer(), value.real(), value.string(), value.table()};
}

auto rule_characters(World& world, EntityId id) {
  set_intent(world, id, {.stick = {1, 1}, .buttons = kJumpButton | kAttackButton, .aim = 1});
  set_velocity(world, id, {});
  override_move(world, id, {.ticks = 1, .falls = true});
  release_move(world, id);
  override_actions(world, id, 1);
  release_actions(world, id);
  enter_state(world, id, "roll");
  stun(world, id, 1);
  set_health(world, id, 1);
  respawn(world, id);
  const std::vector<PlayerIntent> intents{{id, {}}};
  for (const Hit& hit : play_tick(world, intents).hits) deal_hit(world, hit);
  return std::tuple{is_character(world, id), condition_of(world, id)};
}

auto work_sectors(World& world, EntityId id, Sector sector, Line line, const Position& at) {
  world.use(id, {1, 0});
  world.shoot(id, {1, 0});
  world.move_plane(sector, Plane::kFloor, at.elevation, Fixed::from_pixels(1));
  world.trigger_line(line, id);
  world.trigger_special(1, 1);
  return std::tuple{after_a_tick(*world.sector(sector)),
                    world.sector_at(room_point(map_point(at), at.elevation, at.level)),
                    world.sector_of(id),
                    world.special_of(line),
                    world.sector_overlay(),
                    world.take_changed_sectors(),
                    world.spent_lines()};
}

}  // namespace released
