#include "config/files/unicode.hpp"
#include "config/scenario/scenario.hpp"
#include "sim/core/names.hpp"

namespace sidestep::config {
namespace {

constexpr std::size_t kMaxScenarioEntities = 1000;
constexpr int kLargestScenarioTile = 4096;
constexpr int kLargestScenarioEntity = 1 << 20;
constexpr int kLargestScenarioLip = 4096;
constexpr double kLongestScenarioMove = 1e14;

/// In the order of `sim::Notice`.
constexpr std::array<std::string_view, 5> kNoticeKeys = {"on_exited", "on_uncrossed", "on_entered",
                                                         "on_crossed", "on_bumped"};

std::vector<std::string_view> with_rule_keys(std::vector<std::string_view> keys) {
  keys.insert(keys.end(), {"solid", "no_entry", "no_exit"});
  keys.insert(keys.end(), kNoticeKeys.begin(), kNoticeKeys.end());
  return keys;
}

/// Splits UTF-8 into its characters.
std::vector<std::string> characters_of(const std::string& text) {
  std::vector<std::string> characters;
  for (const char byte : text) {
    if (characters.empty() || starts_a_character(byte)) characters.emplace_back();
    characters.back() += byte;
  }
  return characters;
}

sim::Size read_size(const JsonValue& value, int largest) {
  return {value.pair()[0].whole_number(1, largest), value.pair()[1].whole_number(1, largest)};
}

sim::Point read_point(const JsonValue& value) {
  return {value.pair()[0].whole_number(-sim::kMaxPixel, sim::kMaxPixel),
          value.pair()[1].whole_number(-sim::kMaxPixel, sim::kMaxPixel)};
}

sim::Fixed read_distance(const JsonValue& value, double least = -kLongestScenarioMove) {
  return sim::Fixed::from_decimal(value.number(least, kLongestScenarioMove));
}

sim::HeadingSet read_headings(const std::optional<JsonValue>& value) {
  sim::HeadingSet headings;
  if (!value) return headings;
  for (const JsonValue& item : value->items()) {
    headings.add(static_cast<sim::Heading>(item.one_of(sim::kHeadingNames)));
  }
  return headings;
}

sim::Lips read_lips(const JsonValue& value) {
  if (!value.is_object()) return sim::Lips::all(value.whole_number(0, kLargestScenarioLip));
  const auto headings = sim::as_list<std::vector<std::string_view>>(sim::kHeadingNames);
  value.allow_keys(headings);
  sim::Lips lips;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    if (const auto edge = value.find(headings[i])) {
      lips.edges[i] = {edge->pair()[0].whole_number(0, kLargestScenarioLip),
                       edge->pair()[1].whole_number(0, kLargestScenarioLip)};
    }
  }
  return lips;
}

sim::EntitySpec read_spec(const JsonValue& entity, sim::Size tile) {
  sim::EntitySpec spec{.size = tile};
  if (const auto size = entity.find("size")) spec.size = read_size(*size, kLargestScenarioEntity);
  if (const auto solid = entity.find("solid")) spec.solid = solid->boolean();
  if (const auto edge_slide = entity.find("edge_slide")) spec.edge_slide = edge_slide->boolean();
  if (const auto step_size = entity.find("step_size"))
    spec.step_size = read_distance(*step_size, 0);
  if (const auto lips = entity.find("lips")) spec.lips = read_lips(*lips);
  if (const auto bias = entity.find("bias")) {
    spec.bias = static_cast<sim::Bias>(bias->one_of(sim::kBiasNames));
  }
  return spec;
}

class ScenarioReader {
 public:
  TileScenario read(const JsonValue& root) {
    root.allow_keys({"about", "tile", "map", "legend", "entities", "actions", "expect"});
    if (const auto tile = root.find("tile")) {
      scenario_.map.tile = read_size(*tile, kLargestScenarioTile);
    }
    // Any rule may name any entity, so the names come first.
    const auto entities = root.find("entities");
    if (entities) read_ids(*entities);
    if (const auto legend = root.find("legend")) {
      for (const JsonValue& entry : legend->members()) read_legend_entry(entry);
    }
    kinds_.try_emplace(".", 0);
    kinds_.try_emplace("#", 1);
    read_map(root.need("map"));
    if (entities) read_entities(entities->items());
    for (const JsonValue& action : root.need("actions").items()) {
      scenario_.steps.push_back({read_action(action, Owner::kNobody), action.place()});
    }
    const std::vector<JsonValue> results = expected_results(root, scenario_.steps.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      scenario_.steps[i].expected = read_result(results[i]);
      scenario_.steps[i].expected_where = results[i].place();
    }
    return std::move(scenario_);
  }

 private:
  /// Whose rule an action belongs to.
  enum class Owner : std::uint8_t { kNobody, kTile, kEntity };

  void read_ids(const JsonValue& entities) {
    if (entities.items().size() > kMaxScenarioEntities) {
      entities.fail("a scenario may have at most {} entities", kMaxScenarioEntities);
    }
    for (const JsonValue& entity : entities.items()) {
      entity.allow_keys(
          with_rule_keys({"id", "at", "size", "edge_slide", "bias", "step_size", "lips"}));
      const JsonValue id = entity.need("id");
      const std::string name{trim(id.string())};
      if (name.empty()) id.fail("an id may not be empty");
      if (!ids_.try_emplace(name, ids_.size()).second) {
        id.fail("two entities have the id {}", json_quoted(name));
      }
      scenario_.entities.push_back({.id = name, .where = entity.place()});
    }
  }

  void read_entities(const std::vector<JsonValue>& entities) {
    for (std::size_t i = 0; i < entities.size(); ++i) {
      const JsonValue& entity = entities[i];
      scenario_.entities[i].at = read_point(entity.need("at"));
      scenario_.entities[i].spec = read_spec(entity, scenario_.map.tile);
      scenario_.entities[i].rules = read_rules(entity, Owner::kEntity);
    }
  }

  void read_legend_entry(const JsonValue& entry) {
    const std::string key{entry.name()};
    if (characters_of(key).size() != 1) {
      entry.fail("a legend's key must be one character, not {}", json_quoted(key));
    }
    if (!kinds_.try_emplace(key, scenario_.map.kinds.size()).second) {
      entry.fail("{} is given twice", json_quoted(key));
    }
    entry.allow_keys(with_rule_keys({}));
    const auto solid = entry.find("solid");
    scenario_.map.kinds.push_back({.solid = solid ? solid->boolean() : key == "#"});
    scenario_.tile_rules.push_back(read_rules(entry, Owner::kTile));
  }

  void read_map(const JsonValue& rows) {
    sim::TileMap& map = scenario_.map;
    for (const JsonValue& row : rows.items()) {
      const std::vector<std::string> characters = characters_of(row.string());
      if (map.rows++ == 0) map.columns = static_cast<int>(characters.size());
      if (std::ssize(characters) != map.columns) {
        row.fail("this row has {} characters, but the first has {}", characters.size(),
                 map.columns);
      }
      for (const std::string& character : characters) {
        const auto kind = kinds_.find(character);
        if (kind == kinds_.end()) {
          row.fail(R"({} is not "." or "#", and is not in the legend)", json_quoted(character));
        }
        map.cells.push_back(static_cast<sim::TileKindId>(kind->second));
      }
    }
    if (map.cells.empty()) rows.fail("the map is empty");
    if (map.columns > sim::kMaxPixel / map.tile.width ||
        map.rows > sim::kMaxPixel / map.tile.height) {
      rows.fail("the map is more than {} pixels long", sim::kMaxPixel);
    }
  }

  ScenarioRules read_rules(const JsonValue& thing, Owner owner) {
    ScenarioRules rules{read_headings(thing.find("no_entry")),
                        read_headings(thing.find("no_exit"))};
    for (std::size_t i = 0; i < kNoticeKeys.size(); ++i) {
      const auto actions = thing.find(kNoticeKeys[i]);
      if (!actions) continue;
      for (const JsonValue& action : actions->items()) {
        rules.on_notice[i].push_back(read_action(action, owner));
      }
    }
    return rules;
  }

  ScenarioAction read_action(const JsonValue& value, Owner owner) {
    using enum ScenarioAction::Verb;
    const std::vector<std::string_view> keys{"slide", "jump", "move", "despawn", "by", "to"};
    value.allow_keys(keys);
    ScenarioAction action;
    int verbs = 0;
    for (const auto verb : {kSlide, kJump, kMove, kDespawn}) {
      if (const auto subject = value.find(keys[static_cast<std::size_t>(verb)])) {
        action = read_subject(*subject, owner);
        action.verb = verb;
        ++verbs;
      }
    }
    if (verbs != 1) value.fail("an action needs exactly one of slide, jump, move and despawn");

    const auto by = value.find("by");
    const auto to = value.find("to");
    if (to && action.verb != kJump) to->fail(R"(only a jump takes "to")");
    if (to && by) to->fail(R"(a jump takes "by" or "to", not both)");
    if (action.verb == kDespawn) {
      if (by) by->fail(R"(a despawn takes no "by")");
      return action;
    }
    if (to) action.verb = kJumpTo;
    const auto amount = (to ? *to : value.need("by")).pair();
    action.amount = {read_distance(amount[0]), read_distance(amount[1])};
    return action;
  }

  ScenarioAction read_subject(const JsonValue& value, Owner owner) {
    using enum ScenarioAction::Subject;
    const std::string word = fold(value.string());
    if (owner != Owner::kNobody && word == "mover") return {.subject = kMover};
    if (owner == Owner::kEntity && word == "self") return {.subject = kSelf};
    if (owner == Owner::kTile && word == "self") {
      value.fail(R"("self" is a tile here, which cannot move or be despawned)");
    }
    return {.entity = index_of(value, value.string())};
  }

  [[nodiscard]] std::size_t index_of(const JsonValue& place, std::string_view id) const {
    const auto found = ids_.find(std::string{trim(id)});
    if (found == ids_.end()) place.fail("no entity has the id {}", json_quoted(id));
    return found->second;
  }

  [[nodiscard]] ScenarioResult read_result(const JsonValue& value) const {
    value.allow_keys({"outcome", "moved", "at", "events"});
    const auto outcome = value.need("outcome").one_of(sim::kOutcomeNames);
    ScenarioResult result{static_cast<sim::Outcome>(outcome),
                          value.need("moved").whole_number(0, INT32_MAX)};
    for (const JsonValue& place : value.need("at").members()) {
      result.at.insert({index_of(place, place.name()), read_point(place)});
    }
    for (const JsonValue& event : value.need("events").items()) {
      result.events.emplace_back(trim(event.string()));
    }
    return result;
  }

  TileScenario scenario_{.map = {.kinds = {{}, {.solid = true}}}, .tile_rules = {{}, {}}};
  std::map<std::string, std::size_t> ids_;
  std::map<std::string, std::size_t> kinds_;  ///< By the map's character.
};

}  // namespace

std::vector<JsonValue> expected_results(const JsonValue& root, std::size_t actions) {
  const auto expect = root.find("expect");
  if (!expect) return {};
  std::vector<JsonValue> results = expect->items();
  if (results.size() == actions) return results;
  expect->fail(R"("expect" needs one result for each of the {} actions, but has {})", actions,
               results.size());
}

TileScenario read_tile_scenario(const JsonValue& root) { return ScenarioReader{}.read(root); }

}  // namespace sidestep::config
