#include "protocol/worlds/tile_map_codec.hpp"

#include <algorithm>
#include <limits>

#include "protocol/snapshots/entity_state.hpp"
#include "protocol/values/value_codec.hpp"

namespace sidestep::protocol {
namespace {

void write_point(sim::Point point, v1::Point& out) {
  out.set_x(point.x);
  out.set_y(point.y);
}

void write_ground(const sim::TileKind& kind, v1::TileKind& out) {
  out.set_floor_height(kind.floor_height);
  if (kind.ramp != sim::Ramp{}) {
    out.mutable_ramp()->set_heading(static_cast<v1::Heading>(kind.ramp.heading));
    out.mutable_ramp()->set_rise(kind.ramp.rise);
  }
  if (kind.one_way_top) out.set_one_way_top(*kind.one_way_top);
  out.set_ladder(kind.ladder);
  out.set_water(kind.water);
  if (kind.grip != sim::kUsualGrip) out.set_grip(static_cast<std::uint32_t>(kind.grip.raw));
}

void write_kind(const sim::TileKind& kind, v1::TileKind& out) {
  out.set_name(kind.name);
  out.set_solid(kind.solid);
  out.set_shape(kind.shape ? *kind.shape + 1 : 0);
  out.set_one_way_shape(kind.one_way_shape ? *kind.one_way_shape + 1 : 0);
  out.set_no_entry(kind.no_entry.bits);
  out.set_no_exit(kind.no_exit.bits);
  if (const auto* redirect = std::get_if<sim::Redirect>(&kind.behaviour)) {
    out.mutable_redirect()->set_heading(static_cast<v1::Heading>(redirect->heading));
    out.mutable_redirect()->set_distance(redirect->distance);
  } else if (const auto* teleport = std::get_if<sim::Teleport>(&kind.behaviour)) {
    out.mutable_teleport()->set_x(teleport->to.x);
    out.mutable_teleport()->set_y(teleport->to.y);
    if (teleport->level) out.mutable_teleport()->set_level(*teleport->level);
  } else if (const auto* conveyor = std::get_if<sim::Conveyor>(&kind.behaviour)) {
    out.mutable_conveyor()->set_heading(static_cast<v1::Heading>(conveyor->heading));
    out.mutable_conveyor()->set_speed(conveyor->speed.raw);
  }
  out.set_layers(kind.layers);
  std::string properties;
  encode_properties(v1::TileKind::kPropertiesFieldNumber, kind.properties, properties);
  out.MergeFromString(properties);
  write_ground(kind, out);
}

using Runs = google::protobuf::RepeatedField<std::uint32_t>;

template <class Id>
void write_runs(const std::vector<Id>& cells, Runs& out) {
  for (auto run = cells.begin(); run != cells.end();) {
    const auto end = std::find_if(run, cells.end(), [&](Id id) { return id != *run; });
    out.Add(static_cast<std::uint32_t>(end - run));
    out.Add(*run);
    run = end;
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

bool read_ground(const v1::TileKind& data, sim::Size tile, sim::TileKind& kind) {
  if (data.floor_height() < -sim::kMaxFloorHeight || data.floor_height() > sim::kMaxFloorHeight ||
      !v1::Heading_IsValid(data.ramp().heading()) || data.ramp().rise() > sim::kMaxFloorHeight ||
      data.one_way_top() >= static_cast<std::uint32_t>(tile.height) ||
      data.grip() > sim::kMaxGrip.raw) {
    return false;
  }
  kind.floor_height = data.floor_height();
  kind.ramp = {static_cast<sim::Heading>(data.ramp().heading()),
               static_cast<int>(data.ramp().rise())};
  if (data.has_one_way_top()) kind.one_way_top = static_cast<int>(data.one_way_top());
  kind.ladder = data.ladder();
  kind.water = data.water();
  if (data.has_grip()) kind.grip = {data.grip()};
  return true;
}

std::optional<sim::TileKind> read_kind(const v1::TileKind& data, std::size_t shapes) {
  std::optional<sim::Table> properties = read_fields(data.properties());
  if (!properties || data.shape() > shapes || data.one_way_shape() > shapes) return std::nullopt;
  sim::TileKind kind{.name = data.name(),
                     .solid = data.solid(),
                     .no_entry = {static_cast<std::uint8_t>(data.no_entry() & 15)},
                     .no_exit = {static_cast<std::uint8_t>(data.no_exit() & 15)},
                     .layers = data.layers(),
                     .properties = std::move(*properties)};
  if (data.shape() > 0) kind.shape = data.shape() - 1;
  if (data.one_way_shape() > 0) kind.one_way_shape = data.one_way_shape() - 1;
  if (data.has_redirect()) {
    const v1::Redirect& redirect = data.redirect();
    if (!v1::Heading_IsValid(redirect.heading()) || redirect.distance() > sim::kMaxPixel) {
      return std::nullopt;
    }
    kind.behaviour = sim::Redirect{static_cast<sim::Heading>(redirect.heading()),
                                   static_cast<int>(redirect.distance())};
  } else if (data.has_teleport()) {
    const sim::Point to{data.teleport().x(), data.teleport().y()};
    if (!in_world(to) || data.teleport().level() > std::numeric_limits<sim::LevelId>::max()) {
      return std::nullopt;
    }
    auto& teleport = kind.behaviour.emplace<sim::Teleport>(sim::Teleport{to});
    if (data.teleport().has_level())
      teleport.level = static_cast<sim::LevelId>(data.teleport().level());
  } else if (data.has_conveyor()) {
    if (!v1::Heading_IsValid(data.conveyor().heading())) return std::nullopt;
    kind.behaviour = sim::Conveyor{static_cast<sim::Heading>(data.conveyor().heading()),
                                   {data.conveyor().speed()}};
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

template <class Id>
bool read_runs(const Runs& runs, std::size_t total, std::size_t ids, std::vector<Id>& cells) {
  if (runs.size() % 2 != 0) return false;
  for (int at = 0; at < runs.size(); at += 2) {
    if (runs[at] > total - cells.size() || runs[at + 1] >= ids) return false;
    cells.insert(cells.end(), runs[at], static_cast<Id>(runs[at + 1]));
  }
  return cells.size() == total;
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
  write_runs(map.cells, *out.mutable_runs());
  write_runs(map.areas, *out.mutable_area_runs());
  for (const sim::Point spawn : map.spawns) write_point(spawn, *out.add_spawns());
}

std::optional<sim::TileMap> read_map(const v1::TileMap& data, std::size_t areas,
                                     std::size_t& bytes_left) {
  if (!axis_fits(data.first_column(), data.columns(), data.tile_width()) ||
      !axis_fits(data.first_row(), data.rows(), data.tile_height())) {
    return std::nullopt;
  }
  const std::uint64_t shape_bytes = std::uint64_t{data.tile_height()} * (data.tile_width() / 8 + 8);
  const std::uint64_t cells = std::uint64_t{data.columns()} * data.rows();
  const auto take = [&](std::uint64_t count, std::uint64_t each) {
    if (count > bytes_left / each) return false;
    bytes_left -= count * each;
    return true;
  };
  if (!take(cells, sizeof(sim::TileKindId) + sizeof(sim::AreaId)) ||
      !take(data.shapes_size(), shape_bytes)) {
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
    if (!kind || !read_ground(entry, map.tile, *kind)) return std::nullopt;
    map.kinds.push_back(std::move(*kind));
  }
  for (const v1::Point& spawn : data.spawns()) {
    if (!in_world({spawn.x(), spawn.y()})) return std::nullopt;
    map.spawns.push_back({spawn.x(), spawn.y()});
  }
  if (!read_runs(data.runs(), cells, map.kinds.size(), map.cells) ||
      (!data.area_runs().empty() && !read_runs(data.area_runs(), cells, areas, map.areas))) {
    return std::nullopt;
  }
  return map;
}

}  // namespace sidestep::protocol
