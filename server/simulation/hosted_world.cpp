#include "server/simulation/hosted_world.hpp"

#include <algorithm>
#include <tuple>

#include "config/error.hpp"
#include "config/maps/load_map.hpp"
#include "server/core/log.hpp"
#include "server/core/secret.hpp"
#include "server/scripts/predicted_script.hpp"
#include "sim/world/world.hpp"

namespace sidestep::server {
namespace {

std::string digest_names(const sim::Game& game) {
  std::string names;
  const auto add = [&](const auto& list) {
    for (const auto& each : list) names += each.name + '\0';
    names += '\n';
  };
  add(game.entity_kinds);
  add(game.areas);
  add(game.levels);
  for (const sim::Level& level : game.levels) add(level.map->kinds);
  for (const std::string& layer : game.layer_names) names += layer + '\0';
  const Digest digest = digest_of(names);
  return {digest.begin(), digest.begin() + 8};
}

bool script_mentions(const ScriptSource& script, std::string_view word) {
  const auto has_word = [&](const auto& module) {
    return module.second.find(word) != std::string::npos;
  };
  return script.text.find(word) != std::string::npos ||
         std::ranges::any_of(script.modules, has_word);
}

}  // namespace

const HostedWorld* world_named(const HostedWorlds& worlds, std::string_view name) {
  for (const auto& world : worlds) {
    if (world->settings.name == name) return world.get();
  }
  return nullptr;
}

bool same_world(const HostedWorld& one, const HostedWorld& other) {
  // The hash covers only what clients are sent.
  const auto facts = [](const HostedWorld& world) {
    const config::WorldSettings& settings = world.settings;
    return std::tie(world.hash, settings.name, settings.max_players, settings.max_spectators,
                    settings.ticks_per_snapshot, settings.chat, settings.line_of_sight,
                    *world.data.game);
  };
  const auto lasting = [](const config::WorldSettings& settings) {
    return std::tuple{settings.has_saves(), settings.persistent, settings.one_seat_per_user};
  };
  return &one == &other ||
         (lasting(one.settings) == lasting(other.settings) && facts(one) == facts(other));
}

HostedWorld host_game(const config::WorldSettings& settings, sim::Game game) {
  auto shared = std::make_shared<const sim::Game>(std::move(game));
  const sim::EntitySpec spec = shared->spec_of(sim::kPlayerKind);
  sim::World trial{shared};
  const std::optional<sim::Position> place = trial.find_place_for(spec, shared->start_level);
  if (!place || !trial.spawn(spec, *place)) {
    throw config::Error{{settings.map.string()},
                        fmt::format("there is no free ground for a player of {}x{} pixels; check "
                                    "worlds.{}.player.size, and what `sidestep map` finds solid",
                                    spec.size.width, spec.size.height, settings.name)};
  }
  const sim::Size view = config::view_of(settings, *shared);
  HostedWorld world{.settings = settings, .data = {std::move(shared), settings.tick_rate, view}};
  world.encoded = protocol::encode_world(world.data, &world.public_tile_kinds);
  world.hash = protocol::hash_world(world.encoded);
  world.names_digest = digest_names(*world.data.game);
  return world;
}

// In other worlds no join waits for its room to start, however long that takes.
void give_script(HostedWorld& world, ScriptSource script) {
  world.opens_provisionally = script.has_may_join || script_mentions(script, "locked") ||
                              script_mentions(script, "listed") ||
                              script_mentions(script, "metadata");
  world.script = std::make_shared<const ScriptSource>(std::move(script));
}

HostedWorld load_world(const config::WorldSettings& settings, const config::Limits& limits) {
  config::MapFile loaded = config::load_game(settings, limits.map);
  if (std::ssize(loaded.game.placements) >= limits.entities) {
    throw config::Error{{settings.map.string()},
                        fmt::format("its {} entities leave no space under limits.entities ({})",
                                    loaded.game.placements.size(), limits.entities)};
  }
  HostedWorld world = host_game(settings, std::move(loaded.game));
  world.warnings = std::move(loaded.warnings);
  if (settings.script.empty() && settings.predicted_script.empty()) return world;
  sim::World unpeopled{world.data.game};
  const script::Setup setup = script_setup(settings, "", limits);
  ScriptSource script = settings.script.empty() ? blank_script(settings.name)
                                                : gather_script(settings.script, unpeopled, setup);
  if (!settings.predicted_script.empty()) {
    gather_predicted(settings.predicted_script, script, unpeopled, setup);
  }
  give_script(world, std::move(script));
  return world;
}

HostedWorlds load_worlds(const config::Settings& settings) {
  HostedWorlds worlds;
  for (const config::WorldSettings& world : settings.worlds) {
    worlds.push_back(std::make_shared<const HostedWorld>(load_world(world, settings.limits)));
    for (const std::string& warning : worlds.back()->warnings) log_warning("{}", warning);
  }
  return worlds;
}

}  // namespace sidestep::server
