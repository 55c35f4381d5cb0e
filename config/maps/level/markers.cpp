#include "config/maps/level/markers.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "config/files/unicode.hpp"
#include "config/maps/syntax/document.hpp"

namespace sidestep::config {
namespace {

/// Only the letters count, so "Spawn Point", "spawn_point" and "SpawnPoint2" are one name.
bool is_one_of(std::string_view name, std::initializer_list<std::string_view> words) {
  if (name.empty() || name.size() > 40) return false;
  std::string letters = fold(name);
  std::erase_if(letters,
                [](char c) { return is_decimal_digit(c) || c == ' ' || c == '_' || c == '-'; });
  return std::ranges::find(words, letters) != words.end();
}

bool is_spawn_name(std::string_view name) {
  return is_one_of(name, {"spawn", "spawnpoint", "playerspawn", "playerspawnpoint", "playerstart",
                          "start", "startpoint", "startposition", "player", "mainplayer", "hero"});
}

std::optional<sim::Heading> heading_named(std::string_view name) {
  if (is_one_of(name, {"north", "up"})) return sim::Heading::kNorth;
  if (is_one_of(name, {"south", "down"})) return sim::Heading::kSouth;
  if (is_one_of(name, {"east", "right"})) return sim::Heading::kEast;
  if (is_one_of(name, {"west", "left"})) return sim::Heading::kWest;
  return std::nullopt;
}

/// Editors leave a property that was never filled in as "", or as 0 if it refers to an object.
const Property* find_set(const Properties& properties, std::string_view name) {
  const auto found = properties.find(name);
  if (found == properties.end()) return nullptr;
  const std::string_view value = trim(found->second.value);
  return value.empty() || value == "0" || value == "false" ? nullptr : &found->second;
}

}  // namespace

bool is_spawn(const Feature& feature) {
  if (const auto said = feature.properties.find("spawn"); said != feature.properties.end()) {
    return said->second.is_true();
  }
  if (feature.sort == Feature::Sort::kAtom || feature.sort == Feature::Sort::kTurf) {
    return is_spawn_name(feature.type.substr(feature.type.rfind('/') + 1)) ||
           feature.type.starts_with("/obj/effect/landmark/start/");
  }
  return is_spawn_name(feature.type) || is_spawn_name(feature.name) ||
         is_one_of(feature.layer->name, {"spawn", "spawns", "spawnpoints", "playerspawns"});
}

bool is_platform(const Feature& feature, bool is_in_solid_layer) {
  if (const auto said = feature.properties.find("one_way"); said != feature.properties.end()) {
    return said->second.is_true();
  }
  return is_in_solid_layer && feature.sort == Feature::Sort::kObject &&
         is_one_of(feature.type, {"platform"});
}

BehaviourReader::BehaviourReader(const std::vector<Feature>& objects, sim::Size tile,
                                 Warnings& warnings)
    : tile_{tile}, warnings_{warnings} {
  for (const Feature& object : objects) {
    if (!object.id.empty()) by_id_.emplace(fold(object.id), &object);
    if (object.name.empty()) continue;
    const auto [named, is_first] = by_name_.emplace(fold(object.name), &object);
    if (!is_first) named->second = nullptr;
  }
}

sim::TileKind BehaviourReader::read(const Properties& properties) {
  sim::TileKind kind;
  kind.no_entry = headings(properties, "no_entry");
  kind.no_exit = headings(properties, "no_exit");
  const Property* heading = find_set(properties, "redirect");
  const Property* target = find_set(properties, "teleport");
  if (heading && target)
    warnings_.add(heading->where, "ignored 'redirect', since 'teleport' is set too");
  if (target) {
    kind.behaviour = teleport(*target);
  } else if (heading) {
    kind.behaviour = redirect(*heading, properties);
  }
  return kind;
}

sim::HeadingSet BehaviourReader::headings(const Properties& properties, const std::string& name) {
  const Property* list = find_set(properties, name);
  if (!list) return {};
  sim::HeadingSet set;
  for (const auto word : std::views::split(list->value, ',')) {
    const auto heading = heading_named({word.begin(), word.end()});
    if (!heading) {
      warnings_.add(list->where, "ignored " + quote(name) + ": " + quote(list->value) +
                                     " is not a list of north, south, east and west, with commas");
      return {};
    }
    set.add(*heading);
  }
  return set;
}

sim::TileBehaviour BehaviourReader::redirect(const Property& heading,
                                             const Properties& properties) {
  const std::optional<sim::Heading> way = heading_named(heading.value);
  if (!way) {
    warnings_.add(heading.where, "ignored 'redirect': " + quote(heading.value) +
                                     " is not north, south, east or west");
    return {};
  }
  const bool is_level = way == sim::Heading::kEast || way == sim::Heading::kWest;
  const Property* distance = find_set(properties, "redirect_distance");
  if (!distance) return sim::Redirect{*way, is_level ? tile_.width : tile_.height};
  const double pixels = parse_decimal(distance->value).value_or(0);
  if (pixels < 1 || pixels > 65536) {
    warnings_.add(distance->where, "ignored 'redirect': its distance " + quote(distance->value) +
                                       " is not from 1 to 65536 pixels");
    return {};
  }
  return sim::Redirect{*way, static_cast<int>(std::lround(pixels))};
}

sim::TileBehaviour BehaviourReader::teleport(const Property& target) {
  const std::string wanted = fold(target.value);
  const auto& index = by_id_.contains(wanted) ? by_id_ : by_name_;
  const auto found = index.find(wanted);
  if (found == index.end() || !found->second) {
    warnings_.add(target.where, std::string{"ignored 'teleport': "} +
                                    (found == index.end() ? "no object has the name or id "
                                                          : "several objects have the name ") +
                                    quote(target.value));
    return {};
  }
  const auto [centre, is_new] = centres_.try_emplace(found->second);
  if (is_new) centre->second = pixel_at(extent_of(found->second->area).centre());
  return sim::Teleport{centre->second};
}

}  // namespace sidestep::config
