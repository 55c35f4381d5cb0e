#include "tests/config/maps/small_maps.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "config/error.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::test {

config::MapFile load(const MapCase& map) {
  const TempDir folder;
  for (const auto& [name, text] : map.files) folder.write(name, text);
  return config::load_maps({.map = folder.write("map", map.text), .solid = map.rules}, map.limits);
}

std::string refusal(const MapCase& map) {
  try {
    load(map);
  } catch (const config::Error& error) {
    const std::string message = error.what();
    return message.substr(message.rfind('/', message.find(':')) + 1);
  }
  return "loaded";
}

std::string warnings_of(const config::MapFile& file) {
  return fmt::to_string(fmt::join(file.warnings, "\n"));
}

std::string tmx(const std::string& body, const std::string& attributes) {
  std::string header = "<map " + attributes;
  for (const auto& [name, value] : {std::pair{"orientation", "orthogonal"},
                                    {"width", "4"},
                                    {"height", "3"},
                                    {"tilewidth", "4"},
                                    {"tileheight", "4"}}) {
    if (header.find(fmt::format(" {}=", name)) == std::string::npos)
      header += fmt::format(" {}='{}'", name, value);
  }
  return header + ">\n" + body + "\n</map>\n";
}

std::string tile_layer(const std::string& name, const std::string& csv, const std::string& inside) {
  return fmt::format("<layer name='{}'>{}<data encoding='csv'>{}</data></layer>", name, inside,
                     csv);
}

std::string object_layer(const std::string& name, const std::string& objects) {
  return fmt::format("<objectgroup name='{}'>{}</objectgroup>", name, objects);
}

std::string property(const std::string& name, const std::string& value) {
  return fmt::format("<properties><property name='{}' value='{}'/></properties>", name, value);
}

std::string cell_picture(const config::Level& level) {
  const sim::TileMap& map = *level.map;
  std::string picture;
  for (std::size_t i = 0; i < map.cells.size(); ++i) {
    const sim::TileKind& kind = map.kinds[map.cells[i]];
    if (i > 0 && i % map.columns == 0) picture += '/';
    const char open = kind.no_entry.bits != 0 ? '=' : ".RTC"[kind.behaviour.index()];
    picture += !kind.solid ? open : kind.shape ? '+' : '#';
  }
  return picture;
}

std::string pixel_picture(const config::Level& level, const sim::Box& box) {
  std::string picture;
  for (int y = box.top; y < box.bottom; ++y) {
    if (y > box.top) picture += '/';
    for (int x = box.left; x < box.right; ++x)
      picture += level.map->hits_wall({x, y, x + 1, y + 1}) ? '#' : '.';
  }
  return picture;
}

std::string solid_extent(const config::Level& level) {
  const sim::Box all = level.map->bounds();
  sim::Box box{all.right, all.bottom, all.left, all.top};
  int count = 0;
  for (int y = all.top; y < all.bottom; ++y) {
    for (int x = all.left; x < all.right; ++x) {
      if (!level.map->hits_wall({x, y, x + 1, y + 1})) continue;
      box = {std::min(box.left, x), std::min(box.top, y), std::max(box.right, x + 1),
             std::max(box.bottom, y + 1)};
      ++count;
    }
  }
  if (count == 0) return "nothing";
  const bool is_filled = count == (box.right - box.left) * (box.bottom - box.top);
  return fmt::format("{},{},{},{}{}", box.left, box.top, box.right, box.bottom,
                     is_filled ? " filled" : "");
}

std::string solid_tiles(const config::Level& level) {
  std::vector<std::string> cells;
  level.solid_tiles.for_each(
      [&](sim::Cell cell) { cells.push_back(fmt::format("{},{}", cell.column, cell.row)); });
  return fmt::to_string(fmt::join(cells, " "));
}

}  // namespace sidestep::test
