#include "config/maps/tiled/routes.hpp"

#include <algorithm>
#include <map>

#include "config/files/unicode.hpp"

namespace sidestep::config {

void attach_routes(std::vector<Feature>& objects, Budget& budget) {
  const auto has_path = [](const Feature& object) { return object.properties.contains("path"); };
  if (std::ranges::none_of(objects, has_path)) return;
  std::map<std::string, const Feature*> lines;
  for (const Feature& object : objects) {
    const Outline::Form form = object.area[0].form;
    if (object.sort != Feature::Sort::kObject ||
        (form != Outline::Form::kLine && form != Outline::Form::kPolygon)) {
      continue;
    }
    lines[fold(object.id)] = &object;
    lines.emplace(fold(object.name), &object);
  }
  lines.erase("");
  for (Feature& object : objects) {
    if (!has_path(object)) continue;
    const auto line = lines.find(fold(object.properties.find("path")->second.value));
    if (line == lines.end() || line->second == &object) continue;
    const Outline& route = line->second->area[0];
    budget.spend(sizeof(Vec) * route.points.size(), object.where);
    object.route = route;
  }
}

}  // namespace sidestep::config
