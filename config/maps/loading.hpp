#pragma once

#include <algorithm>
#include <filesystem>
#include <list>
#include <optional>

#include "config/files/unicode.hpp"
#include "config/maps/game/draft.hpp"
#include "config/maps/level/solid_rules.hpp"
#include "config/maps/syntax/document.hpp"

namespace sidestep::config {

/// No tile is wider or taller, in pixels.
inline constexpr int kLargestTile = 4096;

/// This and the next two look only at how the file starts.
bool is_udmf(std::string_view text);

inline bool is_wad(std::string_view bytes) {
  return bytes.starts_with("IWAD") || bytes.starts_with("PWAD");
}

inline bool is_dmm(std::string_view text) {
  const std::size_t start = skip_blanks_and_comments(text, 0);
  return text.substr(start, 1).find_first_of("\"/(") == 0 && !is_udmf(text);
}

/// Turns the bytes of a file that is no WAD into text, as `read_text` does. XML and DMM alone need
/// not be UTF-8. Throws Error.
inline void decode_map_text(Source& source, Budget& budget) {
  if (!is_text(source.text)) {
    if (is_dmm(source.text)) {
      // BYOND saved in the code page of its machine, but only strings go beyond ASCII.
      budget.spend(2 * source.text.size(), {&source});
      source.text = to_valid_utf8(source.text);
    } else {
      convert_xml(source, budget);
    }
    check_text(source.text, source.path);
  }
  source.text = tidy_text(std::move(source.text));
}

/// What all the parts of loading one map share.
struct Loading {
  Budget budget;
  SolidRules rules;
  Catalogue& catalogue;
  Warnings warnings;
  std::vector<Draft> drafts;      ///< One for each level so far.
  std::list<Document> documents;  ///< Kept to the end, since nodes and places point into them.

  /// The file that the text of `reference` names. Throws Error, at the reference, if there is none.
  std::filesystem::path locate(const Node& reference, std::string_view what) {
    const Place where = reference.place();
    const std::string written{reference.text()};
    // Each folder on the way may have to be searched.
    budget.spend(16384 + 256 * std::min<std::size_t>(written.size(), 4096), where);
    if (is_url(written)) {
      where.fail("the {} {} is a URL, and only local files are read", what, quote(written));
    }
    std::filesystem::path file = resolve(where.source->path, written);
    std::error_code failure;
    if (!is_builtin(file) && !std::filesystem::is_regular_file(file, failure)) {
      where.fail("cannot read the {} {}: {}; its path counts from this file's folder", what,
                 quote(written), failure ? failure.message() : "it is not a regular file");
    }
    return file;
  }

  /// The root of an XML or JSON file.
  Node open(const std::filesystem::path& file) {
    Source source = budget.read(file);
    decode_map_text(source, budget);
    return documents.emplace_back(std::move(source), budget).root();
  }
};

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
