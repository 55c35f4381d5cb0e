#include <limits>

#include "protocol/proto/schema.hpp"
#include "protocol/snapshots/entity_state.hpp"
#include "protocol/values/value_codec.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/worlds/world_data.hpp"

namespace sidestep::protocol {
namespace {

using Numbers = std::vector<std::uint32_t>;
using Parts = std::vector<std::string_view>;

/// Of levels, of kinds of entity and of areas, each.
constexpr std::size_t kMostWorldIds = std::numeric_limits<std::uint16_t>::max() + 1;
constexpr sim::Range kHeadings{0, schema::HEADING_WEST};

/// A message whose fields may be asked for in any order, so that each is judged as it is read.
/// Every question is a pass over the bytes, which would be too slow for a packet.
struct WorldMessage {
  bool& sound;  ///< Shared by all the messages of a world. Any fault in one clears it.
  wire::Submessage fields;

  /// Gives whether the world is still sound.
  bool require(bool holds) const { return sound = sound && holds; }

  /// Zero or empty if it is absent.
  template <class Out>
  [[nodiscard, gnu::noinline]] Out get(auto field) const {
    Out out{};
    wire::Reader in{fields.bytes()};
    while (in.next()) in.read(field, out);
    require(in.ok());
    return out;
  }

  [[nodiscard]] bool has(auto field) const {
    return get<std::optional<std::int64_t>>(field).has_value();
  }

  /// It must be in `range`, and fit the type. Zero after any fault.
  template <class Number = int>
  [[nodiscard]] Number number(auto field, sim::Range range = {}) const {
    const auto wide = get<std::int64_t>(field);
    const auto narrow = static_cast<Number>(wide);
    const bool fits = range.holds(wide) && static_cast<std::int64_t>(narrow) == wide;
    return require(fits) ? narrow : Number{};
  }

  [[nodiscard]] WorldMessage part(wire::MessageField field) const {
    return {sound, get<wire::Submessage>(field)};
  }

  /// What `read` makes of each of a field's messages, up to the first fault.
  [[nodiscard]] auto list(wire::MessagesField field, auto read) const {
    std::vector<decltype(read(*this))> items;
    for (const std::string_view bytes : get<Parts>(field)) {
      WorldMessage item{sound};
      item.fields.append(bytes);
      if (sound) items.push_back(read(item));
    }
    return items;
  }

  [[nodiscard]] std::size_t count(wire::MessagesField field) const {
    return get<Parts>(field).size();
  }
};

sim::Table read_properties(const WorldMessage& in, wire::MessagesField field) {
  sim::Table properties;
  for (const std::string_view entry : in.get<Parts>(field)) {
    in.require(decode_property(entry, properties) == Decoded::kOk);
  }
  return properties;
}

sim::HeadingSet read_headings(const WorldMessage& in, wire::Field<wire::Type::kUint32> field) {
  return {static_cast<std::uint8_t>(in.get<std::uint32_t>(field) & 15)};
}

template <class Fields>
sim::Point read_point(const WorldMessage& in) {
  return {in.number(Fields::x, kCoordinates), in.number(Fields::y, kCoordinates)};
}

// Tiles

// Of the members of a `oneof`, the last to come is the one.
sim::TileBehaviour read_behaviour(const WorldMessage& kind) {
  sim::TileBehaviour behaviour;
  for (wire::Reader member{kind.fields.bytes()}; member.next();) {
    WorldMessage in{kind.sound};
    if (member.read(schema::TileKind::redirect, in.fields)) {
      behaviour = sim::Redirect{in.number<sim::Heading>(schema::Redirect::heading, kHeadings),
                                in.number(schema::Redirect::distance, kDistances)};
    } else if (member.read(schema::TileKind::teleport, in.fields)) {
      auto& teleport = behaviour.emplace<sim::Teleport>();
      teleport.to = read_point<schema::Teleport>(in);
      const auto level = schema::Teleport::level;
      if (in.has(level)) teleport.level = in.number<sim::LevelId>(level);
    } else if (member.read(schema::TileKind::conveyor, in.fields)) {
      behaviour = sim::Conveyor{in.number<sim::Heading>(schema::Conveyor::heading, kHeadings),
                                {in.get<std::int64_t>(schema::Conveyor::speed)}};
    }
  }
  return behaviour;
}

/// `map` has its tile's size and its shapes already.
sim::TileKind read_tile_kind(const WorldMessage& in, const sim::TileMap& map) {
  using Fields = schema::TileKind;
  const WorldMessage ramp = in.part(Fields::ramp);
  sim::TileKind kind{.name = in.get<std::string>(Fields::name),
                     .solid = in.get<bool>(Fields::solid),
                     .no_entry = read_headings(in, Fields::no_entry),
                     .no_exit = read_headings(in, Fields::no_exit),
                     .behaviour = read_behaviour(in),
                     .layers = in.get<sim::LayerSet>(Fields::layers),
                     .properties = read_properties(in, Fields::properties),
                     .floor_height = in.number(Fields::floor_height,
                                               {-sim::kMaxFloorHeight, sim::kMaxFloorHeight}),
                     .ramp = {ramp.number<sim::Heading>(schema::Ramp::heading, kHeadings),
                              ramp.number(schema::Ramp::rise, {0, sim::kMaxFloorHeight})},
                     .ladder = in.get<bool>(Fields::ladder),
                     .water = in.get<bool>(Fields::water)};
  const sim::Range shapes{0, std::ssize(map.shapes)};
  if (const int shape = in.number(Fields::shape, shapes)) kind.shape = shape - 1;
  if (const int shape = in.number(Fields::one_way_shape, shapes)) kind.one_way_shape = shape - 1;
  if (in.has(Fields::one_way_top)) {
    kind.one_way_top = in.number(Fields::one_way_top, {0, map.tile.height - 1});
  }
  if (in.has(Fields::grip)) kind.grip.raw = in.number(Fields::grip, {0, sim::kMaxGrip.raw});
  if (in.has(Fields::pace)) kind.pace.raw = in.number(Fields::pace, {1, sim::kMaxPace.raw});
  return kind;
}

sim::Shape read_shape(const WorldMessage& in, sim::Size tile) {
  const auto spans = in.get<Numbers>(schema::Shape::spans);
  sim::Shape shape{tile};
  if (!in.require(spans.size() % 3 == 0)) return shape;
  for (std::size_t at = 0; at < spans.size(); at += 3) {
    const std::int64_t y = spans[at];
    const std::int64_t x = spans[at + 1];
    const std::int64_t end = x + spans[at + 2];
    if (!in.require(y < tile.height && end <= tile.width)) break;
    shape.fill(
        {static_cast<int>(x), static_cast<int>(y), static_cast<int>(end), static_cast<int>(y + 1)});
  }
  return shape;
}

bool axis_fits(std::int64_t first, std::int64_t count, std::int64_t tile) {
  return count > 0 && first * tile >= -sim::kMaxPixel && (first + count) * tile <= sim::kMaxPixel;
}

bool take_memory(std::uint64_t count, std::uint64_t each, std::size_t& bytes_left) {
  if (count > bytes_left / each) return false;
  bytes_left -= static_cast<std::size_t>(count * each);
  return true;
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

/// `areas` is how many the game has. The map's memory is taken from `bytes_left`.
sim::TileMap read_tile_map(const WorldMessage& in, std::size_t areas, std::size_t& bytes_left) {
  using Fields = schema::TileMap;
  sim::TileMap map{
      .tile = {in.number(Fields::tile_width, kLengths), in.number(Fields::tile_height, kLengths)},
      .first = {in.number(Fields::first_column), in.number(Fields::first_row)},
      .columns = in.number(Fields::columns),
      .rows = in.number(Fields::rows),
      .spawns = in.list(Fields::spawns, read_point<schema::Point>)};
  const std::int64_t shape_bytes = std::int64_t{map.tile.height} * (map.tile.width / 8 + 8);
  const std::int64_t cells = std::int64_t{map.columns} * map.rows;
  if (!in.require(axis_fits(map.first.column, map.columns, map.tile.width) &&
                  axis_fits(map.first.row, map.rows, map.tile.height)) ||
      !in.require(take_memory(cells, sizeof(sim::TileKindId) + sizeof(sim::AreaId), bytes_left) &&
                  take_memory(in.count(Fields::shapes), shape_bytes, bytes_left))) {
    return map;
  }
  map.shapes = in.list(Fields::shapes, [&](const auto& one) { return read_shape(one, map.tile); });
  map.kinds = in.list(Fields::kinds, [&](const auto& one) { return read_tile_kind(one, map); });
  const auto total = static_cast<std::size_t>(cells);
  const auto area_runs = in.get<Numbers>(Fields::area_runs);
  in.require(read_runs(in.get<Numbers>(Fields::runs), total, map.kinds.size(), map.cells) &&
             (area_runs.empty() || read_runs(area_runs, total, areas, map.areas)));
  return map;
}

// Sectors

sim::sectors::MapLine read_line(const WorldMessage& in) {
  using Fields = schema::Line;
  const auto vertex = [&](auto x, auto y) {
    const int south = in.number(y, {-INT16_MAX, -INT16_MIN});
    return sim::sectors::Vertex{in.number<std::int16_t>(x), static_cast<std::int16_t>(-south)};
  };
  return {
      .from = vertex(Fields::x1, Fields::y1),
      .to = vertex(Fields::x2, Fields::y2),
      .front = in.get<std::uint32_t>(Fields::front),
      .back = in.has(Fields::back) ? in.get<std::uint32_t>(Fields::back) : sim::sectors::kNoSector,
      .flags = in.number<std::uint16_t>(Fields::flags),
      .special = in.number<std::uint16_t>(Fields::special),
      .tag = in.number<std::uint16_t>(Fields::tag)};
}

sim::sectors::MapSector read_sector(const WorldMessage& in) {
  using Fields = schema::Sector;
  return {.floor = in.number<std::int16_t>(Fields::floor),
          .ceiling = in.number<std::int16_t>(Fields::ceiling),
          .light = in.number<std::uint8_t>(Fields::light),
          .special = in.number<std::uint16_t>(Fields::special),
          .tag = in.number<std::uint16_t>(Fields::tag),
          .floor_texture = in.get<std::string>(Fields::floor_texture)};
}

// The game

/// `game` has its kind and its areas already.
sim::Level read_level(const WorldMessage& in, const sim::Game& game, std::size_t& bytes_left) {
  sim::Level level{in.get<std::string>(schema::Level::name),
                   std::make_shared<const sim::TileMap>(
                       read_tile_map(in.part(schema::Level::map), game.areas.size(), bytes_left))};
  const WorldMessage sectors = in.part(schema::Level::sectors);
  in.require(static_cast<bool>(sectors.fields) == (game.kind == sim::WorldKind::kSectors));
  if (!sectors.fields) return level;
  level.sectors = std::make_shared<const sim::SectorMap>(
      sim::SectorMap{sectors.list(schema::SectorMap::lines, read_line),
                     sectors.list(schema::SectorMap::sectors, read_sector)});
  if (!in.require(!sim::sectors::find_fault(*level.sectors))) return level;
  // Two lines that are far apart make a blockmap of megabytes.
  const auto grid = sim::sectors::LineBlockmap::Grid::over(level.sectors->lines);
  in.require(take_memory(grid.size(), sizeof(std::uint32_t), bytes_left));
  return level;
}

sim::AreaKind read_area(const WorldMessage& in) {
  return {in.get<std::string>(schema::Area::name), read_properties(in, schema::Area::properties)};
}

sim::ReadyMade read_ready_made(const WorldMessage& in) {
  using Fields = schema::EntityKind;
  using Channel = std::optional<std::string_view>;
  sim::ReadyMade made{read_headings(in, Fields::no_entry), read_headings(in, Fields::no_exit)};
  if (in.get<bool>(Fields::pushable)) made.pushable.emplace();
  if (in.get<bool>(Fields::pickup)) made.pickup.emplace();
  if (const auto channel = in.get<Channel>(Fields::plate)) made.plate.emplace().channel = *channel;
  if (const auto channel = in.get<Channel>(Fields::door)) made.door.emplace().channel = *channel;
  if (in.get<bool>(Fields::wanders)) made.wander.emplace();
  if (in.get<bool>(Fields::follows)) made.follow.emplace();
  if (in.get<bool>(Fields::flees)) made.flee.emplace();
  if (in.get<bool>(Fields::platform)) made.platform.emplace();
  return made;
}

sim::Lips read_lips(const WorldMessage& kind) {
  const auto sizes = kind.get<Numbers>(schema::EntityKind::lips);
  sim::Lips lips;
  for (const std::uint32_t size : sizes) kind.require(kDistances.holds(size));
  if (!kind.require(sizes.size() == 2 * lips.edges.size())) return lips;
  for (std::size_t edge = 0; edge < lips.edges.size(); ++edge) {
    lips.edges[edge] = {static_cast<int>(sizes[2 * edge]), static_cast<int>(sizes[2 * edge + 1])};
  }
  return lips;
}

sim::EntityKind read_entity_kind(const WorldMessage& in) {
  using Fields = schema::EntityKind;
  return {in.get<std::string>(Fields::name),
          {.size = {in.number(Fields::width, kLengths), in.number(Fields::height, kLengths)},
           .solid = in.get<bool>(Fields::solid),
           .lips = read_lips(in),
           .speed = {in.get<std::int64_t>(Fields::speed)},
           .depth = in.number(Fields::depth, kDistances),
           .step_height = in.number(Fields::step_height, kDistances),
           .one_way = in.get<bool>(Fields::one_way)},
          read_ready_made(in),
          {},
          read_properties(in, Fields::properties)};
}

Abilities read_abilities(const WorldMessage& kind) {
  const WorldMessage in = kind.part(schema::EntityKind::character);
  return {in.number(schema::Character::max_health, {0, sim::kMaxHealth}),
          in.get<std::uint32_t>(schema::Character::buttons),
          in.number(schema::Character::reach, kDistances),
          in.get<Numbers>(schema::Character::cooldown_ticks)};
}

sim::Game read_game(const WorldMessage& in, std::size_t bytes_left) {
  using Fields = schema::WorldData;
  for (const auto field : {Fields::levels, Fields::entity_kinds, Fields::areas}) {
    in.require(sim::Range{1, kMostWorldIds}.holds(in.count(field)));
  }
  sim::Game game{.start_level = in.number<sim::LevelId>(Fields::start_level),
                 .areas = in.list(Fields::areas, read_area),
                 .entity_kinds = in.list(Fields::entity_kinds, read_entity_kind),
                 .layer_names = in.get<std::vector<std::string>>(Fields::layers),
                 .kind = in.number<sim::WorldKind>(Fields::kind, {0, schema::WORLD_KIND_SECTORS}),
                 .tick_rate = in.number(Fields::tick_rate, kLengths)};
  game.levels =
      in.list(Fields::levels, [&](const auto& one) { return read_level(one, game, bytes_left); });
  in.require(game.start_level < game.levels.size());
  return game;
}

}  // namespace

[[gnu::cold]] std::optional<WorldData> decode_world(std::string_view bytes, std::size_t max_bytes) {
  using Fields = schema::WorldData;
  if (bytes.size() > max_bytes) return std::nullopt;
  bool sound = true;
  WorldMessage in{sound};
  in.fields.append(bytes);
  WorldData world{
      .game = std::make_shared<const sim::Game>(read_game(in, max_bytes)),
      .view = {in.number(Fields::view_width, kLengths), in.number(Fields::view_height, kLengths)},
      .rules = std::make_shared<const std::string>(in.get<std::string>(Fields::rules)),
      .move_states = in.get<std::vector<std::string>>(Fields::move_states),
      .action_states = in.get<std::vector<std::string>>(Fields::action_states),
      .abilities = in.list(Fields::entity_kinds, read_abilities)};
  if (!sound) return std::nullopt;
  world.tick_rate = world.game->tick_rate;
  for (const sim::Level& level : world.game->levels) {
    if (level.sectors)
      world.layouts.push_back(std::make_shared<sim::sectors::Layout>(level.sectors));
  }
  return world;
}

}  // namespace sidestep::protocol
