#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "config/maps/cell_set.hpp"
#include "config/settings/settings.hpp"

namespace sidestep::config {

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
  sim::LevelId id = 0;                            ///< Its place in the game.
  std::shared_ptr<const sim::SectorMap> sectors;  ///< Null on a level of tiles.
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
  /// In ticks of the world's rate. A player is `game.spec_of(sim::kPlayerKind)`, and that spec's
  /// `speed` is their speed at full tilt.
  sim::Game game;
};

/// A WAD holds dozens of levels that do not lead to each other, and clients are sent all of a game.
enum class WadLevels { kOnlyTheWorlds, kAll };

/// Reads all of a world's maps, with the kinds that it declares. Tells Tiled, LDtk, DMM, WAD and
/// UDMF apart by content. Each file has its own limits. Throws Error.
MapFile load_maps(const WorldSettings& world, const MapLimits& limits = {},
                  WadLevels wad_levels = WadLevels::kOnlyTheWorlds);

/// The same for a world that is to be played, so a game with a fault is an Error too.
MapFile load_game(const WorldSettings& world, const MapLimits& limits = {});

/// The pixels around a player that they are told about: the world's `view`, or a default.
sim::Size view_of(const WorldSettings& world, const sim::Game& game);

/// The world's kinds of entity on one level that was made in code, which is used as it is.
sim::Game make_game(const WorldSettings& world, std::shared_ptr<const sim::TileMap> map);

/// The level of that name in any letter case, or the first if `name` is empty. Throws an Error that
/// lists the levels.
const Level& pick_level(const MapFile& file, std::string_view name);

}  // namespace sidestep::config
