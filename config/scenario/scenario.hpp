#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "config/scenario/json_value.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/move.hpp"
#include "sim/game/tile_map.hpp"

namespace sidestep::config {

struct ScenarioAction {
  enum class Verb : std::uint8_t { kSlide, kJump, kMove, kDespawn, kJumpTo };
  enum class Subject : std::uint8_t { kNamed, kMover, kSelf };

  Verb verb = Verb::kSlide;
  Subject subject = Subject::kNamed;
  std::size_t entity = 0;  ///< An index into `TileScenario::entities`, if the subject is named.
  sim::Offset amount;      ///< How far, or for `kJumpTo` where to.
};

/// What a kind of tile, or one entity, does to those who meet it.
struct ScenarioRules {
  sim::HeadingSet no_entry;
  sim::HeadingSet no_exit;
  std::array<std::vector<ScenarioAction>, 5> on_notice;  ///< In the order of `sim::Notice`.
};

struct ScenarioEntity {
  std::string id;
  sim::Point at;
  sim::EntitySpec spec;
  ScenarioRules rules;
  Place where;
};

/// What came of one action.
struct ScenarioResult {
  sim::Outcome outcome = sim::Outcome::kDone;
  int moved = 0;
  std::multimap<std::size_t, sim::Point> at;  ///< The living, by index in the scenario.
  std::vector<std::string> events;
  friend bool operator==(const ScenarioResult&, const ScenarioResult&) = default;
};

struct ScenarioStep {
  ScenarioAction action;
  Place where;
  std::optional<ScenarioResult> expected;
  Place expected_where;
};

/// A small world and some moves to make in it; see docs/scenarios.md.
struct TileScenario {
  sim::TileMap map;
  std::vector<ScenarioRules> tile_rules;  ///< One for each of the map's kinds.
  std::vector<ScenarioEntity> entities;
  std::vector<ScenarioStep> steps;
};

using PrintLine = std::function<void(const std::string&)>;

/// Runs the file's actions in a fresh world, and hands each result to `print` as one line of JSON.
/// Stops at the first that was not expected, and returns a report that shows both.
/// Throws Error if the file is missing, too large or wrong, or if it sets off too much work.
std::optional<std::string> run_scenario(const std::filesystem::path& file, const PrintLine& print);

// Its parts. `root` is what the file holds, and the places in a scenario point into it.
TileScenario read_tile_scenario(const JsonValue& root);
/// Moves that each stand alone, on a level with no things and no specials.
std::optional<std::string> run_sector_scenario(const JsonValue& root, const PrintLine& print);

/// The items of "expect", which must be as many as the actions; none if it is not there.
std::vector<JsonValue> expected_results(const JsonValue& root, std::size_t actions);

}  // namespace sidestep::config
