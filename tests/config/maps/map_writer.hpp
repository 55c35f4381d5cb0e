#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sidestep::test {

/// Each way in which a grid of walls can be saved.
inline constexpr std::array<std::string_view, 16> kMapForms{
    "tmx_xml",     "tmx_csv",  "tmx_base64",  "tmx_gzip",  "tmx_zlib",  "tmx_zstd",
    "tmx_chunks",  "json_csv", "json_base64", "json_gzip", "json_zlib", "json_zstd",
    "json_chunks", "ldtk",     "dmm_classic", "dmm_tgm"};

/// Tile ids as Tiled saves them; `encoding` is xml, csv, base64, gzip, zlib or zstd.
std::string encode_tiles(const std::vector<std::uint32_t>& ids, std::string_view encoding);

/// `side` by `side` ids, row after row: 1 for about one cell in ten, else 0.
std::vector<std::uint32_t> scatter_walls(int side);

/// A square map whose walls the conventions find. For chunks, `side` is a multiple of 16.
std::string write_map(std::string_view form, const std::vector<std::uint32_t>& ids, int side);

}  // namespace sidestep::test
