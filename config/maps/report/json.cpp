#include <fmt/format.h>

#include <ostream>

#include "config/files/unicode.hpp"
#include "config/maps/report/report.hpp"

namespace sidestep::config {
namespace {

std::string json_string(std::string_view text) {
  std::string escaped = "\"";
  for (const char c : to_valid_utf8(text)) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped +=
        static_cast<unsigned char>(c) < ' ' ? fmt::format("\\u{:04x}", int{c}) : std::string{c};
  }
  return escaped + '"';
}

template <class Items, class Write>
void write_json_list(std::ostream& out, const Items& items, Write write) {
  out << '[';
  for (const auto& item : items) {
    if (&item != items.data()) out << ", ";
    write(item);
  }
  out << ']';
}

/// Streams, because a level can have millions of solid tiles.
void write_level_json(std::ostream& out, const Level& level) {
  const sim::TileMap& map = *level.map;
  out << fmt::format(
      R"({{"name": {}, "origin": [{}, {}], "size": [{}, {}], "solid_objects": {}, "spawns": )",
      json_string(level.name), map.first.column, map.first.row, map.columns, map.rows,
      level.solid_objects);
  write_json_list(out, map.spawns,
                  [&](sim::Point at) { out << fmt::format("[{}, {}]", at.x, at.y); });
  out << R"(, "solid_tiles": [)";
  std::string pending;
  std::string_view opening = "[";
  level.solid_tiles.for_each([&](sim::Cell cell) {
    pending.append(opening).append(fmt::format_int{cell.column}.c_str()).append(",");
    pending.append(fmt::format_int{cell.row}.c_str()).append("]");
    opening = ",[";
    if (pending.size() < 65536) return;
    out << pending;
    pending.clear();
  });
  out << pending << "]}";
}

}  // namespace

void write_map_json(std::ostream& out, const MapFile& file) {
  out << fmt::format(R"({{"format": "{}", "orientation": "{}", "tile": [{}, {}], "rules": )",
                     file.format, to_string(file.orientation), file.tile.width, file.tile.height);
  write_json_list(out, file.rules, [&](const UsedRule& rule) { out << json_string(rule.text); });
  out << R"(, "reasons": )";
  write_json_list(out, file.rules, [&](const UsedRule& rule) { out << json_string(rule.reason); });
  out << R"(, "levels": )";
  write_json_list(out, file.levels, [&](const Level& level) { write_level_json(out, level); });
  out << "}\n";
}

}  // namespace sidestep::config
