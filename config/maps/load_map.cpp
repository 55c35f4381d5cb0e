#include "config/maps/load_map.hpp"

#include <algorithm>
#include <utility>

#include "config/files/read_text.hpp"
#include "config/files/unicode.hpp"
#include "config/maps/formats.hpp"

namespace sidestep::config {
namespace {

constexpr std::string_view kKnownFormats = "a Tiled (TMX or JSON), LDtk or BYOND (DMM) map";

MapFile load_document(const Node& root, Loading& loading) {
  const std::string sort = root.sort();
  if (sort == "tileset" || sort == "template" || sort == "world") {
    root.place().fail("this is a Tiled " + sort + ", not a map; name a map that uses it");
  }
  if (sort == "map" || (!root.is_xml() && root["layers"] && root["tilewidth"])) {
    return load_tiled(root, loading);
  }
  if (root["layerInstances"]) {
    root.place().fail("this is one level of an LDtk project; name the project's .ldtk file");
  }
  if (root["levels"] || root["worlds"]) return load_ldtk(root, loading);
  root.place().fail("this is not " + std::string{kKnownFormats});
}

/// `source` is moved into `loading` if it is a document.
MapFile load_by_content(Source& source, Loading& loading) {
  const std::string_view text =
      std::string_view{source.text}.substr(skip_blanks_and_comments(source.text, 0));
  if (text.empty()) Place{&source}.fail("the file is empty");
  if (text[0] == '<' || text[0] == '{') {
    Source whole{source.path, std::move(source.text)};
    return load_document(loading.documents.emplace_back(std::move(whole), loading.budget).root(),
                         loading);
  }
  if (text[0] == '"' || text[0] == '/' || text[0] == '(') return load_dmm(source, loading);
  if (text.starts_with("version https://git-lfs")) {
    Place{&source}.fail("this is a Git LFS pointer, not the map itself; run 'git lfs pull'");
  }
  Place{&source, 0}.fail("this is not " + std::string{kKnownFormats});
}

bool has_anything_solid(const Level& level) {
  return std::ranges::any_of(level.map->kinds, [](const sim::TileKind& kind) {
    return kind.solid || kind.no_entry != sim::HeadingSet{};
  });
}

}  // namespace

std::string_view to_string(Orientation orientation) {
  return orientation == Orientation::kIsometric ? "isometric" : "orthogonal";
}

MapFile load_map(const std::filesystem::path& path, const std::vector<std::string>& rules,
                 const MapLimits& limits) {
  Budget budget{limits};
  Source source = budget.read(resolve({}, path.string()));
  const Place whole_file{&source};
  Loading loading{budget, SolidRules{rules, whole_file}};

  MapFile file = load_by_content(source, loading);
  loading.rules.warn_of_idle_rules(loading.warnings);
  if (std::ranges::none_of(file.levels, has_anything_solid)) {
    loading.warnings.add(
        whole_file,
        "nothing is solid" +
            (rules.empty() ? "; name a rule with --solid" + loading.rules.advice() : ""));
  }
  file.path = source.path;
  file.rules = loading.rules.used();
  file.warnings = loading.warnings.lines();
  return file;
}

const Level& pick_level(const MapFile& file, std::string_view name) {
  if (name.empty()) return file.levels.front();
  auto level = std::ranges::find(file.levels, name, &Level::name);
  if (level == file.levels.end()) {
    level = std::ranges::find(file.levels, fold(name),
                              [](const Level& other) { return fold(other.name); });
  }
  if (level != file.levels.end()) return *level;
  std::string names;
  for (const Level& other : file.levels) names += (names.empty() ? "" : ", ") + quote(other.name);
  throw Error{{file.path.string()}, "it has no level " + quote(name) + "; it has " + names};
}

}  // namespace sidestep::config
