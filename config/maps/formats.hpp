#pragma once

#include <optional>
#include <string_view>

#include "config/maps/load_map.hpp"
#include "config/maps/loading.hpp"

namespace sidestep::config {

/// Turns the bytes of a file that is no WAD into text, as `read_text` does. XML and DMM alone need
/// not be UTF-8. Throws Error.
void decode_map_text(Source& source, Budget& budget);

/// Looks only at how the file starts.
bool is_dmm(std::string_view text);

// Each of these fills in the format, the orientation, the tile size and the levels, whose
// maps it leaves in the drafts of `loading`.

MapFile load_tiled(const Node& root, Loading& loading);
MapFile load_ldtk(const Node& root, Loading& loading);
MapFile load_dmm(const Source& source, Loading& loading);
/// A WAD or UDMF text. `only` is as for `read_sector_levels`.
MapFile load_wad(const Source& source, std::optional<std::string_view> only, Loading& loading);

}  // namespace sidestep::config
