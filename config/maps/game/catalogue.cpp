#include "config/maps/game/catalogue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "config/files/words.hpp"
#include "config/maps/level/properties.hpp"
#include "config/maps/level/terrain.hpp"
#include "config/settings/table.hpp"
#include "sim/game/map_properties.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kMostIds = std::numeric_limits<std::uint16_t>::max();
constexpr const char* kTooManyLayers = "a world may have {} collision layers";

/// An object with no class goes by its name.
std::string_view class_or_name(const Feature& feature) {
  return trim(feature.type.empty() ? feature.name : feature.type);
}

bool names_a_behaviour(const Properties& properties) {
  bool found = false;
  sim::ReadyMade::describe([&]<class Part>(sim::ReadyMadeMember<Part>) {
    found = found || properties.contains(Part::kName);
  });
  return found;
}

/// A platform with no path does not count, since other games mean a ledge by that word.
bool has_behaviour(const BehaviourSettings& behaviours) {
  return std::ranges::any_of(behaviours.names(), [&](std::string_view name) {
    return name != sim::Platform::kName || !behaviours.platform().path.empty();
  });
}

void follow_route(sim::Platform& platform, const Outline& route, const Place& where) {
  platform.path.clear();
  for (const Vec point : route.points) {
    const auto [x, y] = pixel_at(point - route.points[0] + Vec{0.5, 0.5});
    platform.path.push_back({x, y});
  }
  platform.path.erase(platform.path.begin());
  const bool comes_home = !platform.path.empty() && platform.path.back() == sim::Waypoint{};
  if (comes_home) platform.path.pop_back();
  platform.loop |= comes_home || route.form == Outline::Form::kPolygon;
  const auto is_far = [](sim::Waypoint point) {
    return std::max(std::abs(point.x), std::abs(point.y)) > kLongestPath;
  };
  if (platform.path.size() > sim::kMaxWaypoints || std::ranges::any_of(platform.path, is_far)) {
    where.fail("a path may have {} points after its first, within {} pixels of it",
               sim::kMaxWaypoints, kLongestPath);
  }
}

/// A platform that is drawn as a line has that line for its path, and starts on its first point.
bool is_its_own_route(const KindSettings& kind, const Feature& feature) {
  return kind.behaviours.is_platform() && !feature.route &&
         feature.area[0].form == Outline::Form::kLine;
}

/// Returns what `apply_properties` does. Other games have their own uses for `path`, `health` and
/// the like, so those count only for a platform and a character.
std::string override_kind(KindSettings& kind, const Feature& feature, Budget& budget,
                          Warnings& warnings) {
  std::vector<Setting> table = body_table(kind);
  const auto take = [&](std::string_view name) {
    const auto found = std::ranges::find(table, name, &Setting::name);
    std::vector<Setting> one{*found};
    table.erase(found);
    return one;
  };
  // Each placement has a facing and an elevation of its own, so those make no new kind.
  apply_properties(take("facing"), feature.properties, warnings);
  apply_properties(take("elevation"), feature.properties, warnings);
  const std::vector<Setting> path = take("path");
  std::string overrides = apply_properties(table, feature.properties, warnings);
  const bool is_platform = kind.behaviours.is_platform();
  if (is_platform && (feature.route || is_its_own_route(kind, feature))) {
    sim::Platform& platform = kind.behaviours.platform();
    follow_route(platform, feature.route.value_or(feature.area[0]), feature.where);
    overrides += fmt::format("\n{}{}", show(path[0]), platform.loop);
  } else if (is_platform) {
    overrides += apply_properties(path, feature.properties, warnings);
  }
  if (is_character(kind)) {
    budget.spend(8192, feature.where);
    overrides += apply_properties(character_table(kind), feature.properties, warnings);
  }
  return overrides;
}

void warn_of_tile_behaviours(const Feature& entity, std::string_view kind, Warnings& warnings) {
  for (const char* name : {"teleport", "redirect", "conveyor"}) {
    const std::string_view value = trim(text_of(entity.properties, name));
    if (value.empty() || value == "0" || fold(value) == "false") continue;
    warnings.add(find_property(entity.properties, name)->where,
                 "'{}' does nothing on an entity of kind {}; give it to a tile, or to an object of "
                 "no kind in the same place",
                 name, quote(kind));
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

/// Whether a whole layer may have that setting of a tile as a property.
bool is_for_layers(std::string_view setting) {
  return setting == "one_way" || setting == "ladder" || setting == "water" || setting == "grip" ||
         setting == "pace";
}

/// Whether that setting of a tile means anything in such a world. Other games' maps use the same
/// names, so one that does not is passed over in silence.
bool has_meaning(std::string_view setting, sim::WorldKind world) {
  const bool is_of_height =
      setting == "ladder" || setting == "height" || setting.starts_with("ramp");
  return !is_of_height || world != sim::WorldKind::kTopDown;
}

/// Editors give every tile its `collides = false`, which to a script is the same as nothing.
void drop_false(sim::Table& properties) {
  for (const auto& [key, value] : sim::Table{properties}) {
    if (value == sim::Value{false}) properties.set(sim::view_of(key), {});
  }
  properties.edit(sim::kPublicProperties, [](sim::Value& shown) {
    if (shown.table()) drop_false(*shown.table());
    if (shown == sim::Table{}) shown = {};
  });
}

/// Whether the feature stands for an area, and does not merely lie in one.
bool is_an_area(const Feature& feature) {
  if (feature.sort == Feature::Sort::kArea) return true;
  return (feature.is_object() && fold(feature.type) == "area") ||
         (feature.layer && feature.layer->aliases.contains("areas"));
}

std::string_view area_name_of(const Feature& feature) {
  std::string_view name = trim(text_of(feature.properties, "area"));
  if (name.empty() && feature.layer) name = trim(text_of(feature.layer->properties, "area"));
  if (name.empty() && is_an_area(feature)) {
    name = trim(feature.name.empty() ? feature.type : feature.name);
  }
  return name;
}

/// A BYOND path goes by the last of its segments that is declared.
std::optional<std::size_t> match_class(const NameIndex& index, std::string_view map_class) {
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

}  // namespace

Catalogue::Catalogue(const WorldSettings& world) : world_{world}, world_kind_{world.kind} {
  const auto declare = [&](const Names& layers, const std::string& section) {
    if (layers_.declare(layers)) return;
    place_of(section + ".layers").fail(kTooManyLayers, LayerNames::kMost);
  };
  kinds_.push_back({world.player});
  kinds_[sim::kPlayerKind].settings.name = "player";
  declare(world.player.layers, "player");
  for (const KindSettings& kind : world.kinds) {
    declared_kinds_.emplace(fold(kind.name), kinds_.size());
    declared_classes_.push_back(kind.name);
    kinds_.push_back({kind});
    // Each of its objects gets a copy.
    if (!is_character(kind)) kinds_.back().settings.tuning = {};
    declare(kind.layers, "kinds." + kind.name);
  }
  for (const TileSettings& tile : world.tiles) {
    declared_tiles_.emplace(fold(tile.name), &tile - world.tiles.data());
    declared_classes_.push_back(tile.name);
    declare(tile.layers, "tiles." + tile.name);
  }
  for (const AreaSettings& area : world.areas) {
    declared_areas_.emplace(fold(area.name), areas_.size());
    areas_.push_back({area.name, sim::as_public(area.properties)});
  }
}

void Catalogue::settle_kind(Orientation orientation, const std::filesystem::path& map) {
  constexpr std::array kSuggested{sim::WorldKind::kTopDown, sim::WorldKind::kIsometric,
                                  sim::WorldKind::kSectors};
  if (!world_kind_) world_kind_ = kSuggested[static_cast<std::size_t>(orientation)];
  const sim::WorldKind kind = *world_kind_;
  const SourcePosition where = place_or("kind", {map.string()});
  const auto refuse = [&](std::string_view what, std::string_view fitting) {
    where.fail("the world's kind is {}, but {} is {}, which needs {}", name_of(kind),
               map.filename().string(), what, fitting);
  };
  const bool wants_sectors = kind == sim::WorldKind::kSectors;
  if (orientation == Orientation::kSectors && !wants_sectors)
    refuse("a map of sectors", "the kind sectors");
  if (orientation == Orientation::kIsometric &&
      (wants_sectors || kind == sim::WorldKind::kSideView)) {
    refuse("an isometric map", "the kind isometric, or top-down to leave out its heights");
  }
  if (orientation == Orientation::kOrthogonal && wants_sectors) {
    refuse("a map of tiles", "the kind top-down, side-view or isometric");
  }
  if (world_.tile_movers && kind != sim::WorldKind::kTopDown) {
    place_or("tile_movers", where)
        .fail("tile_movers needs the kind top-down, not {}", name_of(kind));
  }
}

SourcePosition Catalogue::place_or(const std::string& setting, const SourcePosition& other) const {
  const auto found = world_.places.find(setting);
  return found != world_.places.end() ? found->second : other;
}

SourcePosition Catalogue::place_of(const std::string& setting) const {
  return place_or(setting, {fmt::format("worlds.{}.{}", world_.name, setting)});
}

SourcePosition Catalogue::place_of(const KindEntry& kind, const std::string& setting) const {
  const std::string& name = kind.settings.name;
  return place_of((name == "player" ? "" : "kinds.") + name + '.' + setting);
}

void Catalogue::declare_layers(const Names& layers, const Place& where) {
  if (!layers_.declare(layers)) where.fail(kTooManyLayers, LayerNames::kMost);
}

std::optional<Thing> Catalogue::thing_for(const Feature& feature, bool is_solid, Budget& budget,
                                          Warnings& warnings) {
  using Sort = Feature::Sort;
  if (feature.sort == Sort::kTurf || feature.sort == Sort::kArea) return std::nullopt;
  const std::optional<std::size_t> declared = match_class(declared_kinds_, class_or_name(feature));
  if (!declared && !(feature.is_thing() && names_a_behaviour(feature.properties))) {
    return std::nullopt;
  }
  KindEntry entry = declared ? kinds_[*declared] : KindEntry{.is_doubtful = !is_solid};
  KindSettings& kind = entry.settings;
  entry.where = feature.where;
  budget.spend(1024 + kind.data.weight() + kind.properties.weight(), feature.where);
  const std::string overrides = override_kind(kind, feature, budget, warnings);
  if (!declared) {
    if (!has_behaviour(kind.behaviours)) return std::nullopt;
    const std::string_view name = class_or_name(feature);
    kind.name = name.empty() || fold(name) == "player" ? "object" : name;
  }
  warn_of_tile_behaviours(feature, kind.name, warnings);
  Thing thing{
      feature.where,
      rounded_box(feature.shapes.empty() ? feature.area : feature.shapes),
      {.at = {.elevation = sim::Fixed::from_pixels(kind.elevation)}, .facing = kind.facing}};
  if (is_its_own_route(kind, feature)) {
    thing.box = rounded_box(rectangle(feature.area[0].points[0], {}));
  }
  if (feature.is_object()) thing.least_floor = std::max(feature.layer->elevation, 0);
  add_own_data(thing.placement, feature, kind.properties, warnings);
  thing.placement.kind = static_cast<sim::EntityKindId>(
      overrides.empty() ? *declared : variant_of(std::move(entry), overrides, budget));
  return thing;
}

std::size_t Catalogue::variant_of(KindEntry entry, const std::string& overrides, Budget& budget) {
  const Place where = *entry.where;
  const std::string key = entry.settings.name + overrides + (entry.is_doubtful ? "?" : "");
  const auto [known, is_new] = variants_.try_emplace(key, kinds_.size());
  if (!is_new) return known->second;
  if (kinds_.size() == kMostIds) {
    where.fail("objects override their kinds in more than {} ways", kMostIds);
  }
  const KindSettings& kind = entry.settings;
  budget.spend(4096 + 2 * (kind.data.weight() + kind.properties.weight()), where);
  declare_layers(kind.layers, where);
  kinds_.push_back(std::move(entry));
  return known->second;
}

Ground Catalogue::ground_for(const Feature& feature, bool is_solid, sim::Size tile, Budget& budget,
                             Warnings& warnings) {
  const std::optional<std::size_t> declared = match_class(declared_tiles_, feature.type);
  const bool has_layer_properties = feature.layer && !feature.layer->properties.empty();
  if (!declared && feature.properties.empty() && !has_layer_properties &&
      world_kind() == sim::WorldKind::kTopDown)
    return {{.name = std::string{feature.type}}};
  TileSettings settings =
      declared ? world_.tiles[*declared] : TileSettings{.name = std::string{feature.type}};
  budget.spend(256 + settings.properties.weight(), feature.where);
  std::vector<Setting> table = tile_table(settings);
  // On a map, the rules say whether that property counts.
  std::erase_if(table, [&](const Setting& setting) {
    return setting.name == "solid" || !has_meaning(setting.name, world_kind());
  });
  if (has_layer_properties) {
    std::vector<Setting> shared = table;
    std::erase_if(shared, [](const Setting& setting) { return !is_for_layers(setting.name); });
    apply_properties(shared, feature.layer->properties, warnings);
  }
  apply_properties(table, feature.properties, warnings);
  settle_terrain(settings, feature, world_kind(), is_solid, warnings);
  if (!settings.teleport.empty() + !settings.redirect.empty() + !settings.conveyor.empty() > 1) {
    warnings.add(feature.where, "only the first of 'teleport', 'redirect' and 'conveyor' counts");
  }
  declare_layers(settings.layers, feature.where);
  settings.properties = sim::as_public(std::move(settings.properties));
  add_map_properties(settings.properties, feature.properties, warnings);
  drop_false(settings.properties);
  const bool is_slope = world_kind() == sim::WorldKind::kSideView && !settings.ramp.empty();
  return {to_tile_kind(settings, scale(tile), layers_),
          settings.solid,
          settings.teleport,
          declared.has_value(),
          settings.one_way,
          is_slope ? slope_of(settings, feature) : Figure{}};
}

sim::AreaId Catalogue::area_for(const Feature& feature, Warnings& warnings) {
  const std::string_view name = area_name_of(feature);
  if (name.empty() || name == "/area") return 0;
  std::optional<std::size_t> id = match_class(declared_areas_, name);
  if (!id) id = areas_by_name_.try_emplace(fold(name), areas_.size()).first->second;
  if (*id > kMostIds) feature.where.fail("a world may have {} areas", kMostIds);
  if (*id == areas_.size()) areas_.push_back({std::string{name}});
  if (is_an_area(feature)) add_map_properties(areas_[*id].properties, feature.properties, warnings);
  return static_cast<sim::AreaId>(*id);
}

void Catalogue::warn_of_slip(const Feature& object, Budget& budget, Warnings& warnings) const {
  budget.spend(16 * declared_classes_.size(), object.where);
  if (const std::string meant = near_miss(declared_classes_, trim(object.type)); !meant.empty()) {
    warnings.add(object.where, "no kind is called {}; did you mean {}?", quote(object.type),
                 quote(meant));
  }
}

}  // namespace sidestep::config
