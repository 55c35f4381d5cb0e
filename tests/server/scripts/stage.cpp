#include "tests/server/scripts/stage.hpp"

#include "server/scripts/json.hpp"

namespace sidestep::server {

void Transcript::send(sim::EntityId player, const std::string& name, const sim::Value& value) {
  sent.push_back((player ? "one " : "all ") + name + ' ' + to_json(value));
}

void Transcript::emit(const std::string& name, const std::string& json) {
  events.push_back(name + ' ' + json);
}

config::Limits patient_limits() { return {.script = {.seconds = 600}}; }

std::shared_ptr<const HostedWorld> stage_world(const std::string& script) {
  sim::TileMap map{.columns = 10, .rows = 5, .cells = std::vector<sim::TileKindId>(50)};
  sim::Game game;
  game.levels = {{"ground"}, {"cellar", std::make_shared<sim::TileMap>(map)}};
  map.kinds.insert(map.kinds.end(),
                   {{.name = "wall", .solid = true}, {.name = "ice"}, {.name = "gate"}});
  map.kinds[2].properties = *from_json(R"({"grip": 3, "properties": {"shine": 9}})").table();
  map.cells[25] = 1;
  map.cells[13] = 2;
  map.cells[33] = 3;
  map.spawns = {{16, 16}};
  map.areas.resize(40);
  map.areas.resize(50, 1);
  game.levels[0].map = std::make_shared<sim::TileMap>(map);
  game.areas.push_back({"shop"});
  game.layer_names.emplace_back("air");
  game.landmarks = {{"home", 0, {0, 0, 32, 32}}, {"stairs", 1, {80, 80, 80, 80}}};

  const sim::EntitySpec solid{.size = {16, 16}, .speed = sim::Fixed::from_pixels(4)};
  sim::EntitySpec thin = solid;
  thin.solid = false;
  game.entity_kinds = {{"player", solid},
                       {"crate", solid},
                       {"ghost", thin},
                       {"coin", thin, {.pickup = sim::Pickup{.counter = "coins"}}},
                       {"plate", thin, {.plate = sim::Plate{.channel = "a"}}}};
  return std::make_shared<const HostedWorld>(HostedWorld{
      .settings = {.name = "stage"},
      .data = {std::make_shared<const sim::Game>(game), 30},
      .script = std::make_shared<ScriptSource>(ScriptSource{"rules/game.lua", script})});
}

std::shared_ptr<const HostedWorld> saving_world(const std::string& script) {
  HostedWorld world = *stage_world(script);
  world.settings.saves = true;
  return std::make_shared<const HostedWorld>(std::move(world));
}

Stage::Stage(std::shared_ptr<const HostedWorld> world, const config::Limits& limits,
             std::uint64_t seed)
    : game{std::move(world), seed, "first", limits, said} {
  game.start();
}

Stage::Stage(const std::string& script, const config::Limits& limits)
    : Stage{stage_world(script), limits} {}

sim::EntityId Stage::join(const Profile& profile) {
  return std::get<sim::EntityId>(game.join(profile));
}

void Stage::run(int ticks, const sim::PlayerIntent& input) {
  for (int tick = 0; tick < ticks; ++tick) game.tick({&input, input.player ? 1U : 0U});
}

void Stage::reload(const std::string& script) {
  game.reload(std::make_shared<ScriptSource>(ScriptSource{"rules/game.lua", script}));
}

sim::Point Stage::place_of(sim::EntityId entity) const {
  return sim::pixel_of(game.world().find(entity)->position);
}

}  // namespace sidestep::server
