#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "config/maps/cell_set.hpp"
#include "config/settings/map_limits.hpp"
#include "sim/game/game.hpp"

namespace sidestep::config {

struct WorldSettings;

/// An isometric map is a plain square grid too; only the way to draw it differs.
enum class Orientation { kOrthogonal, kIsometric, kSectors };

/// "orthogonal", "isometric" or "sectors".
std::string_view to_string(Orientation orientation);

/// A rule that decided what is solid.
struct UsedRule {
  std::string text;    ///< As `--solid` takes it.
  std::string reason;  ///< Why it was used.
};

/// A Tiled map, an LDtk level, one z of a DMM file, or a level of a WAD.
struct Level {
  std::string name;
  /// What the rules selected, in the file's own cell coordinates, with no offset applied.
  CellSet solid_tiles;
  int solid_objects = 0;
  /// On an isometric map its tiles are squares of the file's tile height.
  std::shared_ptr<const sim::TileMap> map;
  sim::LevelId id = 0;  ///< Its place in the game.
  /// Of a sector level's file, since its map keeps neither.
  std::size_t vertexes = 0;
  std::size_t sidedefs = 0;
};

/// A map file as it was understood, with the levels that a world adds to it from other files.
struct MapFile {
  std::filesystem::path path;
  std::string format;  ///< "Tiled", "LDtk", "DMM", "WAD" or "UDMF".
  Orientation orientation = Orientation::kOrthogonal;
  sim::Size tile;  ///< As the file states it. Sector levels have none.
  std::vector<UsedRule> rules;
  std::vector<std::string> warnings;  ///< Each starts with its place, as an Error does.
  std::vector<Level> levels;          ///< At least one, by `sim::LevelId`.
  sim::Game game;
};

/// Reads a Tiled, LDtk, DMM, WAD or UDMF map, telling them apart by content. `rules` are `--solid`
/// rules; with none, the common conventions are tried. Throws Error.
MapFile load_map(const std::filesystem::path& path, const std::vector<std::string>& rules = {},
                 const MapLimits& limits = {});

/// A WAD holds dozens of levels that do not lead to each other, and clients are sent all of a game.
enum class WadLevels { kOnlyTheWorlds, kAll };

/// The same for all of a world's maps, with the kinds that it declares. Each file has its own
/// limits.
MapFile load_maps(const WorldSettings& world, const MapLimits& limits = {},
                  WadLevels wad_levels = WadLevels::kOnlyTheWorlds);

/// The level of that name in any letter case, or the first if `name` is empty. Throws an Error that
/// lists the levels.
const Level& pick_level(const MapFile& file, std::string_view name);

}  // namespace sidestep::config
