#include <fstream>
#include <iostream>
#include <memory>

#include "config/error.hpp"
#include "config/maps/load_map.hpp"
#include "config/maps/report/report.hpp"
#include "server/cli/commands.hpp"

namespace sidestep::cli {
namespace {

struct MapArguments {
  std::string file;
  std::vector<std::string> rules;
  bool json = false;
  std::optional<std::string> svg;
};

void save_svg(const std::string& path, const config::MapFile& map) {
  std::error_code ignored;
  if (std::filesystem::equivalent(path, map.path, ignored)) {
    throw config::Error{{path}, "--svg would overwrite the map itself"};
  }
  std::ofstream out{path, std::ios::binary};
  config::write_map_svg(out, map);
  if (!out.flush()) throw config::Error{{path}, "cannot write it"};
}

ExitCode show_map(const MapArguments& arguments) {
  const config::MapFile map = config::load_map(arguments.file, arguments.rules);
  if (arguments.svg) save_svg(*arguments.svg, map);
  (arguments.json ? config::write_map_json : config::write_map_text)(std::cout, map);
  for (const std::string& warning : map.warnings) std::cerr << "warning: " << warning << '\n';
  return ExitCode::kSuccess;
}

}  // namespace

Command map_command() {
  const auto arguments = std::make_shared<MapArguments>();
  return {
      .name = "map",
      .summary = "Show how a Tiled, LDtk or BYOND map was understood",
      .examples =
          "  sidestep map builtin:town.tmx\n"
          "  sidestep map cave.tmx --solid layer:Rocks --svg cave.svg\n",
      .options = {{"FILE", "The map", &arguments->file, true},
                  {"--solid", "What is solid, such as layer:NAME; may be repeated",
                   &arguments->rules},
                  {"--json", "Print JSON instead of text", &arguments->json},
                  {"--svg", "Also draw walls, triggers and spawns into this file",
                   &arguments->svg}},
      .run = [arguments] { return show_map(*arguments); },
  };
}

}  // namespace sidestep::cli
