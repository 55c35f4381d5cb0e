#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "config/scenario/json_value.hpp"
#include "sim/sectors/moves.hpp"

namespace sidestep::config {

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

/// `root` is what `file` holds. Throws Error.
SectorScenario read_sector_scenario(const JsonValue& root, const std::filesystem::path& file);

/// As `run_scenario`.
std::optional<std::string> run_sector_scenario(
    const SectorScenario& scenario, const std::function<void(const std::string&)>& print);

}  // namespace sidestep::config
