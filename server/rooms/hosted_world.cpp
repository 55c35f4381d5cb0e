#include "server/rooms/hosted_world.hpp"

#include <algorithm>

#include "config/error.hpp"
#include "config/maps/load_map.hpp"
#include "server/log/log.hpp"
#include "sim/world/world.hpp"

namespace sidestep::server {
namespace {

protocol::PlayerTuning tune_player(const config::WorldSettings& world, sim::Size tile) {
  const config::PlayerSettings& player = world.player;
  const sim::Size size = player.size.width > 0 ? player.size
                                               : sim::Size{std::max(tile.width * 3 / 4, 1),
                                                           std::max(tile.height * 3 / 4, 1)};
  const double speed = player.speed > 0 ? player.speed : 4.0 * std::min(tile.width, tile.height);
  return {.size = size,
          .speed_per_tick = sim::Fixed::from_decimal(speed / world.tick_rate),
          .lips = player.lips >= 0 ? player.lips : std::min(size.width, size.height) / 3,
          .solid = player.solid,
          .edge_slide = player.edge_slide};
}

}  // namespace

HostedWorld host_world(const config::WorldSettings& settings,
                       std::shared_ptr<const sim::TileMap> map) {
  const protocol::PlayerTuning player = tune_player(settings, map->tile);
  sim::World trial{map};
  const std::optional<sim::Position> place = trial.find_free_place(player.size);
  if (!place || !trial.spawn({.size = player.size}, *place)) {
    throw config::Error{{settings.map.string()},
                        fmt::format("there is no free ground for a player of {}x{} pixels; check "
                                    "worlds.{}.player.size, and what `sidestep map` finds solid",
                                    player.size.width, player.size.height, settings.name)};
  }
  HostedWorld world{.settings = settings,
                    .data = {std::move(map), player, settings.tick_rate, settings.view}};
  world.encoded = protocol::encode_world(world.data);
  world.hash = protocol::hash_world(world.encoded);
  return world;
}

HostedWorld load_world(const config::WorldSettings& settings, const config::Limits& limits) {
  config::MapFile file = config::load_map(settings.map, settings.solid, limits.map);
  HostedWorld world = host_world(settings, config::pick_level(file, settings.level).map);
  world.warnings = std::move(file.warnings);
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
