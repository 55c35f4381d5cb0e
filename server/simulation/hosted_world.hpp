#pragma once

#include "protocol/worlds/world_data.hpp"
#include "server/scripts/load_script.hpp"

namespace sidestep::server {

struct Recording;

/// A world's settings, maps and script, loaded and converted to ticks. All its rooms share one,
/// from any thread.
struct HostedWorld {
  config::WorldSettings settings;
  protocol::WorldData data;
  std::string encoded;  ///< `data`, as clients fetch it.
  std::string hash;
  std::string names_digest;  ///< Of its kinds, areas, layers and levels, for journals' headers.
  protocol::PublicTileKinds public_tile_kinds;
  std::vector<std::string> warnings;
  std::shared_ptr<const ScriptSource> script;  ///< Null if it has none.
  /// The script may refuse a room's opener, or lock, unlist or describe the room as it starts.
  bool opens_provisionally = false;
  /// If there is one, each room shows it from its start, and all who join are spectators.
  std::shared_ptr<const Recording> recording;
  script::Host* listener = nullptr;  ///< For a game's tests: see `Script::set_listener`.

  [[nodiscard]] bool has_predicted_script() const { return script && script->predicted; }
};

using HostedWorlds = std::vector<std::shared_ptr<const HostedWorld>>;

/// Null if none has that name.
const HostedWorld* world_named(const HostedWorlds& worlds, std::string_view name);

/// Whether a room of one may stand for a room of the other. Their scripts may differ.
bool same_world(const HostedWorld& one, const HostedWorld& other);

/// Throws config::Error if no player would fit on the map.
HostedWorld host_game(const config::WorldSettings& settings, sim::Game game);

/// Sets `script`, and what follows from it.
void give_script(HostedWorld& world, ScriptSource script);

/// Reads the world's maps and script first, and loads the script once to find its faults and its
/// modules. Throws config::Error.
HostedWorld load_world(const config::WorldSettings& settings, const config::Limits& limits);

/// Loads every world, and logs their warnings.
HostedWorlds load_worlds(const config::Settings& settings);

}  // namespace sidestep::server
