#include "tests/config/maps/map_writer.hpp"

#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>

#include <random>

namespace sidestep::test {
namespace {

using Ids = std::vector<std::uint32_t>;

std::string base64_of(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i) bits |= (group[i] & 0xFF) << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i)
      text += i > group.size() ? '=' : kDigits[bits >> (18 - 6 * i) & 63];
  }
  return text;
}

std::string deflated(std::string bytes, bool as_gzip) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + (as_gzip ? 16 : 0), 8,
               Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

/// The chunks of an infinite map, with `write(x, y, ids)` making each.
template <class Write>
std::vector<std::string> chunks_of(const Ids& ids, int side, Write write) {
  std::vector<std::string> chunks;
  for (int y = 0; y < side; y += 16) {
    for (int x = 0; x < side; x += 16) {
      Ids part;
      for (int i = 0; i < 256; ++i) part.push_back(ids[(y + i / 16) * side + x + i % 16]);
      chunks.push_back(write(x, y, encode_tiles(part, "zlib")));
    }
  }
  return chunks;
}

std::string_view compression_of(std::string_view encoding) {
  if (encoding == "chunks") return "zlib";
  return encoding == "base64" ? "" : encoding;
}

std::string write_tmx(std::string_view encoding, const Ids& ids, int side) {
  std::string how = fmt::format(R"( encoding="base64" compression="{}")", compression_of(encoding));
  if (encoding == "xml") how = "";
  if (encoding == "csv") how = R"( encoding="csv")";
  const auto chunk = [](int x, int y, const std::string& data) {
    return fmt::format(R"(<chunk x="{}" y="{}" width="16" height="16">{}</chunk>)", x, y, data);
  };
  const bool is_infinite = encoding == "chunks";
  return fmt::format(
      R"(<map orientation="orthogonal" width="{0}" height="{0}" tilewidth="32" tileheight="32" infinite="{1:d}">
 <tileset firstgid="1"/>
 <layer name="Walls" width="{0}" height="{0}"><data{2}>
{3}
 </data></layer>
</map>)",
      side, is_infinite, how,
      is_infinite ? fmt::to_string(fmt::join(chunks_of(ids, side, chunk), "\n"))
                  : encode_tiles(ids, encoding));
}

std::string write_tmj(std::string_view encoding, const Ids& ids, int side) {
  const auto chunk = [](int x, int y, const std::string& data) {
    return fmt::format(R"({{"x": {}, "y": {}, "width": 16, "height": 16, "data": "{}"}})", x, y,
                       data);
  };
  std::string data =
      fmt::format(R"("encoding": "base64", "compression": "{}", )", compression_of(encoding));
  if (encoding == "csv") {
    data = fmt::format(R"("data": [{}])", encode_tiles(ids, encoding));
  } else if (encoding == "chunks") {
    data += fmt::format(R"("chunks": [{}])", fmt::join(chunks_of(ids, side, chunk), ",\n"));
  } else {
    data += fmt::format(R"("data": "{}")", encode_tiles(ids, encoding));
  }
  return fmt::format(
      R"({{"type": "map", "width": {0}, "height": {0}, "tilewidth": 32, "tileheight": 32, "infinite": {1},
 "tilesets": [{{"firstgid": 1}}],
 "layers": [{{"type": "tilelayer", "name": "Walls", "width": {0}, "height": {0}, {2}}}]}})",
      side, encoding == "chunks", data);
}

std::string write_ldtk(const Ids& ids, int side) {
  return fmt::format(
      R"({{"defaultGridSize": 32,
 "defs": {{"layers": [{{"uid": 1, "intGridValues": [{{"value": 1, "identifier": "wall"}}]}}]}},
 "levels": [{{"identifier": "Level_0", "pxWid": {1}, "pxHei": {1}, "layerInstances": [
  {{"__type": "IntGrid", "__cWid": {0}, "__cHei": {0}, "__gridSize": 32, "layerDefUid": 1,
   "intGridCsv": [{2}]}}]}}]}})",
      side, side * 32, encode_tiles(ids, "csv"));
}

std::string write_dmm(bool by_column, const Ids& ids, int side) {
  std::string text =
      "\"aa\" = (/turf/open,/area/yard)\n\"ab\" = (\n/turf/closed/wall,\n/area/hall)\n";
  const int width = by_column ? 1 : side;
  for (int first = 0; first < side; first += width) {
    text += fmt::format("({},1,1) = {{\"\n", first + 1);
    for (int row = 0; row < side; ++row) {
      for (int i = 0; i < width; ++i) text += ids[row * side + first + i] != 0 ? "ab" : "aa";
      text += '\n';
    }
    text += "\"}\n";
  }
  return text;
}

}  // namespace

std::string encode_tiles(const Ids& ids, std::string_view encoding) {
  if (encoding == "csv") return fmt::to_string(fmt::join(ids, ", "));
  std::string text;
  if (encoding == "xml") {
    for (const std::uint32_t id : ids)
      text += id == 0 ? "   <tile/>\n" : fmt::format("   <tile gid=\"{}\"/>\n", id);
    return text;
  }
  const std::string bytes{reinterpret_cast<const char*>(ids.data()), ids.size() * 4};
  if (encoding == "base64") return base64_of(bytes);
  if (encoding != "zstd") return base64_of(deflated(bytes, encoding == "gzip"));
  text.resize(ZSTD_compressBound(bytes.size()));
  text.resize(ZSTD_compress(text.data(), text.size(), bytes.data(), bytes.size(), 1));
  return base64_of(text);
}

Ids scatter_walls(int side) {
  std::mt19937 random{7};
  Ids ids(static_cast<std::size_t>(side) * side);
  for (std::uint32_t& id : ids) id = random() % 10 == 0 ? 1 : 0;
  return ids;
}

std::string write_map(std::string_view form, const Ids& ids, int side) {
  const std::string_view detail = form.substr(form.find('_') + 1);
  if (form.starts_with("tmx")) return write_tmx(detail, ids, side);
  if (form.starts_with("json")) return write_tmj(detail, ids, side);
  return form == "ldtk" ? write_ldtk(ids, side) : write_dmm(detail == "tgm", ids, side);
}

}  // namespace sidestep::test
