#include <limits>

#include "protocol/proto/schema.hpp"
#include "protocol/values/value_codec.hpp"
#include "protocol/wire/reader.hpp"
#include "protocol/worlds/entity_kind_codec.hpp"
#include "protocol/worlds/sector_map_codec.hpp"
#include "protocol/worlds/tile_map_codec.hpp"
#include "protocol/worlds/world_data.hpp"

namespace sidestep::protocol {
namespace {

/// Of levels, of kinds of entity and of areas, each.
constexpr std::size_t kMostWorldIds = std::numeric_limits<std::uint16_t>::max() + 1;

/// A WorldData's repeated messages, which can be judged only once the rest is known.
struct WorldParts {
  std::vector<std::string_view> levels;
  std::vector<std::string_view> entity_kinds;
  std::vector<std::string_view> areas;
};

bool read_outline(std::string_view bytes, WorldData& world, sim::Game& game, WorldParts& parts) {
  using Fields = schema::WorldData;
  std::uint32_t start_level = 0;
  int kind = 0;
  std::string_view rules;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::levels, parts.levels);
    in.read(Fields::entity_kinds, parts.entity_kinds);
    in.read(Fields::tick_rate, world.tick_rate);
    in.read(Fields::view_width, world.view.width);
    in.read(Fields::view_height, world.view.height);
    in.read(Fields::areas, parts.areas);
    in.read(Fields::layers, game.layer_names);
    in.read(Fields::start_level, start_level);
    in.read(Fields::rules, rules);
    in.read(Fields::kind, kind);
    in.read(Fields::move_states, world.move_states);
    in.read(Fields::action_states, world.action_states);
  }
  world.rules = std::make_shared<const std::string>(rules);
  game.start_level = static_cast<sim::LevelId>(start_level);
  game.kind = static_cast<sim::WorldKind>(kind);
  game.tick_rate = world.tick_rate;

  for (const int number : {world.view.width, world.view.height, world.tick_rate}) {
    if (number <= 0 || number > sim::kMaxPixel) return false;
  }
  for (const auto* list : {&parts.levels, &parts.entity_kinds, &parts.areas}) {
    if (list->empty() || list->size() > kMostWorldIds) return false;
  }
  return in.ok() && start_level < parts.levels.size() && kind >= 0 &&
         kind <= schema::WORLD_KIND_SECTORS;
}

bool read_area(std::string_view bytes, sim::AreaKind& area) {
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(schema::Area::name, area.name);
    const auto property = in.get(schema::Area::properties);
    if (property && decode_property(*property, area.properties) != Decoded::kOk) return false;
  }
  return in.ok();
}

/// Adds it to `game`, which has its areas already.
bool read_level(std::string_view bytes, sim::Game& game, std::size_t& bytes_left) {
  sim::Level& level = game.levels.emplace_back();
  wire::Submessage tiles;
  wire::Submessage lines;
  wire::Reader in{bytes};
  while (in.next()) {
    in.read(schema::Level::name, level.name);
    in.read(schema::Level::map, tiles);
    in.read(schema::Level::sectors, lines);
  }
  if (!in.ok() || static_cast<bool>(lines) != (game.kind == sim::WorldKind::kSectors)) return false;
  std::optional<sim::TileMap> map = read_map(tiles.bytes(), game.areas.size(), bytes_left);
  if (!map) return false;
  level.map = std::make_shared<const sim::TileMap>(std::move(*map));
  if (!lines) return true;

  std::optional<sim::SectorMap> sectors = read_sector_map(lines.bytes());
  if (sectors) level.sectors = std::make_shared<const sim::SectorMap>(std::move(*sectors));
  return sectors.has_value();
}

}  // namespace

std::optional<WorldData> decode_world(std::string_view bytes, std::size_t max_bytes) {
  WorldData world;
  sim::Game game{.areas = {}, .entity_kinds = {}, .layer_names = {}};
  WorldParts parts;
  if (bytes.size() > max_bytes || !read_outline(bytes, world, game, parts)) return std::nullopt;
  for (const std::string_view area : parts.areas) {
    if (!read_area(area, game.areas.emplace_back())) return std::nullopt;
  }
  for (const std::string_view kind : parts.entity_kinds) {
    if (!read_entity_kind(kind, game.entity_kinds.emplace_back(), world.abilities.emplace_back())) {
      return std::nullopt;
    }
  }
  for (const std::string_view level : parts.levels) {
    if (!read_level(level, game, max_bytes)) return std::nullopt;
    if (const auto& sectors = game.levels.back().sectors) {
      world.layouts.push_back(std::make_shared<sim::sectors::Layout>(sectors));
    }
  }
  world.game = std::make_shared<const sim::Game>(std::move(game));
  return world;
}

}  // namespace sidestep::protocol
