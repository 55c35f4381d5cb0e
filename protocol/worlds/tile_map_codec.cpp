#include "protocol/worlds/tile_map_codec.hpp"

#include <algorithm>
#include <cstdlib>

#include "protocol/snapshots/entity_state.hpp"

namespace sidestep::protocol {
namespace {

void write_point(sim::Point point, v1::Point& out) {
  out.set_x(point.x);
  out.set_y(point.y);
}

void write_kind(const sim::TileKind& kind, v1::TileKind& out) {
  out.set_name(kind.name);
  out.set_solid(kind.solid);
  out.set_shape(kind.shape ? *kind.shape + 1 : 0);
  out.set_no_entry(kind.no_entry.bits);
  out.set_no_exit(kind.no_exit.bits);
  if (const auto* redirect = std::get_if<sim::Redirect>(&kind.behaviour)) {
    out.mutable_redirect()->set_heading(static_cast<v1::Heading>(redirect->heading));
    out.mutable_redirect()->set_distance(redirect->distance);
  } else if (const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour)) {
    write_point(teleport->to, *out.mutable_teleport());
  }
}

void write_shape(const sim::Shape& shape, v1::Shape& out) {
  const auto [width, height] = shape.size();
  const std::size_t row_words = shape.words().size() / height;
  for (int y = 0; y < height; ++y) {
    const auto solid = [&](int x) { return shape.words()[y * row_words + x / 64] >> x % 64 & 1; };
    for (int x = 0; x < width; ++x) {
      const int first = x;
      while (x < width && solid(x)) ++x;
      if (x == first) continue;
      for (const int number : {y, first, x - first}) out.add_spans(number);
    }
  }
}

std::optional<sim::TileKind> read_kind(const v1::TileKind& data, std::size_t shapes) {
  if (data.shape() > shapes) return std::nullopt;
  sim::TileKind kind{.name = data.name(),
                     .solid = data.solid(),
                     .no_entry = {static_cast<std::uint8_t>(data.no_entry() & 15)},
                     .no_exit = {static_cast<std::uint8_t>(data.no_exit() & 15)}};
  if (data.shape() > 0) kind.shape = data.shape() - 1;
  if (data.has_redirect()) {
    const v1::Redirect& redirect = data.redirect();
    if (!v1::Heading_IsValid(redirect.heading()) || redirect.distance() > sim::kMaxPixel) {
      return std::nullopt;
    }
    kind.behaviour = sim::Redirect{static_cast<sim::Heading>(redirect.heading()),
                                   static_cast<int>(redirect.distance())};
  } else if (data.has_teleport()) {
    const sim::Point to{data.teleport().x(), data.teleport().y()};
    if (!in_world(to)) return std::nullopt;
    kind.behaviour = sim::Teleport{to};
  }
  return kind;
}

std::optional<sim::Shape> read_shape(const v1::Shape& data, sim::Size tile) {
  if (data.spans_size() % 3 != 0) return std::nullopt;
  sim::Shape shape{tile};
  for (int at = 0; at < data.spans_size(); at += 3) {
    const std::int64_t y = data.spans(at);
    const std::int64_t x = data.spans(at + 1);
    const std::int64_t end = x + data.spans(at + 2);
    if (y >= tile.height || end > tile.width) return std::nullopt;
    shape.fill(
        {static_cast<int>(x), static_cast<int>(y), static_cast<int>(end), static_cast<int>(y + 1)});
  }
  return shape;
}

bool axis_fits(std::int64_t first, std::int64_t count, std::int64_t tile) {
  return tile > 0 && tile <= sim::kMaxPixel && count > 0 && first * tile >= -sim::kMaxPixel &&
         (first + count) * tile <= sim::kMaxPixel;
}

bool read_cells(const v1::TileMap& data, sim::TileMap& map) {
  const std::size_t total = static_cast<std::size_t>(map.columns) * map.rows;
  if (data.runs_size() % 2 != 0) return false;
  for (int at = 0; at < data.runs_size(); at += 2) {
    if (data.runs(at) > total - map.cells.size() || data.runs(at + 1) >= map.kinds.size()) {
      return false;
    }
    map.cells.insert(map.cells.end(), data.runs(at), data.runs(at + 1));
  }
  return map.cells.size() == total;
}

}  // namespace

void write_map(const sim::TileMap& map, v1::TileMap& out) {
  out.set_tile_width(map.tile.width);
  out.set_tile_height(map.tile.height);
  out.set_first_column(map.first.column);
  out.set_first_row(map.first.row);
  out.set_columns(map.columns);
  out.set_rows(map.rows);
  for (const sim::TileKind& kind : map.kinds) write_kind(kind, *out.add_kinds());
  for (const sim::Shape& shape : map.shapes) write_shape(shape, *out.add_shapes());
  for (auto run = map.cells.begin(); run != map.cells.end();) {
    const auto end = std::find_if(run, map.cells.end(), [&](auto kind) { return kind != *run; });
    out.add_runs(static_cast<std::uint32_t>(end - run));
    out.add_runs(*run);
    run = end;
  }
  for (const sim::Point spawn : map.spawns) write_point(spawn, *out.add_spawns());
}

std::optional<sim::TileMap> read_map(const v1::TileMap& data, std::size_t max_bytes) {
  if (!axis_fits(data.first_column(), data.columns(), data.tile_width()) ||
      !axis_fits(data.first_row(), data.rows(), data.tile_height())) {
    return std::nullopt;
  }
  const std::uint64_t shape_bytes = std::uint64_t{data.tile_height()} * (data.tile_width() / 8 + 8);
  if (std::uint64_t{data.columns()} * data.rows() > max_bytes / sizeof(sim::TileKindId) ||
      static_cast<std::uint64_t>(data.shapes_size()) > max_bytes / shape_bytes) {
    return std::nullopt;
  }
  sim::TileMap map;
  map.tile = {static_cast<int>(data.tile_width()), static_cast<int>(data.tile_height())};
  map.first = {data.first_column(), data.first_row()};
  map.columns = static_cast<int>(data.columns());
  map.rows = static_cast<int>(data.rows());
  for (const v1::Shape& entry : data.shapes()) {
    std::optional<sim::Shape> shape = read_shape(entry, map.tile);
    if (!shape) return std::nullopt;
    map.shapes.push_back(std::move(*shape));
  }
  map.kinds.clear();
  for (const v1::TileKind& entry : data.kinds()) {
    std::optional<sim::TileKind> kind = read_kind(entry, map.shapes.size());
    if (!kind) return std::nullopt;
    map.kinds.push_back(std::move(*kind));
  }
  for (const v1::Point& spawn : data.spawns()) {
    if (!in_world({spawn.x(), spawn.y()})) return std::nullopt;
    map.spawns.push_back({spawn.x(), spawn.y()});
  }
  if (!read_cells(data, map)) return std::nullopt;
  return map;
}

}  // namespace sidestep::protocol
