#pragma once

#include <map>

#include "config/maps/game/specs.hpp"
#include "config/maps/level/feature.hpp"
#include "config/maps/load_map.hpp"
#include "config/maps/syntax/source.hpp"

namespace sidestep::config {

using NameIndex = std::map<std::string, std::size_t, std::less<>>;

/// A kind of entity that the settings declare, or that a map object makes by overriding one.
struct KindEntry {
  KindSettings settings;
  std::optional<Place> where;  ///< Of the first such object.
  /// Neither the settings nor the rules vouch for it, so its properties may be another game's.
  bool is_doubtful = false;
};

/// An entity that a map places.
struct Thing {
  Place where;
  sim::Box box;              ///< As it was drawn; a point has no size.
  sim::Placement placement;  ///< Its elevation counts from the floor.
  int least_floor = 0;       ///< The height of its layer, which counts if the floor is lower.
};

/// What a tile, or an object that is no entity, makes of the cells under it.
struct Ground {
  sim::TileKind kind;
  std::optional<bool> solid;  ///< If the settings overrule the map.
  std::string teleport;       ///< Where to, if it is a teleporter.
  bool is_declared = false;
  std::optional<bool> one_way;
  Figure slope;  ///< What is solid of a ramp in side view.
};

/// A world's kinds of entity and tile, its areas and its collision layers: those of its settings,
/// and those that its maps add as they load. The settings must outlive it.
class Catalogue {
 public:
  /// Throws Error.
  explicit Catalogue(const WorldSettings& world);

  /// For each map, before anything else of it. The first decides the world's kind, unless the
  /// settings do. Throws Error if the map does not fit that.
  void settle_kind(Orientation orientation, const std::filesystem::path& map);
  [[nodiscard]] sim::WorldKind world_kind() const {
    return world_kind_.value_or(sim::WorldKind::kTopDown);
  }

  /// Nothing unless the feature's class is a declared kind, or it is an object with a behaviour.
  std::optional<Thing> thing_for(const Feature& feature, bool is_solid, Budget& budget,
                                 Warnings& warnings);

  Ground ground_for(const Feature& feature, bool is_solid, sim::Size tile, Budget& budget,
                    Warnings& warnings);

  /// The area that the feature puts its cells in, or 0.
  sim::AreaId area_for(const Feature& feature, Warnings& warnings);

  /// Warns if an object that is nothing to us has a class that is nearly a declared one.
  void warn_of_slip(const Feature& object, Budget& budget, Warnings& warnings) const;

  [[nodiscard]] const WorldSettings& world() const { return world_; }
  [[nodiscard]] const std::vector<KindEntry>& kinds() const { return kinds_; }
  [[nodiscard]] const std::vector<sim::AreaKind>& areas() const { return areas_; }
  [[nodiscard]] const LayerNames& layers() const { return layers_; }
  [[nodiscard]] Scale scale(sim::Size tile) const { return {tile, world_kind(), world_}; }

  /// Where the settings give `setting`, a name such as "player.mask".
  [[nodiscard]] SourcePosition place_of(const std::string& setting) const;
  [[nodiscard]] SourcePosition place_of(const KindEntry& kind, const std::string& setting) const;

 private:
  [[nodiscard]] SourcePosition place_or(const std::string& setting,
                                        const SourcePosition& other) const;
  void declare_layers(const Names& layers, const Place& where);
  std::size_t variant_of(KindEntry entry, const std::string& overrides, Budget& budget);

  const WorldSettings& world_;
  std::optional<sim::WorldKind> world_kind_;
  LayerNames layers_;
  std::vector<KindEntry> kinds_;
  std::vector<sim::AreaKind> areas_{sim::AreaKind{}};
  NameIndex declared_kinds_;  ///< By folded name, as are the next three.
  NameIndex declared_tiles_;
  NameIndex declared_areas_;
  NameIndex areas_by_name_;
  NameIndex variants_;
  Names declared_classes_;
};

}  // namespace sidestep::config
