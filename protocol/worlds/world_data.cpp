#include "protocol/worlds/world_data.hpp"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <sodium.h>

#include <array>
#include <limits>

#include "protocol/proto/world.pb.h"
#include "protocol/values/value_codec.hpp"
#include "protocol/worlds/entity_kind_codec.hpp"
#include "protocol/worlds/public_game.hpp"
#include "protocol/worlds/sector_map_codec.hpp"
#include "protocol/worlds/tile_map_codec.hpp"
#include "sim/characters/appearance.hpp"
#include "sim/core/intent.hpp"
#include "sim/predict/payloads.hpp"

namespace sidestep::protocol {
namespace {

/// Protobuf's maps otherwise come out in an order that differs between processes, and so would the
/// hash.
std::string serialise_in_order(const v1::WorldData& data) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink{&bytes};
    google::protobuf::io::CodedOutputStream stream{&sink};
    stream.SetSerializationDeterministic(true);
    data.SerializeToCodedStream(&stream);
  }
  return bytes;
}

static_assert(static_cast<int>(sim::WorldKind::kSideView) == v1::WORLD_KIND_SIDE_VIEW &&
              static_cast<int>(sim::WorldKind::kIsometric) == v1::WORLD_KIND_ISOMETRIC &&
              static_cast<int>(sim::WorldKind::kSectors) == v1::WORLD_KIND_SECTORS);

std::optional<sim::Level> read_level(const v1::Level& data, const sim::Game& game,
                                     std::size_t& bytes_left) {
  std::optional<sim::TileMap> map = read_map(data.map(), game.areas.size(), bytes_left);
  if (!map || data.has_sectors() != (game.kind == sim::WorldKind::kSectors)) return std::nullopt;
  sim::Level level{data.name(), std::make_shared<const sim::TileMap>(std::move(*map))};
  if (!data.has_sectors()) return level;

  std::optional<sim::SectorMap> sectors = read_sector_map(data.sectors());
  if (!sectors) return std::nullopt;
  level.sectors = std::make_shared<const sim::SectorMap>(std::move(*sectors));
  return level;
}

bool read_characters(const v1::WorldData& data, WorldData& world) {
  world.move_states.assign(data.move_states().begin(), data.move_states().end());
  world.action_states.assign(data.action_states().begin(), data.action_states().end());
  for (const v1::EntityKind& kind : data.entity_kinds()) {
    const v1::Character& character = kind.character();
    if (character.max_health() > sim::kMaxHealth || character.reach() > sim::kMaxPixel)
      return false;
    world.abilities.push_back({static_cast<int>(character.max_health()), character.buttons(),
                               static_cast<int>(character.reach())});
  }
  return true;
}

std::optional<sim::Game> read_game(const v1::WorldData& data, std::size_t bytes_left) {
  for (const int count : {data.levels_size(), data.entity_kinds_size(), data.areas_size()}) {
    if (count == 0 || count - 1 > std::numeric_limits<std::uint16_t>::max()) return std::nullopt;
  }
  if (data.start_level() >= static_cast<std::uint32_t>(data.levels_size())) return std::nullopt;
  if (!v1::WorldKind_IsValid(data.kind())) return std::nullopt;
  sim::Game game{.start_level = static_cast<sim::LevelId>(data.start_level()),
                 .areas = {},
                 .entity_kinds = {},
                 .layer_names = {data.layers().begin(), data.layers().end()},
                 .kind = static_cast<sim::WorldKind>(data.kind()),
                 .tick_rate = static_cast<int>(data.tick_rate())};
  for (const v1::Area& area : data.areas()) {
    std::optional<sim::Table> properties = read_fields(area.properties());
    if (!properties) return std::nullopt;
    game.areas.push_back({area.name(), std::move(*properties)});
  }
  for (const v1::EntityKind& entry : data.entity_kinds()) {
    std::optional<sim::EntityKind> kind = read_entity_kind(entry);
    if (!kind) return std::nullopt;
    game.entity_kinds.push_back(std::move(*kind));
  }
  for (const v1::Level& entry : data.levels()) {
    std::optional<sim::Level> level = read_level(entry, game, bytes_left);
    if (!level) return std::nullopt;
    game.levels.push_back(std::move(*level));
  }
  return game;
}

}  // namespace

std::string encode_world(const WorldData& world) {
  const sim::Game game = public_game(*world.game);
  v1::WorldData data;
  for (const sim::Level& level : game.levels) {
    v1::Level& out = *data.add_levels();
    out.set_name(level.name);
    write_map(*level.map, *out.mutable_map());
    if (level.sectors) write_sector_map(*level.sectors, *out.mutable_sectors());
  }
  for (std::size_t id = 0; id < game.entity_kinds.size(); ++id) {
    write_entity_kind(game, static_cast<sim::EntityKindId>(id), *data.add_entity_kinds());
  }
  for (const sim::AreaKind& area : game.areas) {
    v1::Area& out = *data.add_areas();
    out.set_name(area.name);
    std::string properties;
    encode_properties(v1::Area::kPropertiesFieldNumber, area.properties, properties);
    out.MergeFromString(properties);
  }
  data.mutable_layers()->Assign(game.layer_names.begin(), game.layer_names.end());
  for (const std::string_view name : sim::kButtonNames) data.add_buttons(std::string{name});
  for (const std::string_view name : sim::move_state_names()) {
    data.add_move_states(std::string{name});
  }
  for (const std::string_view name : sim::action_state_names()) {
    data.add_action_states(std::string{name});
  }
  data.set_kind(static_cast<v1::WorldKind>(game.kind));
  data.set_start_level(game.start_level);
  data.set_tick_rate(world.tick_rate);
  data.set_view_width(world.view.width);
  data.set_view_height(world.view.height);
  data.set_rules(sim::pack_rules({game, world.tick_rate}));
  return serialise_in_order(data);
}

std::optional<WorldData> decode_world(std::string_view bytes, std::size_t max_bytes) {
  v1::WorldData data;
  if (bytes.size() > max_bytes ||
      !data.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return std::nullopt;
  }
  for (const std::uint32_t number : {data.view_width(), data.view_height(), data.tick_rate()}) {
    if (number == 0 || number > sim::kMaxPixel) return std::nullopt;
  }
  std::optional<sim::Game> game = read_game(data, max_bytes);
  if (!game) return std::nullopt;
  WorldData world{
      .game = std::make_shared<const sim::Game>(std::move(*game)),
      .tick_rate = static_cast<int>(data.tick_rate()),
      .view = {static_cast<int>(data.view_width()), static_cast<int>(data.view_height())},
      .rules = std::make_shared<const std::string>(data.rules())};
  if (!read_characters(data, world)) return std::nullopt;
  for (const sim::Level& level : world.game->levels) {
    if (level.sectors)
      world.layouts.push_back(std::make_shared<sim::sectors::Layout>(level.sectors));
  }
  return world;
}

std::string hash_world(std::string_view bytes) {
  std::array<unsigned char, 16> hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                     bytes.size(), nullptr, 0);
  std::array<char, 2 * hash.size() + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), hash.data(), hash.size());
}

}  // namespace sidestep::protocol
