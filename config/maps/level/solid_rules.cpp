#include "config/maps/level/solid_rules.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "config/files/words.hpp"

namespace sidestep::config {
namespace {

/// In the order of SolidRules::Test.
constexpr std::array<std::string_view, 9> kRuleForms{
    "layer:NAME",        "tile-property:NAME", "layer-property:NAME",
    "object-layer:NAME", "object-type:PREFIX", "object-property:NAME=VALUE",
    "tile-shapes",       "intgrid:NAME,NAME",  "turf:PATH"};

std::string_view before_colon(std::string_view text) { return text.substr(0, text.find(':')); }

/// How much of `path` is `ancestor`, by whole segments; 0 if it is not under it.
std::size_t shared_path(std::string_view ancestor, std::string_view path) {
  if (ancestor.ends_with('/')) ancestor.remove_suffix(1);
  if (!ancestor.starts_with('/') && path.starts_with('/')) path.remove_prefix(1);
  const bool is_under = path.starts_with(ancestor) &&
                        (path.size() == ancestor.size() || path[ancestor.size()] == '/');
  return is_under ? ancestor.size() + (ancestor.starts_with('/') ? 0 : 1) : 0;
}

}  // namespace

SolidRules::SolidRules(const std::vector<std::string>& given, const Place& file)
    : file_{file}, are_given_{!given.empty()} {
  for (const std::string& text : given) rules_.push_back(parse(text, "you named it"));
}

SolidRules::Rule SolidRules::parse(const std::string& text, const std::string& reason) const {
  const std::string_view head = before_colon(text);
  const std::string_view rest =
      std::string_view{text}.substr(std::min(head.size() + 1, text.size()));
  const auto* form = std::ranges::find(kRuleForms, std::string_view{fold(head)}, before_colon);
  if (form == kRuleForms.end()) {
    file_.fail("{} is not a solid rule; use one of {}", quote(text), join_with(kRuleForms, ", "));
  }
  Rule rule{{text, reason}, static_cast<Test>(form - kRuleForms.begin()), {fold(rest)}};
  if (rule.test == Test::kIntGrid || rule.test == Test::kTurf) {
    rule.words.clear();
    for (const std::string_view word : split_on(rest, ',')) rule.words.push_back(fold(word));
  }
  if (rule.test == Test::kObjectProperty) {
    const std::size_t equals = rest.find('=');
    rule.words = {fold(rest.substr(0, equals)),
                  equals == std::string_view::npos ? "true" : fold(rest.substr(equals + 1))};
  }
  if (rule.words[0].empty() != (rule.test == Test::kTileShapes)) {
    file_.fail("the solid rule {} should have the form {}", quote(text), *form);
  }
  return rule;
}

void SolidRules::try_conventions(const std::vector<std::string>& conventions,
                                 const std::string& reason) {
  if (are_given_) return;
  for (const std::string& text : conventions) {
    const auto is_same = [&](const Rule& rule) { return fold(rule.shown.text) == text; };
    if (std::ranges::none_of(rules_, is_same)) rules_.push_back(parse(text, reason));
  }
}

bool SolidRules::is_undecided() const {
  return !are_given_ && std::ranges::none_of(rules_, &Rule::has_selected);
}

bool SolidRules::passes(const Rule& rule, const Feature& feature, const std::string& type) const {
  using Sort = Feature::Sort;
  const std::string& name = rule.words[0];
  const bool is_in_layer = feature.layer && feature.layer->aliases.contains(name);
  switch (rule.test) {
    case Test::kLayer:
      return is_in_layer && !feature.is_object();
    case Test::kTileProperty:
      return feature.sort == Sort::kTile && is_true(feature.properties, name);
    case Test::kLayerProperty:
      return feature.layer && is_true(feature.layer->properties, name);
    case Test::kObjectLayer:
      return is_in_layer && feature.is_object();
    case Test::kObjectType:
      if (feature.sort == Sort::kAtom) return shared_path(name, type) > 0;
      return feature.is_object() && type.starts_with(name);
    case Test::kObjectProperty: {
      const Property* property = find_property(feature.properties, name);
      return feature.is_thing() && property && property->equals(rule.words[1]);
    }
    case Test::kTileShapes:
      return !feature.shapes.empty();
    case Test::kIntGrid:
      return feature.sort == Sort::kIntGridValue &&
             std::ranges::any_of(rule.words, [&](const std::string& word) {
               return !word.empty() && (word == type || word == feature.id);
             });
    case Test::kTurf:
      return feature.sort == Sort::kTurf && has_turf(rule.words, type);
  }
  return false;
}

/// Whether a rule of these paths has the turf: one of them must fit it more closely than the
/// "!PATH" of any turf rule does.
bool SolidRules::has_turf(const std::vector<std::string>& paths, const std::string& turf) const {
  std::size_t closest = 0;
  for (const std::string& path : paths) closest = std::max(closest, shared_path(path, turf));
  for (const Rule& other : rules_) {
    if (other.test != Test::kTurf) continue;
    for (const std::string_view word : other.words) {
      if (word.starts_with('!') && shared_path(word.substr(1), turf) >= closest) return false;
    }
  }
  return closest > 0;
}

bool SolidRules::selects(const Feature& feature) {
  const std::string type = fold(feature.type);
  bool is_selected = false;
  for (Rule& rule : rules_) {
    if (!passes(rule, feature, type)) continue;
    const bool names_a_layer = rule.test == Test::kLayer || rule.test == Test::kObjectLayer;
    if (!are_given_ && !rule.has_selected && names_a_layer &&
        fold(feature.layer->name) == rule.words[0]) {
      rule.shown.text =
          fmt::format("{}:{}", before_colon(rule.shown.text), trim(feature.layer->name));
    }
    is_selected = rule.has_selected = true;
  }
  if (!is_selected) note_candidates(feature);
  return is_selected;
}

bool SolidRules::would_select(const Feature& feature) const {
  const std::string type = fold(feature.type);
  return std::ranges::any_of(rules_, [&](const Rule& rule) { return passes(rule, feature, type); });
}

bool SolidRules::selects_its_object_layer(const Feature& feature) const {
  return std::ranges::any_of(rules_, [&](const Rule& rule) {
    return rule.test == Test::kObjectLayer && passes(rule, feature, "");
  });
}

void SolidRules::warn_if_passed_over(const Feature& object, Warnings& warnings) const {
  if (object.sort != Feature::Sort::kTileObject) return;
  for (const Rule& rule : rules_) {
    if (rule.test != Test::kTileProperty || !is_true(object.properties, rule.words[0])) continue;
    warnings.add(
        object.where,
        "ignored a tile object, since 'tile-property' selects only cells; {} would select it",
        quote("object-property:" + rule.words[0]));
  }
}

void SolidRules::note_candidates(const Feature& feature) {
  const auto note = [&](std::string_view head, std::string_view name) {
    if (candidates_.size() < 12 && !name.empty() && name.size() < 60) {
      candidates_.insert(quote(std::string{head}.append(name)));
    }
  };
  if (feature.sort == Feature::Sort::kTurf) note("turf:", feature.type);
  if (feature.sort == Feature::Sort::kIntGridValue) {
    note("intgrid:", feature.type.empty() ? feature.id : feature.type);
  }
  if (feature.is_object()) note("object-layer:", feature.layer->name);
  if (feature.sort != Feature::Sort::kTile) return;
  note("layer:", feature.layer->name);
  if (!feature.shapes.empty()) note("", "tile-shapes");
  for (const auto& [name, property] : feature.properties) {
    if (property.value == "true") note("tile-property:", name);
  }
}

std::vector<UsedRule> SolidRules::used() const {
  std::vector<UsedRule> all;
  for (const Rule& rule : rules_) {
    if (are_given_ || rule.has_selected) all.push_back(rule.shown);
  }
  return all;
}

void SolidRules::warn_of_idle_rules(Warnings& warnings) const {
  for (const Rule& rule : rules_) {
    const bool is_exception = rule.test == Test::kTurf && rule.words[0].starts_with('!');
    if (are_given_ && !rule.has_selected && !is_exception) {
      warnings.add(file_, "the rule {} selects nothing{}", quote(rule.shown.text), advice());
    }
  }
}

std::string SolidRules::advice() const {
  if (candidates_.empty()) return "";
  return fmt::format("; rules that fit this map include {}", join_with(candidates_, ", "));
}

}  // namespace sidestep::config
