#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "config/files/words.hpp"
#include "config/maps/game/draft.hpp"
#include "config/settings/setting.hpp"
#include "sim/characters/settings.hpp"
#include "sim/game/sectors/sector_map.hpp"
#include "sim/sectors/room/coordinates.hpp"
#include "sim/world/world.hpp"

namespace sidestep::config {
namespace {

/// Checks the names that a kind's settings use, and gives them the spelling that they were declared
/// with. A slip is an Error in the settings, and a warning on a map.
class NameChecker {
 public:
  NameChecker(const Catalogue& catalogue, Warnings& warnings)
      : catalogue_{catalogue}, warnings_{warnings} {
    for (const KindEntry& entry : catalogue.kinds()) {
      if (spellings_.emplace(fold(entry.settings.name), kind_names_.size()).second) {
        kind_names_.push_back(entry.settings.name);
      }
    }
  }

  KindSettings checked(const KindEntry& entry) {
    KindSettings kind = entry.settings;
    kind.name = kind_names_[spellings_.at(fold(kind.name))];
    for (const auto& [setting, names] : kind.behaviours.kind_lists()) {
      for (std::string& name : *names) respell(entry, setting, name);
    }
    for (GivenTuning& given : kind.tuning) {
      if (!given.name.empty()) respell(entry, "shoot.projectile", given.name);
    }
    const LayerNames& layers = catalogue_.layers();
    for (std::string name : kind.mask) {
      if (name.starts_with('!')) name.erase(0, 1);
      if (layers.set_of({name}) == 0) report(entry, "mask", "layer", name, layers.names());
    }
    return kind;
  }

 private:
  void respell(const KindEntry& entry, const std::string& setting, std::string& name) {
    const auto known = spellings_.find(fold(name));
    if (known == spellings_.end()) return report(entry, setting, "kind", name, kind_names_);
    name = kind_names_[known->second];
  }

  void report(const KindEntry& entry, const std::string& setting, const char* what,
              const std::string& name, const Names& known) {
    constexpr std::size_t kMostShown = 20;
    const auto shown = std::span{known}.first(std::min(known.size(), kMostShown));
    const std::string meant = ++reports_ > kMostShown ? "" : near_miss(known, name);
    const std::string problem =
        fmt::format("{} names {}, but there is no such {}; ", setting, quote(name), what) +
        (meant.empty() ? fmt::format("there are {}", join_with(shown, ", "))
                       : "did you mean " + quote(meant) + '?');
    if (entry.where) return warnings_.add(*entry.where, "{}", problem);
    throw Error{catalogue_.place_of(entry, setting), problem};
  }

  const Catalogue& catalogue_;
  Warnings& warnings_;
  NameIndex spellings_;  ///< Into `kind_names_`, by folded name.
  Names kind_names_;
  std::size_t reports_ = 0;
};

/// Centres it on what was drawn, but in side view stands a walker or what falls on its bottom edge.
/// An entity with a bound offset has its origin at that corner.
sim::Placement place(Thing thing, const KindSettings& kind, const sim::EntitySpec& spec,
                     const sim::Game& game, sim::LevelId id) {
  sim::Placement placement = std::move(thing.placement);
  const sim::Box& box = thing.box;
  const std::int64_t width = std::int64_t{box.right} - box.left;
  const std::int64_t height = std::int64_t{box.bottom} - box.top;
  const bool has_area = width > 0 && height > 0;
  sim::Size size = spec.size;
  if (has_area && !stated_size(kind) && !is_a_walker(kind)) {
    if (std::max(width, height) > kLargestBody) {
      thing.where.fail("an entity may be at most {} pixels a side", kLargestBody);
    }
    size = {static_cast<int>(width), static_cast<int>(height)};
    if (size != spec.size) placement.size = size;
  }
  sim::Point origin{static_cast<int>(box.left + (width - size.width) / 2) - spec.bound_offset.x,
                    static_cast<int>(box.top + (height - size.height) / 2) - spec.bound_offset.y};
  if (game.kind == sim::WorldKind::kSideView && (spec.falls || is_a_walker(kind))) {
    origin.y = box.bottom - size.height - spec.bound_offset.y;
  }
  if (has_area && spec.bound_offset != sim::Point{}) origin = {box.left, box.top};
  if (spec.tile_mover) {
    const sim::Size tile = game.levels[id].map->tile;
    const sim::Point inside{origin.x + std::min(size.width, tile.width) / 2,
                            origin.y + std::min(size.height, tile.height) / 2};
    const sim::Box cell = sim::box_of(sim::cell_of(inside, tile), tile);
    origin = {cell.left, cell.top};
  }
  const sim::Fixed elevation = placement.at.elevation;
  placement.at = sim::position_of(origin, id);
  if (game.kind == sim::WorldKind::kIsometric) placement.at.elevation = elevation;
  return placement;
}

std::map<int, int> kinds_by_thing_type(const Catalogue& catalogue) {
  const std::vector<KindEntry>& entries = catalogue.kinds();
  std::map<int, int> kinds;
  for (int id = sim::kPlayerKind + 1; id < std::ssize(entries); ++id) {
    for (const std::string& type : entries[id].settings.thing_types) {
      const int first = kinds.emplace(std::stoi(type), id).first->second;
      if (first == id) continue;
      catalogue.place_of(entries[id], "thing_types")
          .fail("things of type {} are already of kind '{}'", type, entries[first].settings.name);
    }
  }
  return kinds;
}

class Placer {
 public:
  Placer(sim::Game& game, const Catalogue& catalogue, Warnings& warnings)
      : game_{game}, catalogue_{catalogue}, warnings_{warnings} {
    for (const sim::EntityKind& kind : game.entity_kinds) {
      if (kind.ready_made.plate) channels_.insert(kind.ready_made.plate->channel);
    }
  }

  void add(Thing thing, sim::LevelId id) {
    const Place where = thing.where;
    const KindEntry& entry = catalogue_.kinds()[thing.placement.kind];
    const std::optional<sim::Door>& door = game_.entity_kinds[thing.placement.kind].ready_made.door;
    if (door && !channels_.contains(door->channel)) {
      // Other games' maps mark a way to the next map with such a property.
      warnings_.add(where, "{}no plate has the door's channel, {}",
                    entry.is_doubtful ? "ignored a door, since " : "", quote(door->channel));
      if (entry.is_doubtful) return;
    }
    const sim::EntitySpec usual = game_.spec_of(thing.placement.kind);
    const sim::Level& level = game_.levels[id];
    const int least_floor = thing.least_floor;
    sim::Placement placement = place(std::move(thing), entry.settings, usual, game_, id);
    const sim::EntitySpec spec = game_.spec_of(placement);
    const sim::Box box = sim::box_for(spec, placement.at);
    if (!sim::overlaps(box, level.map->bounds())) {
      return warnings_.add(where, "ignored an entity that is outside the map");
    }
    const sim::Point middle{box.left + spec.size.width / 2, box.top + spec.size.height / 2};
    if (spec.solid && !door && level.map->hits_wall(sim::box_at(middle, {1, 1}))) {
      warnings_.add(where, "this entity starts inside a wall");
    }
    game_.placements.push_back(std::move(placement));
    least_floors_.push_back(least_floor);
  }

  /// Places an entity for each thing of a sector level whose type is in a kind's `thing_types`.
  void add_sector_things(sim::LevelId level) {
    // A level holds the things of three skills, which often stand in one another's places.
    constexpr std::uint16_t kOnMediumSkill = 2;
    const std::map<int, int> kinds = kinds_by_thing_type(catalogue_);
    for (const sim::sectors::MapThing& thing : game_.levels[level].sectors->things) {
      if (!kinds.contains(thing.type) || (thing.flags & kOnMediumSkill) == 0) continue;
      const auto kind = static_cast<sim::EntityKindId>(kinds.at(thing.type));
      sim::Placement& placement = game_.placements.emplace_back(
          sim::Placement{.kind = kind,
                         .at = sim::origin_at(game_.spec_of(kind), vec_of(thing.at), {}, level),
                         .facing = sim::facing_of_angle(thing.angle)});
      placement.data.set("thing_type", std::int64_t{thing.type});
      placement.at.elevation = sim::Fixed::from_pixels(catalogue_.kinds()[kind].settings.elevation);
      least_floors_.push_back(0);
    }
  }

  /// Until now, each placement's elevation has counted from the floor under it.
  void stand_on_floors() {
    if (game_.placements.empty()) return;
    const auto ground = std::make_shared<const sim::Game>(
        sim::Game{.levels = game_.levels, .areas = game_.areas, .kind = game_.kind});
    if (sim::find_fault(*ground)) return;  // Whoever loads the game will be told of it.
    const sim::World world{ground};
    for (std::size_t i = 0; i < game_.placements.size(); ++i) {
      sim::Position& at = game_.placements[i].at;
      sim::Fixed floor = world.floor_under(game_.spec_of(game_.placements[i]), at);
      if (least_floors_[i] > 0) floor = std::max(floor, sim::Fixed::from_pixels(least_floors_[i]));
      at.elevation = floor + at.elevation;
    }
  }

 private:
  sim::Game& game_;
  const Catalogue& catalogue_;
  Warnings& warnings_;
  std::set<std::string> channels_;
  std::vector<int> least_floors_;  // By placement.
};

/// What the game would be refused for anyway, but with the place of the setting.
void check_fit(const KindEntry& entry, const sim::EntityKind& kind, const Catalogue& catalogue) {
  const auto refuse_if = [&](bool is_wrong, const std::string& setting, const char* problem) {
    if (!is_wrong) return;
    const SourcePosition where =
        entry.where ? entry.where->position() : catalogue.place_of(entry, setting);
    where.fail("{} of the kind {} {}", setting, quote(kind.name), problem);
  };
  const sim::WorldKind world = catalogue.world_kind();
  refuse_if(kind.spec.tile_mover && world != sim::WorldKind::kTopDown, "tile_mover",
            "needs a top-down world");
  refuse_if(!entry.where && !kind.ready_made.platform &&
                !entry.settings.behaviours.platform().path.empty(),
            "path", "needs platform = true");
  if (kind.tuning) {
    refuse_if(kind.tuning->jump.enabled && kind.tuning->gravity == sim::Fixed{}, "jump.enabled",
              "needs gravity; give it some, or set this to false");
    refuse_if(kind.ready_made.platform.has_value(), "platform", "is not for a character");
  }
  if (world != sim::WorldKind::kSectors) return;
  constexpr int kWidestAmongSectors = 1024;
  const auto [width, height] = kind.spec.size;
  refuse_if(!kind.spec.boxes.empty(), "boxes", "cannot be had among sectors; give it a size");
  refuse_if(width != height || width > kWidestAmongSectors, "size",
            "must be a square of up to 1024 pixels among sectors; depth says how tall it is");
  refuse_if(kind.ready_made.platform.has_value(), "platform",
            "cannot be had among sectors; use a lift");
}

void add_kinds(sim::Game& game, const Catalogue& catalogue, const Scale& scale,
               Warnings& warnings) {
  NameChecker names{catalogue, warnings};
  for (const KindEntry& entry : catalogue.kinds()) {
    game.entity_kinds.push_back(to_entity_kind(names.checked(entry), scale, catalogue.layers()));
    check_fit(entry, game.entity_kinds.back(), catalogue);
  }
  sim::add_missing_projectiles(game);
  // Things fall as a player of that size would, whatever this world's players are tuned to do.
  KindSettings player = catalogue.kinds()[sim::kPlayerKind].settings;
  player.tuning.clear();
  const sim::Tuning plain = sim::tuning_of(character_of(player, scale), scale.settings.tick_rate);
  game.gravity = plain.gravity;
  game.fall_speed = plain.fall_speed;
}

sim::Level level_of(Draft& draft) {
  if (draft.sectors) return sim::sector_level(draft.name, draft.sectors);
  return {draft.name, std::make_shared<const sim::TileMap>(std::move(draft.map))};
}

}  // namespace

sim::Game assemble(std::vector<Draft> levels, sim::LevelId start, Catalogue& catalogue,
                   Warnings& warnings) {
  const WorldSettings& world = catalogue.world();
  for (const Draft& level : levels) {
    if (level.sectors) catalogue.settle_kind(Orientation::kSectors, world.map);
  }
  sim::Game game{.start_level = start,
                 .areas = catalogue.areas(),
                 .entity_kinds = {},  // By default it has a player already.
                 .layer_names = catalogue.layers().names(),
                 .tile_movers = world.tile_movers,
                 .kind = catalogue.world_kind(),
                 .tick_rate = world.tick_rate,
                 .tall_bodies = world.tall_bodies};
  for (Draft& level : levels) game.levels.push_back(level_of(level));
  add_kinds(game, catalogue, catalogue.scale(game.levels[start].map->tile), warnings);
  Placer placer{game, catalogue, warnings};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const auto id = static_cast<sim::LevelId>(i);
    if (levels[i].sectors) placer.add_sector_things(id);
    for (Thing& thing : levels[i].things) placer.add(std::move(thing), id);
    for (const Mark& mark : levels[i].marks) {
      if (!mark.name.empty()) game.landmarks.push_back({std::string{mark.name}, id, mark.box});
    }
  }
  if (game.kind == sim::WorldKind::kIsometric || game.kind == sim::WorldKind::kSectors) {
    placer.stand_on_floors();
  }
  return game;
}

}  // namespace sidestep::config
