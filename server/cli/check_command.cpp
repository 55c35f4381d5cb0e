#include <fmt/core.h>

#include "config/settings/load_settings.hpp"
#include "config/settings/table.hpp"
#include "server/cli/command.hpp"
#include "server/simulation/hosted_world.hpp"
#include "server/transport/advertiser.hpp"
#include "sim/game/sectors/sector_map.hpp"

namespace sidestep::cli {
namespace {

struct CheckFlags {
  std::string config;
  bool print = false;
};

void check_world(const config::WorldSettings& settings, const config::Limits& limits) {
  const server::HostedWorld world = server::load_world(settings, limits);
  for (const std::string& warning : world.warnings) fmt::print(stderr, "warning: {}\n", warning);
  const sim::Game& game = *world.data.game;
  const sim::Level& level = game.levels[game.start_level];
  const sim::Size player = game.entity_kinds[sim::kPlayerKind].spec.size;
  const std::string extent = level.sectors
                                 ? fmt::format("{} sectors", level.sectors->sectors.size())
                                 : fmt::format("{}x{} tiles", level.map->columns, level.map->rows);
  fmt::print("{}: {}, {} at {} Hz, players of {}x{} pixels, up to {} in a room\n", settings.name,
             config::name_of(game.kind), extent, settings.tick_rate, player.width, player.height,
             settings.max_players);
  if (!world.script) return;
  for (const auto& [file, text] : world.script->modules) fmt::print("  requires {}\n", file);
  const server::ScriptSource* predicted = world.script->predicted.get();
  if (predicted == nullptr) return;
  fmt::print("  sends clients {}\n", predicted->file.filename().string());
  for (const auto& [file, text] : predicted->modules) fmt::print("  sends clients {}\n", file);
}

ExitCode run_check(const CheckFlags& flags) {
  auto [settings, faults] =
      config::read_settings({.config = flags.config}, config::process_environment());
  if (flags.print) {
    for (const config::Setting& setting : full_table(settings)) {
      fmt::print("{} = {}\n", setting.name, show(setting));
    }
  }
  try {
    const server::Advertiser trial{settings.server, settings.server.port};
  } catch (const std::runtime_error& error) {
    faults.emplace_back(config::SourcePosition{"server.advertise"}, error.what());
  }
  for (const config::WorldSettings& world : settings.worlds) {
    try {
      if (!settings.has_store()) config::check_needs_no_store(world);
      // A world with no map has had its fault already.
      if (!world.map.empty()) check_world(world, settings.limits);
    } catch (const config::Error& fault) {
      faults.push_back(fault);
    }
  }
  if (faults.empty()) return ExitCode::kSuccess;
  for (const config::Error& fault : faults) fmt::print(stderr, "{}\n", fault.what());
  fmt::print(stderr, "{} fault{}\n", faults.size(), faults.size() == 1 ? "" : "s");
  return ExitCode::kBadInput;
}

}  // namespace

Command check_command() {
  static CheckFlags flags;
  return {.name = "check",
          .summary = "Load a settings file and its maps, and report every fault",
          .examples = "  sidestep check game.toml",
          .options = {{"CONFIG", "A TOML file", &flags.config, true},
                      {"--print", "Show every setting, with variables applied", &flags.print}},
          .run = [] { return run_check(flags); }};
}

}  // namespace sidestep::cli
