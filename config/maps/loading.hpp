#pragma once

#include <filesystem>
#include <list>
#include <optional>
#include <string_view>

#include "config/maps/budget.hpp"
#include "config/maps/game/draft.hpp"
#include "config/maps/level/solid_rules.hpp"
#include "config/maps/load_map.hpp"
#include "config/maps/syntax/document.hpp"
#include "config/maps/syntax/source.hpp"

namespace sidestep::config {

/// No tile is wider or taller, in pixels.
inline constexpr int kLargestTile = 4096;

/// What all the parts of loading one map share.
struct Loading {
  Budget budget;
  SolidRules rules;
  Catalogue& catalogue;
  Warnings warnings;
  std::vector<Draft> drafts;      ///< One for each level so far.
  std::list<Document> documents;  ///< Kept to the end, since nodes and places point into them.

  /// The file that the text of `reference` names. Throws Error, at the reference, if there is none.
  std::filesystem::path locate(const Node& reference, std::string_view what);

  /// The root of an XML or JSON file.
  Node open(const std::filesystem::path& file);
};

/// Turns the bytes of a file that is no WAD into text, as `read_text` does. XML and DMM alone need
/// not be UTF-8. Throws Error.
void decode_map_text(Source& source, Budget& budget);

/// Each looks only at how the file starts.
bool is_dmm(std::string_view text);
bool is_wad(std::string_view bytes);
bool is_udmf(std::string_view text);

/// Reads a WAD, or else UDMF text. With `only`, gives just the level of that name in any letter
/// case, or the first if it is empty, and does not look at the others. Throws Error.
std::vector<Level> read_sector_levels(const Source& source, std::optional<std::string_view> only,
                                      Budget& budget, Warnings& warnings);

// Each of these fills in the format, the orientation, the tile size and the levels, whose
// maps it leaves in the drafts of `loading`.

MapFile load_tiled(const Node& root, Loading& loading);
MapFile load_ldtk(const Node& root, Loading& loading);
MapFile load_dmm(const Source& source, Loading& loading);
/// A WAD or UDMF text. `only` is as for `read_sector_levels`.
MapFile load_wad(const Source& source, std::optional<std::string_view> only, Loading& loading);

}  // namespace sidestep::config
