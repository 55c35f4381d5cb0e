#include <map>
#include <tuple>

#include "config/maps/game/draft.hpp"
#include "config/maps/level/feature.hpp"

namespace sidestep::config {
namespace {

struct Destination {
  sim::LevelId level = 0;
  sim::Point pixel;
  bool is_ambiguous = false;
};

/// Everywhere that a teleporter can lead.
class Destinations {
 public:
  explicit Destinations(const std::vector<Draft>& levels) {
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const auto id = static_cast<sim::LevelId>(i);
      const std::string name = fold(levels[i].name);
      const std::vector<sim::Point>& spawns = levels[i].map.spawns;
      level_ids_.emplace(name, id);
      if (!spawns.empty()) all_.emplace(Key{By::kLevel, 0, name}, Destination{id, spawns[0]});
      for (const Mark& mark : levels[i].marks) add(mark, id);
    }
  }

  /// Its own level comes first, then "LEVEL/NAME", then a level's first spawn, then any level.
  [[nodiscard]] const Destination* find(const std::string& target, std::size_t from) const {
    const std::string name = fold(target);
    if (const Destination* near = find_on(from, name)) return near;
    for (auto slash = name.find('/'); slash != name.npos; slash = name.find('/', slash + 1)) {
      const auto level = level_ids_.find(name.substr(0, slash));
      if (level == level_ids_.end()) continue;
      if (const Destination* far = find_on(level->second, name.substr(slash + 1))) return far;
    }
    const Destination* entrance = find({By::kLevel, 0, name});
    return entrance ? entrance : find({By::kNameAnywhere, 0, name});
  }

 private:
  enum class By { kId, kName, kLevel, kNameAnywhere };
  using Key = std::tuple<By, std::size_t, std::string>;  ///< With a level, and a folded name.

  [[nodiscard]] const Destination* find(const Key& key) const {
    const auto found = all_.find(key);
    return found == all_.end() ? nullptr : &found->second;
  }

  [[nodiscard]] const Destination* find_on(std::size_t level, const std::string& name) const {
    const Destination* by_id = find({By::kId, level, name});
    return by_id ? by_id : find({By::kName, level, name});
  }

  void add(const Mark& mark, sim::LevelId level) {
    const auto& [left, top, right, bottom] = mark.box;
    const Destination here{level, pixel_at({0.5 * left + 0.5 * right, 0.5 * top + 0.5 * bottom})};
    const auto add_as = [&](By by, std::size_t on_level, std::string_view name) {
      if (name.empty()) return;
      const auto [known, is_new] = all_.emplace(Key{by, on_level, fold(name)}, here);
      if (!is_new) known->second.is_ambiguous = true;
    };
    add_as(By::kId, level, mark.id);
    add_as(By::kName, level, mark.name);
    add_as(By::kNameAnywhere, 0, mark.name);
    // Tiled numbers the objects of each file from 1, but LDtk's ids hold across levels.
    if (!std::ranges::all_of(mark.id, is_decimal_digit)) add_as(By::kNameAnywhere, 0, mark.id);
  }

  std::map<Key, Destination> all_;
  NameIndex level_ids_;
};

sim::TileBehaviour follow(const TeleporterTarget& link, std::size_t from,
                          const Destinations& destinations, const std::vector<Draft>& levels,
                          Warnings& warnings) {
  const Destination* found = destinations.find(link.target, from);
  if (!found || found->is_ambiguous) {
    warnings.add(link.where, "ignored 'teleport': {} {}",
                 found ? "several objects have the name" : "no object has the name or id",
                 quote(link.target));
    return {};
  }
  const std::string fault = fault_of_place(levels[found->level].map, found->pixel);
  if (!fault.empty()) warnings.add(link.where, "this teleporter leads to a place {}", fault);
  return sim::Teleport{found->pixel,
                       found->level == from ? std::nullopt : std::optional{found->level}};
}

}  // namespace

void link_teleporters(std::vector<Draft>& levels, Warnings& warnings) {
  if (std::ranges::all_of(levels, [](const Draft& level) { return level.links.empty(); })) return;
  const Destinations destinations{levels};
  for (std::size_t from = 0; from < levels.size(); ++from) {
    const std::vector<TeleporterTarget>& links = levels[from].links;
    std::vector<std::optional<sim::TileBehaviour>> followed(links.size());
    for (sim::TileKind& kind : levels[from].map.kinds) {
      const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour);
      if (!teleport) continue;
      const int link = teleport->to.x;
      if (!followed[link])
        followed[link] = follow(links[link], from, destinations, levels, warnings);
      kind.behaviour = *followed[link];
    }
  }
}

}  // namespace sidestep::config
