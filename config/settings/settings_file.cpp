#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "config/files/words.hpp"
#include "config/settings/load_settings.hpp"
#include "config/settings/table.hpp"
#include "config/settings/toml_entries.hpp"
#include "sim/core/nearest_name.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kLongestName = 64;
constexpr std::size_t kMostNames = 1000;
constexpr std::size_t kMostFaults = 100;

/// The table that an entry is in: [worlds.NAME], or one of those inside it.
struct Section {
  std::string name;       ///< In full.
  std::size_t depth = 0;  ///< How many of the entry's keys name it.
  std::vector<Setting> settings;
  sim::Table* data = nullptr;  ///< These take any keys, if the section has them.
  sim::Table* properties = nullptr;
};

/// The world, kind, tile, area or level that the entry's key at `depth` names. It may be new.
template <class Named>
Named& find_or_declare(std::vector<Named>& all, const TomlEntry& entry, std::size_t depth) {
  const std::string name{trim(entry.keys[depth])};
  const std::string folded = fold(name);
  for (Named& one : all) {
    if (fold(one.name) == folded) return one;
  }
  if (name.empty() || name.size() > kLongestName || all.size() == kMostNames) {
    entry.where.fail("there may be {} {}, with names of 1 to {} bytes", kMostNames,
                     entry.keys[depth - 1], kLongestName);
  }
  return all.emplace_back(Named{.name = name});
}

/// Whether the entry goes on to a name after the key at `depth`, such as "worlds".
bool names_one(const TomlEntry& entry, std::size_t depth, const std::string& prefix) {
  if (entry.keys.size() <= depth + 2 && entry.kind != TomlEntry::Kind::kEmptyTable) {
    const std::string list = usual_spelling(entry.keys[depth]);
    entry.where.fail("each {} needs a name and a table of its own: [{}{}.NAME]",
                     list.substr(0, list.size() - 1), prefix, list);
  }
  return entry.keys.size() > depth + 1;
}

/// Nothing for the heading of a list alone, such as [worlds.town.kinds].
std::optional<Section> section_in(WorldSettings& world, const TomlEntry& entry) {
  const std::string prefix = "worlds." + world.name + '.';
  const std::string list = entry.keys.size() > 2 ? usual_spelling(entry.keys[2]) : "";
  const auto of_kind = [&](KindSettings& kind, const std::string& name, std::size_t depth) {
    return Section{prefix + name, depth, kind_table(kind), &kind.data, &kind.properties};
  };
  if (list == "player") return of_kind(world.player, list, 3);
  if (list != "kinds" && list != "tiles" && list != "areas" && list != "levels") {
    return Section{"worlds." + world.name, 2, world_table(world)};
  }
  if (!names_one(entry, 2, prefix)) return std::nullopt;
  if (list == "kinds") {
    if (fold(entry.keys[3]) == "player") entry.where.fail("players are set in [{}player]", prefix);
    KindSettings& kind = find_or_declare(world.kinds, entry, 3);
    return of_kind(kind, "kinds." + kind.name, 4);
  }
  if (list == "tiles") {
    TileSettings& tile = find_or_declare(world.tiles, entry, 3);
    return Section{prefix + "tiles." + tile.name, 4, tile_table(tile), nullptr, &tile.properties};
  }
  if (list == "areas") {
    AreaSettings& area = find_or_declare(world.areas, entry, 3);
    return Section{prefix + "areas." + area.name, 4, {}, nullptr, &area.properties};
  }
  LevelSettings& level = find_or_declare(world.levels, entry, 3);
  return Section{prefix + "levels." + level.name, 4, level_table(level)};
}

/// Returns whether the entry was for the section's `data` or `properties`.
bool store_plain(const Section& section, const TomlEntry& entry) {
  const std::span rest = std::span{entry.keys}.subspan(section.depth);
  const std::string key = usual_spelling(rest.front());
  sim::Table* table = key == "data"         ? section.data
                      : key == "properties" ? section.properties
                                            : nullptr;
  if (!table) return false;
  if (rest.size() == 1 && entry.kind != TomlEntry::Kind::kEmptyTable) {
    entry.where.fail("{0} is a table: write {0}.NAME = VALUE", key);
  }
  if (rest.size() > 1 && !set_nested(*table, rest.subspan(1), entry.plain)) {
    entry.where.fail("{} may nest {} deep", key, sim::kMaxValueDepth);
  }
  return true;
}

std::string_view last_key(std::string_view name) { return name.substr(name.rfind('.') + 1); }

/// The name in `table` that the user most likely meant, be it misspelt or in the wrong section.
std::string nearest_setting_name(const std::vector<Setting>& table, std::string_view name) {
  constexpr std::size_t kLongerThanAnyName = 120;
  name = name.substr(0, kLongerThanAnyName);
  const auto distance = [&](const Setting& setting) {
    const std::string_view key = last_key(setting.name);
    // "drain" is nearer to "drain_seconds" than its count of edits says.
    const bool is_part = last_key(name).size() > 3 && key.find(last_key(name)) != key.npos;
    const std::size_t key_edits = sim::edits_between(last_key(name), key);
    return std::pair{is_part ? std::min<std::size_t>(key_edits, 1) : key_edits,
                     sim::edits_between(name, setting.name)};
  };
  return std::ranges::min_element(table, {}, distance)->name;
}

class SettingsFileReader {
 public:
  explicit SettingsFileReader(Settings& settings) : settings_{settings} {}

  /// Throws Error if the entry has a fault.
  void apply(const TomlEntry& entry) {
    if (usual_spelling(entry.keys.front()) != "worlds") {
      return store(settings_table(settings_), key_names(entry, 0), entry, "worlds.NAME.");
    }
    if (!names_one(entry, 0, "")) return;
    WorldSettings& world = find_or_declare(settings_.worlds, entry, 1);
    const std::string prefix = "worlds." + world.name + '.';
    given_.emplace("worlds." + world.name, entry.where);
    const std::optional<Section> section = section_in(world, entry);
    if (!section) return;
    given_.emplace(section->name, entry.where);
    if (entry.keys.size() == section->depth) {
      if (entry.kind == TomlEntry::Kind::kEmptyTable) return;
      entry.where.fail("{0} is a section: write [{0}]", section->name);
    }
    if (store_plain(*section, entry)) return;
    const std::string key = key_names(entry, section->depth);
    std::string name = section->name + '.' + key;
    if (section->settings.empty()) {
      entry.where.fail("unknown setting '{}'; did you mean '{}.properties.{}'?", name,
                       section->name, key);
    }
    std::vector<Setting> table;
    add_under(table, section->name + '.', section->settings);
    // `glide = true`, and [player.glide] with nothing in it, stand for `glide.enabled = true`.
    TomlEntry meant = entry;
    if (find_setting(table, name + ".enabled")) {
      name += ".enabled";
      if (entry.kind == TomlEntry::Kind::kEmptyTable) meant.value.items = {"true"};
      meant.kind = TomlEntry::Kind::kOtherValue;
    }
    store(std::move(table), name, meant, prefix);
    world.places.emplace(name.substr(prefix.size()), entry.value.where);
  }

  /// A map with a fault of its own counts as given.
  void require_maps(std::vector<Error>& faults) const {
    const auto require = [&](const std::string& section, const char* what,
                             const std::string& name) {
      if (given_.contains(section + ".map")) return;
      faults.emplace_back(given_.at(section),
                          fmt::format("the {} '{}' needs a map: map = \"FILE\"", what, name));
    };
    for (const WorldSettings& world : settings_.worlds) {
      require("worlds." + world.name, "world", world.name);
      for (const LevelSettings& level : world.levels) {
        require("worlds." + world.name + ".levels." + level.name, "level", level.name);
      }
    }
  }

 private:
  static std::string key_names(const TomlEntry& entry, std::size_t first) {
    return usual_spelling(join_with(std::span{entry.keys}.subspan(first), "."));
  }

  void store(std::vector<Setting> table, const std::string& name, const TomlEntry& entry,
             const std::string& world_prefix) {
    const Setting* setting = find_setting(table, name);
    if (!setting) return reject_unless_section(std::move(table), name, entry, world_prefix);
    const auto* secret = std::get_if<SecretField>(&setting->field);
    const std::string claim = secret && secret->from_file ? name.substr(0, name.rfind('_')) : name;
    if (const auto [first, is_new] = given_.emplace(claim, entry.where); !is_new) {
      entry.where.fail("{} is already set on line {}", claim, first->second.line);
    }
    const bool nests = std::holds_alternative<std::vector<sim::Box>*>(setting->field) ||
                       std::holds_alternative<std::vector<sim::Waypoint>*>(setting->field);
    if (entry.kind == TomlEntry::Kind::kEmptyTable ||
        (entry.kind == TomlEntry::Kind::kNestedList && !nests)) {
      entry.where.fail("{} cannot hold a table, or a list of lists", name);
    }
    // As a number, 1.50 or 0x10 would not stay as it was typed.
    if (secret && entry.kind != TomlEntry::Kind::kText) {
      entry.value.where.fail("{} must be in quotes", name);
    }
    assign(*setting, entry.value);
  }

  static void reject_unless_section(std::vector<Setting> table, const std::string& name,
                                    const TomlEntry& entry, const std::string& world_prefix) {
    // Every other setting is added, so that one in the wrong section gets a hint.
    Settings stand_in;
    add_under(table, "", settings_table(stand_in));
    WorldSettings& world = stand_in.worlds.emplace_back();
    add_under(table, world_prefix, world_table(world));
    add_under(table, world_prefix + "player.", kind_table(world.player));
    add_under(table, world_prefix + "tiles.NAME.", tile_table(world.tiles.emplace_back()));
    const bool is_section = std::ranges::any_of(
        table, [&](const Setting& setting) { return setting.name.starts_with(name + '.'); });
    const bool is_table = entry.kind == TomlEntry::Kind::kEmptyTable;
    if (is_section && is_table) return;
    if (is_section) entry.where.fail("{0} is a section: write [{0}]", name);
    if (is_table) entry.where.fail("unknown section [{}]", name);
    entry.where.fail("unknown setting '{}'; did you mean '{}'?", name,
                     nearest_setting_name(table, name));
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
      entry.where.fail("stopped after {} faults", kMostFaults);
    }
  }
  reader.require_maps(report.faults);
}

}  // namespace sidestep::config
