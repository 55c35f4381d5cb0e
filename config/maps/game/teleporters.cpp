#include <algorithm>
#include <map>

#include "config/files/unicode.hpp"
#include "config/maps/game/draft.hpp"
#include "config/maps/level/markers.hpp"

namespace sidestep::config {
namespace {

struct Destination {
  sim::LevelId level = 0;
  sim::Point pixel;
  bool is_ambiguous = false;
};

/// Everywhere that a teleporter can lead, by folded name.
class Destinations {
 public:
  explicit Destinations(const std::vector<Draft>& levels) : by_level_(levels.size()) {
    for (std::size_t i = 0; i < levels.size(); ++i) {
      const auto id = static_cast<sim::LevelId>(i);
      level_ids_.emplace(fold(levels[i].name), id);
      if (!levels[i].map.spawns.empty()) {
        entrances_.emplace(fold(levels[i].name), Destination{id, levels[i].map.spawns[0]});
      }
      for (const Mark& mark : levels[i].marks) add(mark, id);
    }
  }

  /// Its own level comes first, then "LEVEL/NAME", then a level's first spawn, then any level.
  [[nodiscard]] const Destination* find(const std::string& target, sim::LevelId from) const {
    const std::string name = fold(target);
    if (const Destination* near = find_on(from, name)) return near;
    for (auto slash = name.find('/'); slash != name.npos; slash = name.find('/', slash + 1)) {
      const auto level = level_ids_.find(name.substr(0, slash));
      if (level == level_ids_.end()) continue;
      if (const Destination* far = find_on(level->second, name.substr(slash + 1))) return far;
    }
    const Destination* entrance = find_in(entrances_, name);
    return entrance ? entrance : find_in(anywhere_, name);
  }

 private:
  using ByName = std::map<std::string, Destination>;
  struct OnLevel {
    ByName ids;
    ByName names;
  };

  static const Destination* find_in(const ByName& index, const std::string& name) {
    const auto found = index.find(name);
    return found == index.end() ? nullptr : &found->second;
  }

  [[nodiscard]] const Destination* find_on(sim::LevelId level, const std::string& name) const {
    const Destination* by_id = find_in(by_level_[level].ids, name);
    return by_id ? by_id : find_in(by_level_[level].names, name);
  }

  void add(const Mark& mark, sim::LevelId level) {
    const auto& [left, top, right, bottom] = mark.box;
    const Destination here{level, pixel_at({0.5 * left + 0.5 * right, 0.5 * top + 0.5 * bottom})};
    const auto add_to = [&](ByName& index, std::string_view name) {
      if (name.empty()) return;
      const auto [known, is_new] = index.emplace(fold(name), here);
      if (!is_new) known->second.is_ambiguous = true;
    };
    add_to(by_level_[level].ids, mark.id);
    add_to(by_level_[level].names, mark.name);
    add_to(anywhere_, mark.name);
    // Tiled numbers the objects of each file from 1, but LDtk's ids hold across levels.
    if (!std::ranges::all_of(mark.id, is_decimal_digit)) add_to(anywhere_, mark.id);
  }

  std::vector<OnLevel> by_level_;
  std::map<std::string, sim::LevelId> level_ids_;
  ByName entrances_;
  ByName anywhere_;
};

sim::TileBehaviour follow(const TeleporterTarget& link, sim::LevelId from,
                          const Destinations& destinations, const std::vector<Draft>& levels,
                          Warnings& warnings) {
  const Destination* found = destinations.find(link.target, from);
  if (!found || found->is_ambiguous) {
    warnings.add(link.where,
                 std::string{"ignored 'teleport': "} +
                     (found ? "several objects have the name " : "no object has the name or id ") +
                     quote(link.target));
    return {};
  }
  const std::string fault = fault_of_place(levels[found->level].map, found->pixel);
  if (!fault.empty()) warnings.add(link.where, "this teleporter leads to a place " + fault);
  return sim::Teleport{found->pixel,
                       found->level == from ? std::nullopt : std::optional{found->level}};
}

}  // namespace

void link_teleporters(std::vector<Draft>& levels, Warnings& warnings) {
  if (std::ranges::all_of(levels, [](const Draft& level) { return level.links.empty(); })) return;
  const Destinations destinations{levels};
  for (std::size_t from = 0; from < levels.size(); ++from) {
    std::map<int, sim::TileBehaviour> followed;
    for (sim::TileKind& kind : levels[from].map.kinds) {
      const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour);
      if (!teleport) continue;
      const auto [known, is_new] = followed.try_emplace(teleport->to.x);
      if (is_new) {
        known->second = follow(levels[from].links[known->first], static_cast<sim::LevelId>(from),
                               destinations, levels, warnings);
      }
      kind.behaviour = known->second;
    }
  }
}

}  // namespace sidestep::config
