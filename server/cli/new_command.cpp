
#include <filesystem>
#include <fstream>
#include <system_error>

#include "config/error.hpp"
#include "config/files/embedded_file.hpp"
#include "server/cli/command.hpp"

namespace sidestep::cli {

/// config/starter/, and the annotations for scripts and their tests.
std::span<const config::EmbeddedFile> starter_files();

namespace {

/// Keeps players' saves out of git. A .gitignore that is there already only gains a line.
void ignore_data_folder(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / ".gitignore";
  std::error_code missing;
  const char* gap = exists(path, missing) ? "\n" : "";
  if (std::ofstream{path, std::ios::app} << gap << "/server-data/\n" << std::flush) return;
  throw config::Error{{path.string()},
                      "cannot write it: " + std::generic_category().message(errno)};
}

ExitCode write_starter(const std::filesystem::path& folder) {
  if (folder.empty()) throw config::Error{{"DIR"}, "it must name a folder; use . for this one"};
  std::error_code failure;
  for (const config::EmbeddedFile& file : starter_files()) {
    const std::filesystem::path path = folder / file.name;
    if (exists(symlink_status(path, failure))) {
      throw config::Error{{path.string()}, "it exists already, so nothing was written"};
    }
  }
  for (const config::EmbeddedFile& file : starter_files()) {
    const std::filesystem::path parent = (folder / file.name).parent_path();
    create_directories(parent, failure);
    if (failure) throw config::Error{{parent.string()}, "cannot make it: " + failure.message()};
  }
  for (const config::EmbeddedFile& file : starter_files()) {
    const std::filesystem::path path = folder / file.name;
    if (std::ofstream{path, std::ios::binary} << file.bytes << std::flush) continue;
    throw config::Error{{path.string()},
                        "cannot write it: " + std::generic_category().message(errno)};
  }
  ignore_data_folder(folder);
  fmt::print(
      "Wrote a game in {}. Run this there, and open http://127.0.0.1:7777:\n\n"
      "  sidestep serve game.toml --watch\n\n"
      "Then edit game.lua and rules/score.lua, or open map.tmx in Tiled.\n"
      "`sidestep test game.toml` runs the tests in tests/.\n",
      folder.string());
  return ExitCode::kSuccess;
}

}  // namespace

Command new_command() {
  static std::string folder;
  return {.name = "new",
          .summary = "Write a small game to start from: settings, a map, a script and a test",
          .examples = "  sidestep new my-game",
          .options = {{"DIR", "The folder; no file in it is overwritten", &folder, true}},
          .run = [] { return write_starter(folder); }};
}

}  // namespace sidestep::cli
