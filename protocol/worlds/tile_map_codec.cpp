#include "protocol/worlds/tile_map_codec.hpp"

#include <algorithm>
#include <limits>

#include "protocol/proto/schema.hpp"
#include "protocol/snapshots/entity_state.hpp"
#include "protocol/values/value_codec.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::protocol {
namespace {

using Numbers = std::vector<std::uint32_t>;

void write_behaviour(const sim::TileBehaviour& behaviour, wire::Writer& writer) {
  if (const auto* redirect = std::get_if<sim::Redirect>(&behaviour)) {
    writer.nest(schema::TileKind::redirect, [&] {
      writer.write(schema::Redirect::heading, redirect->heading);
      writer.write(schema::Redirect::distance, redirect->distance);
    });
  } else if (const auto* teleport = std::get_if<sim::Teleport>(&behaviour)) {
    writer.nest(schema::TileKind::teleport, [&] {
      writer.write(schema::Teleport::x, teleport->to.x);
      writer.write(schema::Teleport::y, teleport->to.y);
      if (teleport->level) writer.write(schema::Teleport::level, *teleport->level);
    });
  } else if (const auto* conveyor = std::get_if<sim::Conveyor>(&behaviour)) {
    writer.nest(schema::TileKind::conveyor, [&] {
      writer.write(schema::Conveyor::heading, conveyor->heading);
      writer.write(schema::Conveyor::speed, conveyor->speed.raw);
    });
  }
}

void write_kind(const sim::TileKind& kind, std::string& out) {
  using Fields = schema::TileKind;
  wire::Writer writer{out};
  writer.write(Fields::name, kind.name);
  writer.write(Fields::solid, kind.solid);
  if (kind.shape) writer.write(Fields::shape, *kind.shape + 1);
  writer.write(Fields::no_entry, kind.no_entry.bits);
  writer.write(Fields::no_exit, kind.no_exit.bits);
  write_behaviour(kind.behaviour, writer);
  writer.write(Fields::layers, kind.layers);
  encode_properties(Fields::properties.number, kind.properties, out);
  writer.write(Fields::floor_height, kind.floor_height);
  if (kind.ramp != sim::Ramp{}) {
    writer.nest(Fields::ramp, [&] {
      writer.write(schema::Ramp::heading, kind.ramp.heading);
      writer.write(schema::Ramp::rise, kind.ramp.rise);
    });
  }
  if (kind.one_way_top) writer.write(Fields::one_way_top, *kind.one_way_top);
  writer.write(Fields::ladder, kind.ladder);
  writer.write(Fields::water, kind.water);
  if (kind.grip != sim::kUsualGrip) writer.write(Fields::grip, kind.grip.raw);
  if (kind.one_way_shape) writer.write(Fields::one_way_shape, *kind.one_way_shape + 1);
}

template <class Id>
Numbers runs_of(const std::vector<Id>& cells) {
  Numbers runs;
  for (auto run = cells.begin(); run != cells.end();) {
    const auto end = std::find_if(run, cells.end(), [&](Id id) { return id != *run; });
    runs.push_back(static_cast<std::uint32_t>(end - run));
    runs.push_back(*run);
    run = end;
  }
  return runs;
}

Numbers spans_of(const sim::Shape& shape) {
  Numbers spans;
  const auto [width, height] = shape.size();
  const std::size_t row_words = shape.words().size() / height;
  for (int y = 0; y < height; ++y) {
    const auto solid = [&](int x) { return shape.words()[y * row_words + x / 64] >> x % 64 & 1; };
    for (int x = 0; x < width; ++x) {
      const int first = x;
      while (x < width && solid(x)) ++x;
      if (x == first) continue;
      for (const int number : {y, first, x - first}) spans.push_back(number);
    }
  }
  return spans;
}

/// Of a Redirect, a Conveyor or a Ramp: a heading, and one number.
template <class Fields, class AmountField, class Amount>
bool read_headed(std::string_view bytes, sim::Heading& heading, AmountField field, Amount& amount) {
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(field, amount);
    const std::optional<int> number = in.get(Fields::heading);
    if (number && (*number < 0 || *number > schema::HEADING_WEST)) return false;
    if (number) heading = static_cast<sim::Heading>(*number);
  }
  return in.ok();
}

bool read_redirect(std::string_view bytes, sim::Redirect& out) {
  using Fields = schema::Redirect;
  return read_headed<Fields>(bytes, out.heading, Fields::distance, out.distance) &&
         out.distance >= 0 && out.distance <= sim::kMaxPixel;
}

bool read_conveyor(std::string_view bytes, sim::Conveyor& out) {
  return read_headed<schema::Conveyor>(bytes, out.heading, schema::Conveyor::speed, out.speed.raw);
}

bool read_ramp(std::string_view bytes, sim::Ramp& out) {
  return read_headed<schema::Ramp>(bytes, out.heading, schema::Ramp::rise, out.rise) &&
         out.rise >= 0 && out.rise <= sim::kMaxFloorHeight;
}

bool read_teleport(std::string_view bytes, sim::Teleport& out) {
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(schema::Teleport::x, out.to.x);
    in.read(schema::Teleport::y, out.to.y);
    const std::optional<std::uint32_t> level = in.get(schema::Teleport::level);
    if (level > std::numeric_limits<sim::LevelId>::max()) return false;
    if (level) out.level = static_cast<sim::LevelId>(*level);
  }
  return in.ok() && in_world(out.to);
}

/// If the reader is at one of a TileKind's messages, reads it. False if that is damaged.
bool read_part_of_kind(wire::Reader& in, sim::TileKind& kind) {
  using Fields = schema::TileKind;
  if (const auto bytes = in.get(Fields::redirect)) {
    return read_redirect(*bytes, kind.behaviour.emplace<sim::Redirect>());
  }
  if (const auto bytes = in.get(Fields::teleport)) {
    return read_teleport(*bytes, kind.behaviour.emplace<sim::Teleport>());
  }
  if (const auto bytes = in.get(Fields::conveyor)) {
    return read_conveyor(*bytes, kind.behaviour.emplace<sim::Conveyor>());
  }
  if (const auto bytes = in.get(Fields::ramp)) return read_ramp(*bytes, kind.ramp);
  const auto property = in.get(Fields::properties);
  return !property || decode_property(*property, kind.properties) == Decoded::kOk;
}

/// `map` has its tile's size and its shapes already.
std::optional<sim::TileKind> read_kind(std::string_view bytes, const sim::TileMap& map) {
  using Fields = schema::TileKind;
  sim::TileKind kind{.layers = 0};
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::name, kind.name);
    in.read(Fields::solid, kind.solid);
    if (const auto shape = in.get(Fields::shape); shape > 0U) kind.shape = *shape - 1;
    if (const auto bits = in.get(Fields::no_entry)) kind.no_entry.bits = *bits & 15;
    if (const auto bits = in.get(Fields::no_exit)) kind.no_exit.bits = *bits & 15;
    in.read(Fields::layers, kind.layers);
    in.read(Fields::floor_height, kind.floor_height);
    if (const auto top = in.get(Fields::one_way_top)) kind.one_way_top = static_cast<int>(*top);
    in.read(Fields::ladder, kind.ladder);
    in.read(Fields::water, kind.water);
    in.read(Fields::grip, kind.grip.raw);
    if (const auto shape = in.get(Fields::one_way_shape); shape > 0U)
      kind.one_way_shape = *shape - 1;
    if (!read_part_of_kind(in, kind)) return std::nullopt;
  }
  const int top = kind.one_way_top.value_or(0);
  if (!in.ok() || kind.shape >= map.shapes.size() || kind.one_way_shape >= map.shapes.size() ||
      kind.floor_height < -sim::kMaxFloorHeight || kind.floor_height > sim::kMaxFloorHeight ||
      top < 0 || top >= map.tile.height || kind.grip > sim::kMaxGrip) {
    return std::nullopt;
  }
  return kind;
}

std::optional<sim::Shape> read_shape(std::string_view bytes, sim::Size tile) {
  Numbers spans;
  wire::Reader in{bytes};
  while (in.next()) in.read(schema::Shape::spans, spans);
  if (!in.ok() || spans.size() % 3 != 0) return std::nullopt;
  sim::Shape shape{tile};
  for (std::size_t at = 0; at < spans.size(); at += 3) {
    const std::int64_t y = spans[at];
    const std::int64_t x = spans[at + 1];
    const std::int64_t end = x + spans[at + 2];
    if (y >= tile.height || end > tile.width) return std::nullopt;
    shape.fill(
        {static_cast<int>(x), static_cast<int>(y), static_cast<int>(end), static_cast<int>(y + 1)});
  }
  return shape;
}

bool read_spawn(std::string_view bytes, sim::Point& out) {
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(schema::Point::x, out.x);
    in.read(schema::Point::y, out.y);
  }
  return in.ok() && in_world(out);
}

bool axis_fits(std::int64_t first, std::int64_t count, std::int64_t tile) {
  return tile > 0 && tile <= sim::kMaxPixel && count > 0 && first * tile >= -sim::kMaxPixel &&
         (first + count) * tile <= sim::kMaxPixel;
}

template <class Id>
bool read_runs(const Numbers& runs, std::size_t total, std::size_t ids, std::vector<Id>& cells) {
  if (runs.size() % 2 != 0) return false;
  for (std::size_t at = 0; at < runs.size(); at += 2) {
    if (runs[at] > total - cells.size() || runs[at + 1] >= ids) return false;
    cells.insert(cells.end(), runs[at], static_cast<Id>(runs[at + 1]));
  }
  return cells.size() == total;
}

bool take_memory(std::uint64_t count, std::uint64_t each, std::size_t& bytes_left) {
  if (count > bytes_left / each) return false;
  bytes_left -= static_cast<std::size_t>(count * each);
  return true;
}

}  // namespace

void write_map(const sim::TileMap& map, std::string& out) {
  using Fields = schema::TileMap;
  wire::Writer writer{out};
  writer.write(Fields::tile_width, map.tile.width);
  writer.write(Fields::tile_height, map.tile.height);
  writer.write(Fields::first_column, map.first.column);
  writer.write(Fields::first_row, map.first.row);
  writer.write(Fields::columns, map.columns);
  writer.write(Fields::rows, map.rows);
  for (const sim::TileKind& kind : map.kinds) {
    writer.nest(Fields::kinds, [&] { write_kind(kind, out); });
  }
  for (const sim::Shape& shape : map.shapes) {
    writer.nest(Fields::shapes, [&] { writer.write(schema::Shape::spans, spans_of(shape)); });
  }
  writer.write(Fields::runs, runs_of(map.cells));
  for (const sim::Point spawn : map.spawns) {
    writer.nest(Fields::spawns, [&] {
      writer.write(schema::Point::x, spawn.x);
      writer.write(schema::Point::y, spawn.y);
    });
  }
  writer.write(Fields::area_runs, runs_of(map.areas));
}

std::optional<sim::TileMap> read_map(std::string_view bytes, std::size_t areas,
                                     std::size_t& bytes_left) {
  using Fields = schema::TileMap;
  sim::TileMap map{.tile = {}, .kinds = {}};
  std::vector<std::string_view> kinds;
  std::vector<std::string_view> shapes;
  Numbers runs;
  Numbers area_runs;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::tile_width, map.tile.width);
    in.read(Fields::tile_height, map.tile.height);
    in.read(Fields::first_column, map.first.column);
    in.read(Fields::first_row, map.first.row);
    in.read(Fields::columns, map.columns);
    in.read(Fields::rows, map.rows);
    in.read(Fields::kinds, kinds);
    in.read(Fields::shapes, shapes);
    in.read(Fields::runs, runs);
    in.read(Fields::area_runs, area_runs);
    const auto spawn = in.get(Fields::spawns);
    if (spawn && !read_spawn(*spawn, map.spawns.emplace_back())) return std::nullopt;
  }
  if (!in.ok() || !axis_fits(map.first.column, map.columns, map.tile.width) ||
      !axis_fits(map.first.row, map.rows, map.tile.height)) {
    return std::nullopt;
  }
  const std::int64_t shape_bytes = std::int64_t{map.tile.height} * (map.tile.width / 8 + 8);
  const std::int64_t cells = std::int64_t{map.columns} * map.rows;
  if (!take_memory(cells, sizeof(sim::TileKindId) + sizeof(sim::AreaId), bytes_left) ||
      !take_memory(shapes.size(), shape_bytes, bytes_left)) {
    return std::nullopt;
  }
  for (const std::string_view entry : shapes) {
    std::optional<sim::Shape> shape = read_shape(entry, map.tile);
    if (!shape) return std::nullopt;
    map.shapes.push_back(std::move(*shape));
  }
  for (const std::string_view entry : kinds) {
    std::optional<sim::TileKind> kind = read_kind(entry, map);
    if (!kind) return std::nullopt;
    map.kinds.push_back(std::move(*kind));
  }
  const auto total = static_cast<std::size_t>(cells);
  if (!read_runs(runs, total, map.kinds.size(), map.cells) ||
      (!area_runs.empty() && !read_runs(area_runs, total, areas, map.areas))) {
    return std::nullopt;
  }
  return map;
}

}  // namespace sidestep::protocol
