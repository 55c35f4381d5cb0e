#include "config/game/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "config/files/unicode.hpp"
#include "config/game/map_properties.hpp"
#include "config/settings/nearest_name.hpp"
#include "config/settings/table.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kMostIds = std::numeric_limits<std::uint16_t>::max();

std::string too_many_layers() {
  return fmt::format("a world may have {} collision layers", LayerNames::kMost);
}

/// An object with no class goes by its name.
std::string_view class_or_name(const Feature& feature) {
  return trim(feature.type.empty() ? feature.name : feature.type);
}

bool names_a_behaviour(const Properties& properties) {
  constexpr std::array kBehaviours{"pushable", "plate",  "door", "pickup",
                                   "wander",   "follow", "flee"};
  return std::ranges::any_of(kBehaviours,
                             [&](const char* name) { return properties.contains(name); });
}

bool has_behaviour(const KindSettings& kind) {
  return kind.pushable || !kind.plate.empty() || !kind.door.empty() || kind.pickup || kind.is_npc();
}

void warn_of_tile_behaviours(const Feature& entity, std::string_view kind, Warnings& warnings) {
  for (const char* name : {"teleport", "redirect", "conveyor"}) {
    const auto found = entity.properties.find(name);
    if (found == entity.properties.end()) continue;
    const std::string_view value = trim(found->second.value);
    if (value.empty() || value == "0" || fold(value) == "false") continue;
    warnings.add(found->second.where,
                 fmt::format("'{}' does nothing on an entity of kind {}; give it to a tile, or to "
                             "an object of no kind in the same place",
                             name, quote(kind)));
  }
}

/// Whatever the kind shows to clients, its objects do; the rest stays on the server.
void add_own_data(sim::Placement& placement, const Feature& feature, const sim::Table& shown,
                  Warnings& warnings) {
  sim::Table all;
  if (!feature.name.empty()) all.set("name", std::string{feature.name});
  add_plain_data(all, feature.properties, warnings);
  for (const auto& [key, value] : all) {
    const sim::KeyView name = sim::view_of(key);
    if (name == sim::KeyView{"properties"} && value.table()) {
      for (const auto& inner : *value.table())
        placement.properties.set(sim::view_of(inner.key), inner.value);
    } else {
      (shown.get(name).is_nil() ? placement.data : placement.properties).set(name, value);
    }
  }
}

std::string_view area_property(const Properties& properties) {
  const auto found = properties.find("area");
  return found == properties.end() ? "" : trim(found->second.value);
}

/// Whether the feature stands for an area, and does not merely lie in one.
bool is_an_area(const Feature& feature) {
  if (feature.sort == Feature::Sort::kArea) return true;
  return (feature.is_object() && fold(feature.type) == "area") ||
         (feature.layer && feature.layer->aliases.contains("areas"));
}

std::string_view area_name_of(const Feature& feature) {
  std::string_view name = area_property(feature.properties);
  if (name.empty() && feature.layer) name = area_property(feature.layer->properties);
  if (name.empty() && is_an_area(feature)) {
    name = trim(feature.name.empty() ? feature.type : feature.name);
  }
  return name;
}

}  // namespace

Catalogue::Catalogue(const WorldSettings& world) : world_{world} {
  kinds_.push_back({world.player});
  kinds_[sim::kPlayerKind].settings.name = "player";
  declare_layers(world.player.layers, "player");
  for (const KindSettings& kind : world.kinds) {
    declared_kinds_.emplace(fold(kind.name), kinds_.size());
    declared_classes_.push_back(kind.name);
    kinds_.push_back({kind});
    declare_layers(kind.layers, "kinds." + kind.name);
  }
  for (const TileSettings& tile : world.tiles) {
    declared_tiles_.emplace(fold(tile.name), &tile - world.tiles.data());
    declared_classes_.push_back(tile.name);
    declare_layers(tile.layers, "tiles." + tile.name);
  }
  for (const AreaSettings& area : world.areas) {
    declared_areas_.emplace(fold(area.name), areas_.size());
    areas_.push_back({area.name, area.properties});
  }
}

SourcePosition Catalogue::place_of(const std::string& setting) const {
  const auto found = world_.places.find(setting);
  return found != world_.places.end() ? found->second
                                      : SourcePosition{"worlds." + world_.name + '.' + setting};
}

void Catalogue::declare_layers(const Names& layers, const std::string& section) {
  if (!layers_.declare(layers)) throw Error{place_of(section + ".layers"), too_many_layers()};
}

void Catalogue::declare_layers(const Names& layers, const Place& where) {
  if (!layers_.declare(layers)) where.fail(too_many_layers());
}

/// A BYOND path goes by the last of its segments that is declared.
std::optional<std::size_t> Catalogue::match(const Index& index, std::string_view map_class) {
  if (index.empty() || map_class.size() > 1000) return std::nullopt;
  const std::string folded = fold(map_class);
  std::string_view rest = folded;
  if (const auto found = index.find(rest); found != index.end()) return found->second;
  while (rest.starts_with('/')) {
    const std::size_t slash = rest.rfind('/');
    if (const auto found = index.find(rest.substr(slash + 1)); found != index.end()) {
      return found->second;
    }
    rest = rest.substr(0, slash);
  }
  return std::nullopt;
}

std::optional<Thing> Catalogue::thing_for(const Feature& feature, bool is_solid, Budget& budget,
                                          Warnings& warnings) {
  using Sort = Feature::Sort;
  if (feature.sort == Sort::kTurf || feature.sort == Sort::kArea) return std::nullopt;
  const std::optional<std::size_t> declared = match(declared_kinds_, class_or_name(feature));
  if (!declared && !(feature.is_thing() && names_a_behaviour(feature.properties))) {
    return std::nullopt;
  }
  KindEntry entry = declared ? kinds_[*declared] : KindEntry{.is_doubtful = !is_solid};
  KindSettings& kind = entry.settings;
  entry.where = feature.where;
  budget.spend(1024 + kind.data.weight() + kind.properties.weight(), feature.where);
  std::vector<Setting> table = kind_table(kind);
  // Each placement has a facing of its own, so that makes no new kind.
  apply_properties({*find_setting(table, "facing")}, feature.properties, warnings);
  std::erase_if(table, [](const Setting& setting) { return setting.name == "facing"; });
  const std::string overrides = apply_properties(table, feature.properties, warnings);
  if (!declared) {
    if (!has_behaviour(kind)) return std::nullopt;
    const std::string_view name = class_or_name(feature);
    kind.name = name.empty() || fold(name) == "player" ? "object" : name;
  }
  warn_of_tile_behaviours(feature, kind.name, warnings);
  Thing thing{feature.where,
              rounded_box(feature.shapes.empty() ? feature.area : feature.shapes),
              {.facing = kind.facing}};
  add_own_data(thing.placement, feature, kind.properties, warnings);
  thing.placement.kind = overrides.empty() ? static_cast<sim::EntityKindId>(*declared)
                                           : variant_of(std::move(entry), overrides, budget);
  return thing;
}

sim::EntityKindId Catalogue::variant_of(KindEntry entry, const std::string& overrides,
                                        Budget& budget) {
  const Place where = *entry.where;
  const auto [known, is_new] =
      variants_.try_emplace(entry.settings.name + overrides + (entry.is_doubtful ? "?" : ""),
                            static_cast<sim::EntityKindId>(kinds_.size()));
  if (!is_new) return known->second;
  if (kinds_.size() == kMostIds) {
    where.fail(fmt::format("objects override their kinds in more than {} ways", kMostIds));
  }
  const KindSettings& kind = entry.settings;
  budget.spend(4096 + 2 * (kind.data.weight() + kind.properties.weight()), where);
  declare_layers(kind.layers, where);
  kinds_.push_back(std::move(entry));
  return known->second;
}

Ground Catalogue::ground_for(const Feature& feature, sim::Size tile, Budget& budget,
                             Warnings& warnings) {
  const std::optional<std::size_t> declared = match(declared_tiles_, feature.type);
  if (!declared && feature.properties.empty()) return {{.name = std::string{feature.type}}};
  TileSettings settings =
      declared ? world_.tiles[*declared] : TileSettings{.name = std::string{feature.type}};
  budget.spend(256 + settings.properties.weight(), feature.where);
  std::vector<Setting> table = tile_table(settings);
  // On a map, the rules say whether that property counts.
  std::erase_if(table, [](const Setting& setting) { return setting.name == "solid"; });
  apply_properties(table, feature.properties, warnings);
  if (!settings.teleport.empty() + !settings.redirect.empty() + !settings.conveyor.empty() > 1) {
    warnings.add(feature.where, "only the first of 'teleport', 'redirect' and 'conveyor' counts");
  }
  declare_layers(settings.layers, feature.where);
  sim::Table all = std::exchange(settings.properties, {});
  add_plain_data(all, feature.properties, warnings);
  // Editors give every tile its `collides = false`, which to a script is the same as nothing.
  for (const auto& [key, value] : all) {
    if (value != sim::Value{false}) settings.properties.set(sim::view_of(key), value);
  }
  return {to_tile_kind(settings, scale(tile), layers_), settings.solid, settings.teleport,
          declared.has_value()};
}

sim::AreaId Catalogue::area_for(const Feature& feature, Warnings& warnings) {
  const std::string_view name = area_name_of(feature);
  if (name.empty() || name == "/area") return 0;
  std::optional<std::size_t> id = match(declared_areas_, name);
  if (!id) id = areas_by_name_.try_emplace(fold(name), areas_.size()).first->second;
  if (*id > kMostIds) feature.where.fail(fmt::format("a world may have {} areas", kMostIds));
  if (*id == areas_.size()) areas_.push_back({std::string{name}});
  if (is_an_area(feature)) add_plain_data(areas_[*id].properties, feature.properties, warnings);
  return static_cast<sim::AreaId>(*id);
}

void Catalogue::warn_of_slip(const Feature& object, Budget& budget, Warnings& warnings) const {
  budget.spend(16 * declared_classes_.size(), object.where);
  if (const std::string meant = near_miss(declared_classes_, trim(object.type)); !meant.empty()) {
    warnings.add(object.where, fmt::format("no kind is called {}; did you mean {}?",
                                           quote(object.type), quote(meant)));
  }
}

}  // namespace sidestep::config
