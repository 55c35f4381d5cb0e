#include "config/maps/load_map.hpp"

#include <iterator>
#include <limits>
#include <utility>

#include "config/files/read_text.hpp"
#include "config/files/words.hpp"
#include "config/maps/loading.hpp"

namespace sidestep::config {
namespace {

constexpr std::string_view kKnownFormats =
    "a Tiled (TMX or JSON), LDtk, BYOND (DMM) or Doom (WAD or UDMF) map";

MapFile load_document(const Node& root, Loading& loading) {
  const std::string sort = root.sort();
  if (sort == "tileset" || sort == "template" || sort == "world") {
    root.fail("this is a Tiled {}, not a map; name a map that uses it", sort);
  }
  if (sort == "map" || (!root.is_xml() && root["layers"] && root["tilewidth"])) {
    return load_tiled(root, loading);
  }
  if (root["layerInstances"]) {
    root.fail("this is one level of an LDtk project; name the project's .ldtk file");
  }
  if (root["levels"] || root["worlds"]) return load_ldtk(root, loading);
  root.fail("this is not {}", kKnownFormats);
}

/// `source` is moved into `loading` if it is a document.
MapFile load_by_content(Source& source, std::optional<std::string_view> wad_level,
                        Loading& loading) {
  if (is_wad(source.text) || is_udmf(source.text)) return load_wad(source, wad_level, loading);
  const std::string_view text =
      std::string_view{source.text}.substr(skip_blanks_and_comments(source.text, 0));
  if (text.empty()) Place{&source}.fail("the file is empty");
  if (text[0] == '<' || text[0] == '{') {
    Source whole{source.path, std::move(source.text)};
    return load_document(loading.documents.emplace_back(std::move(whole), loading.budget).root(),
                         loading);
  }
  if (is_dmm(text)) return load_dmm(source, loading);
  if (text.starts_with("version https://git-lfs")) {
    Place{&source}.fail("this is a Git LFS pointer, not the map itself; run 'git lfs pull'");
  }
  Place{&source, 0}.fail("this is not {}", kKnownFormats);
}

bool has_anything_solid(const Draft& level) {
  return level.sectors || std::ranges::any_of(level.map.cells, [&](sim::TileKindId id) {
           const sim::TileKind& kind = level.map.kinds[id];
           return kind.solid || kind.no_entry != sim::HeadingSet{} || kind.one_way_top ||
                  kind.floor_height != 0 || kind.ramp.rise != 0;
         });
}

/// Loads a world's files one by one, and keeps their text until its levels are joined.
class WorldLoader {
 public:
  WorldLoader(const WorldSettings& world, const MapLimits& limits)
      : limits_{limits}, catalogue_{world} {}

  MapFile load(WadLevels wad_levels) && {
    const WorldSettings& world = catalogue_.world();
    std::optional<std::string_view> wad_level;
    if (wad_levels == WadLevels::kOnlyTheWorlds) wad_level = world.level;
    MapFile file = read(world.map, world.solid, wad_level);
    std::vector<Draft> drafts = std::move(loadings_.back().drafts);
    for (const LevelSettings& level : world.levels) add_level(level, file, drafts);
    if (drafts.size() > kMostLevels) {
      SourcePosition{file.path.string()}.fail("a world may have {} levels", kMostLevels);
    }
    for (std::size_t i = 0; i < drafts.size(); ++i) drafts[i].name = file.levels[i].name;
    const auto start =
        static_cast<sim::LevelId>(&pick_level(file, world.level) - file.levels.data());
    Warnings warnings;
    link_teleporters(drafts, warnings);
    file.game = assemble(std::move(drafts), start, catalogue_, warnings);
    for (std::size_t i = 0; i < file.levels.size(); ++i) {
      file.levels[i].map = file.game.levels[i].map;
      file.levels[i].id = static_cast<sim::LevelId>(i);
    }
    std::ranges::move(warnings.lines(), std::back_inserter(file.warnings));
    return file;
  }

 private:
  static constexpr std::size_t kMostLevels = std::numeric_limits<sim::LevelId>::max();

  MapFile read(const std::filesystem::path& path, const std::vector<std::string>& rules,
               std::optional<std::string_view> wad_level) {
    Budget budget{limits_};
    Source& source = sources_.emplace_back(budget.read(resolve({}, path.string())));
    if (!is_wad(source.text)) decode_map_text(source, budget);
    const Place whole_file{&source};
    Loading& loading =
        loadings_.emplace_back(Loading{budget, SolidRules{rules, whole_file}, catalogue_});

    MapFile file = load_by_content(source, wad_level, loading);
    loading.rules.warn_of_idle_rules(loading.warnings);
    if (std::ranges::none_of(loading.drafts, has_anything_solid)) {
      const std::string advice = "; name a rule with --solid" + loading.rules.advice();
      loading.warnings.add(whole_file, "nothing is solid{}", rules.empty() ? advice : "");
    }
    file.path = source.path;
    file.rules = loading.rules.used();
    file.warnings = loading.warnings.lines();
    return file;
  }

  void add_level(const LevelSettings& level, MapFile& file, std::vector<Draft>& drafts) {
    const SourcePosition where = catalogue_.place_of("levels." + level.name + ".map");
    for (const Level& other : file.levels) {
      if (fold(other.name) != fold(level.name)) continue;
      where.fail("the world's own map already has a level {}", quote(other.name));
    }
    MapFile other =
        read(level.map, level.solid.empty() ? catalogue_.world().solid : level.solid, level.level);
    const std::size_t index = &pick_level(other, level.level) - other.levels.data();
    drafts.push_back(std::move(std::exchange(loadings_.back().drafts, {})[index]));
    if (!drafts.back().sectors != !drafts[0].sectors) {
      where.fail("a world's levels must all be of tiles, or all of sectors");
    }
    const sim::Size tile = drafts.back().map.tile;
    if (const sim::Size first = drafts[0].map.tile; tile != first) {
      where.fail(
          "all levels need one size of tile, but this has {}x{} and the world's own map {}x{}",
          tile.width, tile.height, first.width, first.height);
    }
    file.levels.emplace_back(std::move(other.levels[index])).name = level.name;
    std::ranges::move(other.warnings, std::back_inserter(file.warnings));
    for (UsedRule& rule : other.rules) {
      if (std::ranges::count(file.rules, rule.text, &UsedRule::text) == 0)
        file.rules.push_back(std::move(rule));
    }
  }

  MapLimits limits_;
  Catalogue catalogue_;
  std::list<Source> sources_;
  std::list<Loading> loadings_;
};

}  // namespace

std::string_view to_string(Orientation orientation) {
  if (orientation == Orientation::kSectors) return "sectors";
  return orientation == Orientation::kIsometric ? "isometric" : "orthogonal";
}

MapFile load_maps(const WorldSettings& world, const MapLimits& limits, WadLevels wad_levels) {
  return WorldLoader{world, limits}.load(wad_levels);
}

MapFile load_game(const WorldSettings& world, const MapLimits& limits) {
  MapFile file = load_maps(world, limits);
  if (const auto fault = sim::find_fault(file.game)) throw Error{{file.path.string()}, *fault};
  return file;
}

sim::Size view_of(const WorldSettings& world, const sim::Game& game) {
  if (world.view.width > 0 && world.view.height > 0) return world.view;
  if (game.kind == sim::WorldKind::kTopDown) return {960, 640};
  if (game.kind == sim::WorldKind::kSectors) return {1800, 1800};
  constexpr int kWidest = 32768;
  const auto [width, height] = game.levels[game.start_level].map->tile;
  // An isometric world is drawn turned, so a screen shows as much of one axis as of the other.
  const sim::Size tiles =
      game.kind == sim::WorldKind::kSideView ? sim::Size{40, 24} : sim::Size{34, 34};
  return {std::min(tiles.width * width, kWidest), std::min(tiles.height * height, kWidest)};
}

sim::Game make_game(const WorldSettings& world, std::shared_ptr<const sim::TileMap> map) {
  Warnings none;
  Catalogue catalogue{world};
  sim::Game game = assemble({{.name = "main", .map = {.tile = map->tile}}}, 0, catalogue, none);
  game.levels[0].map = std::move(map);
  return game;
}

const Level& pick_level(const MapFile& file, std::string_view name) {
  if (name.empty()) return file.levels.front();
  for (const Level& level : file.levels) {
    if (level.name == name) return level;
  }
  for (const Level& level : file.levels) {
    if (fold(level.name) == fold(name)) return level;
  }
  const std::string names =
      join_with(file.levels, ", ", [](const Level& other) { return quote(other.name); });
  SourcePosition{file.path.string()}.fail("it has no level {}; it has {}", quote(name), names);
}

}  // namespace sidestep::config
