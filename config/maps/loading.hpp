#pragma once

#include <deque>
#include <filesystem>
#include <string_view>

#include "config/maps/budget.hpp"
#include "config/maps/game/draft.hpp"
#include "config/maps/level/solid_rules.hpp"
#include "config/maps/syntax/document.hpp"
#include "config/maps/warnings.hpp"

namespace sidestep::config {

/// No tile is wider or taller, in pixels.
inline constexpr int kLargestTile = 4096;

/// What all the parts of loading one map share.
struct Loading {
  Budget budget;
  SolidRules rules;
  Catalogue& catalogue;
  Warnings warnings;
  std::vector<Draft> drafts;       ///< One for each level so far.
  std::deque<Document> documents;  ///< Kept to the end, since nodes and places point into them.

  /// The file that the text of `reference` names. Throws Error, at the reference, if there is none.
  std::filesystem::path locate(const Node& reference, std::string_view what);

  /// The root of an XML or JSON file.
  Node open(const std::filesystem::path& file);
};

}  // namespace sidestep::config
