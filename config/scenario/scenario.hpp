#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "config/scenario/json_value.hpp"
#include "sim/core/entity.hpp"
#include "sim/core/move.hpp"
#include "sim/game/tile_map.hpp"
#include "sim/sectors/moves.hpp"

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

struct ScenarioPlace {
  std::size_t entity = 0;  ///< An index into `TileScenario::entities`.
  sim::Point at;
  friend bool operator==(const ScenarioPlace&, const ScenarioPlace&) = default;
};

/// What came of one action.
struct ScenarioResult {
  sim::Outcome outcome = sim::Outcome::kDone;
  int moved = 0;
  std::vector<ScenarioPlace> at;  ///< The living, oldest first.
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

struct SectorStep {
  bool is_slide = false;
  sim::sectors::Body body;
  sim::sectors::Vec amount;  ///< Where to, or for a slide how far.
  sim::sectors::MoveOptions options;
  Place where;
  Node expected;  ///< Some or all of what is printed, if anything.
};

/// Moves that each stand alone, on a level with no things and no specials.
struct SectorScenario {
  std::shared_ptr<const sim::SectorMap> map;
  std::vector<SectorStep> steps;
};

struct Scenario {
  std::unique_ptr<const Document> file;  ///< The places in `content` point into it.
  std::variant<TileScenario, SectorScenario> content;
};

/// Throws Error if the file is missing, too large or wrong.
Scenario read_scenario(const std::filesystem::path& file);

using PrintLine = std::function<void(const std::string&)>;

/// Runs the actions in a fresh world, and hands each result to `print` as one line of JSON.
/// Stops at the first that was not expected, and returns a report that shows both.
/// Throws Error if an entity is too large, or if the rules set off too much work.
std::optional<std::string> run_scenario(const Scenario& scenario, const PrintLine& print);

// The halves of those two that are for sectors. `root` is what `file` holds.
SectorScenario read_sector_scenario(const JsonValue& root, const std::filesystem::path& file);
std::optional<std::string> run_sector_scenario(const SectorScenario& scenario,
                                               const PrintLine& print);

/// The items of "expect", which must be as many as the actions.
std::vector<JsonValue> expected_results(const JsonValue& expect, std::size_t actions);

}  // namespace sidestep::config
