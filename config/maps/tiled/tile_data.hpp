#pragma once

#include <cstdint>

#include "config/maps/syntax/source.hpp"

namespace sidestep::config {

enum class TileEncoding { kCsv, kBase64, kZlib, kZstd };

/// Exactly `count` ids, or an Error; never more memory than they and `text` take. `where` is the
/// start of `text`. kZlib reads gzip too.
std::vector<std::uint32_t> decode_tiles(std::string_view text, TileEncoding encoding,
                                        std::size_t count, const Place& where);

}  // namespace sidestep::config
