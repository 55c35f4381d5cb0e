#include <algorithm>
#include <fstream>
#include <iostream>

#include "config/error.hpp"
#include "config/files/words.hpp"
#include "config/maps/report/report.hpp"
#include "config/settings/load_settings.hpp"
#include "server/cli/command.hpp"
#include "sim/core/names.hpp"

namespace sidestep::cli {
namespace {

struct MapArguments {
  std::string file;
  std::vector<std::string> rules;
  std::optional<std::string> world;
  std::optional<std::string> level;
  std::optional<std::string> kind;
  bool json = false;
  std::optional<std::string> svg;
};

void save_svg(const std::string& path, const config::MapFile& map) {
  // A slip such as `--svg cave.tmx` must not cost a map, a tileset or the settings.
  std::error_code ignored;
  if (std::filesystem::is_regular_file(path, ignored) &&
      !std::filesystem::is_empty(path, ignored) && !config::fold(path).ends_with(".svg")) {
    throw config::Error{{path}, "--svg would overwrite a file that is not an .svg"};
  }
  std::ofstream out{path, std::ios::binary};
  config::write_map_svg(out, map);
  if (!out.flush()) throw config::Error{{path}, "cannot write it"};
}

std::optional<sim::WorldKind> world_kind_named(const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  const auto& names = sim::kWorldKindNames;
  const auto* const found = std::ranges::find(names, config::fold(*name));
  if (found == names.end()) {
    throw config::Error{{"--kind"}, "it must be one of " + config::join_with(names, ", ")};
  }
  return static_cast<sim::WorldKind>(found - names.begin());
}

config::MapFile load_map_or_world(const MapArguments& arguments) {
  if (!config::fold(arguments.file).ends_with(".toml")) {
    if (arguments.world) throw config::Error{{"--world"}, "it needs a .toml file, not a map"};
    config::WorldSettings world{.map = arguments.file, .solid = arguments.rules};
    world.kind = world_kind_named(arguments.kind);
    world.level = arguments.level.value_or("");
    return config::load_maps(
        world, {}, arguments.level ? config::WadLevels::kOnlyTheWorlds : config::WadLevels::kAll);
  }
  const config::Settings settings = config::load_settings(
      {.config = arguments.file, .solid = arguments.rules, .kind = arguments.kind});
  for (const config::WorldSettings& world : settings.worlds) {
    if (config::fold(world.name) == config::fold(arguments.world.value_or(world.name))) {
      return config::load_maps(world, settings.limits.map);
    }
  }
  const std::string names = config::join_with(settings.worlds, ", ", &config::WorldSettings::name);
  throw config::Error{{arguments.file},
                      "it has no world '" + *arguments.world + "'; it has " + names};
}

ExitCode show_map(const MapArguments& arguments) {
  config::MapFile map = load_map_or_world(arguments);
  if (arguments.level) map.levels = {config::pick_level(map, *arguments.level)};
  if (arguments.svg) save_svg(*arguments.svg, map);
  (arguments.json ? config::write_map_json : config::write_map_text)(std::cout, map);
  for (const std::string& warning : map.warnings) std::cerr << "warning: " << warning << '\n';
  return ExitCode::kSuccess;
}

}  // namespace

Command map_command() {
  static MapArguments arguments;
  return {
      .name = "map",
      .summary = "Show how a Tiled, LDtk, BYOND or Doom map was understood",
      .examples =
          "  sidestep map builtin:town.tmx\n"
          "  sidestep map cave.tmx --solid layer:Rocks --svg cave.svg\n"
          "  sidestep map freedoom1.wad --level E1M1 --svg e1m1.svg\n"
          "  sidestep map game.toml --world cave\n",
      .options =
          {{"FILE", "The map, or a .toml file to see a world with its kinds", &arguments.file,
            true},
           {"--solid", "What is solid, such as layer:NAME; may be repeated", &arguments.rules},
           {"--world", "Which world of a .toml file; the first by default", &arguments.world},
           {"--level", "Show only the level of this name", &arguments.level},
           {"--kind", "top-down, side-view, isometric or sectors; by default as the map suggests",
            &arguments.kind},
           {"--json", "Print JSON instead of text", &arguments.json},
           {"--svg", "Also draw walls, triggers, entities and spawns into this file",
            &arguments.svg}},
      .run = [] { return show_map(arguments); }};
}

}  // namespace sidestep::cli
