#include "config/settings/settings_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "config/settings/nearest_name.hpp"
#include "config/settings/table.hpp"
#include "config/settings/toml_entries.hpp"
#include "config/settings/words.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kWorldNameBytes = 64;
constexpr std::size_t kMostWorlds = 1000;
constexpr std::size_t kMostFaults = 100;

class SettingsFileReader {
 public:
  explicit SettingsFileReader(Settings& settings) : settings_{settings} {}

  /// Throws Error if the entry has a fault.
  void apply(const TomlEntry& entry) {
    std::vector<std::string> keys;
    keys.reserve(entry.keys.size());
    for (const std::string& key : entry.keys) keys.push_back(usual_spelling(key));
    std::vector<Setting> table = settings_table(settings_);
    WorldSettings stand_in;
    WorldSettings* world = &stand_in;
    std::string prefix = "worlds.NAME.";
    if (keys.front() == "worlds") {
      if (keys.size() <= 2 && entry.kind != TomlEntry::Kind::kEmptyTable) {
        throw Error{entry.where, "each world needs a name and a table of its own: [worlds.NAME]"};
      }
      if (keys.size() == 1) return;
      world = &world_named(entry);
      keys[1] = world->name;
      prefix = "worlds." + world->name + '.';
    }
    for (Setting& setting : world_table(*world)) {
      table.push_back({prefix + setting.name, std::move(setting.field)});
    }
    store(table, fmt::format("{}", fmt::join(keys, ".")), entry);
  }

  /// A map with a fault of its own counts as given.
  void require_maps(std::vector<Error>& faults) const {
    for (const WorldSettings& world : settings_.worlds) {
      if (given_.contains("worlds." + world.name + ".map")) continue;
      faults.emplace_back(given_.at("worlds." + world.name),
                          fmt::format("the world '{}' needs a map: map = \"FILE\"", world.name));
    }
  }

 private:
  WorldSettings& world_named(const TomlEntry& entry) {
    const std::string name{trim(entry.keys[1])};
    const std::string folded = fold(name);
    for (WorldSettings& world : settings_.worlds) {
      if (fold(world.name) == folded) return world;
    }
    if (name.empty() || name.size() > kWorldNameBytes || settings_.worlds.size() == kMostWorlds) {
      throw Error{entry.where, fmt::format("there may be {} worlds, with names of 1 to {} bytes",
                                           kMostWorlds, kWorldNameBytes)};
    }
    given_.emplace("worlds." + name, entry.where);
    return settings_.worlds.emplace_back(WorldSettings{.name = name});
  }

  void store(const std::vector<Setting>& table, const std::string& name, const TomlEntry& entry) {
    const Setting* setting = find_setting(table, name);
    if (!setting) return reject_unless_section(table, name, entry);
    const auto* secret = std::get_if<SecretField>(&setting->field);
    const std::string claim = secret && secret->from_file ? name.substr(0, name.rfind('_')) : name;
    if (const auto [first, is_new] = given_.emplace(claim, entry.where); !is_new) {
      throw Error{entry.where,
                  fmt::format("{} is already set on line {}", claim, first->second.line)};
    }
    if (entry.kind == TomlEntry::Kind::kEmptyTable || entry.kind == TomlEntry::Kind::kNestedList) {
      throw Error{entry.where, name + " cannot hold a table, or a list of lists"};
    }
    // As a number, 1.50 or 0x10 would not stay as it was typed.
    if (secret && entry.kind != TomlEntry::Kind::kText) {
      throw Error{entry.value.where, name + " must be in quotes"};
    }
    assign(*setting, entry.value);
  }

  static void reject_unless_section(const std::vector<Setting>& table, const std::string& name,
                                    const TomlEntry& entry) {
    const bool is_section = std::ranges::any_of(
        table, [&](const Setting& setting) { return setting.name.starts_with(name + '.'); });
    const bool is_table = entry.kind == TomlEntry::Kind::kEmptyTable;
    if (is_section && is_table) return;
    if (is_section) throw Error{entry.where, fmt::format("{0} is a section: write [{0}]", name)};
    if (is_table) throw Error{entry.where, fmt::format("unknown section [{}]", name)};
    throw Error{entry.where, fmt::format("unknown setting '{}'; did you mean '{}'?", name,
                                         nearest_setting_name(table, name))};
  }

  Settings& settings_;
  std::map<std::string, SourcePosition> given_;  // Settings and worlds, by full name.
};

}  // namespace

void apply_settings_file(const std::filesystem::path& file, SettingsReport& report) {
  SettingsFileReader reader{report.settings};
  for (const TomlEntry& entry : read_toml_entries(file)) {
    try {
      reader.apply(entry);
    } catch (const Error& fault) {
      report.faults.push_back(fault);
    }
    if (report.faults.size() == kMostFaults) {
      throw Error{entry.where, fmt::format("stopped after {} faults", kMostFaults)};
    }
  }
  reader.require_maps(report.faults);
}

}  // namespace sidestep::config
