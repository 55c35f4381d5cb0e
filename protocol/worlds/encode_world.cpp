#include <sodium.h>

#include <array>

#include "protocol/proto/schema.hpp"
#include "protocol/values/value_codec.hpp"
#include "protocol/wire/writer.hpp"
#include "protocol/worlds/entity_kind_codec.hpp"
#include "protocol/worlds/public_game.hpp"
#include "protocol/worlds/sector_map_codec.hpp"
#include "protocol/worlds/tile_map_codec.hpp"
#include "protocol/worlds/world_data.hpp"
#include "sim/characters/appearance.hpp"
#include "sim/core/intent.hpp"
#include "sim/predict/payloads.hpp"

namespace sidestep::protocol {
namespace {

static_assert(static_cast<int>(sim::WorldKind::kSideView) == schema::WORLD_KIND_SIDE_VIEW &&
              static_cast<int>(sim::WorldKind::kIsometric) == schema::WORLD_KIND_ISOMETRIC &&
              static_cast<int>(sim::WorldKind::kSectors) == schema::WORLD_KIND_SECTORS);

void write_level(const sim::Level& level, std::string& out) {
  wire::Writer writer{out};
  writer.write(schema::Level::name, level.name);
  writer.nest(schema::Level::map, [&] { write_map(*level.map, out); });
  if (!level.sectors) return;
  writer.nest(schema::Level::sectors, [&] { write_sector_map(*level.sectors, out); });
}

}  // namespace

std::string encode_world(const WorldData& world) {
  PublicTileKinds ignored;
  return encode_world(world, ignored);
}

std::string encode_world(const WorldData& world, PublicTileKinds& tile_kinds) {
  using Fields = schema::WorldData;
  const sim::Game game = public_game(*world.game, tile_kinds);
  std::string out;
  wire::Writer writer{out};
  for (const sim::Level& level : game.levels) {
    writer.nest(Fields::levels, [&] { write_level(level, out); });
  }
  for (std::size_t id = 0; id < game.entity_kinds.size(); ++id) {
    writer.nest(Fields::entity_kinds,
                [&] { write_entity_kind(game, static_cast<sim::EntityKindId>(id), out); });
  }
  writer.write(Fields::tick_rate, world.tick_rate);
  writer.write(Fields::view_width, world.view.width);
  writer.write(Fields::view_height, world.view.height);
  for (const sim::AreaKind& area : game.areas) {
    writer.nest(Fields::areas, [&] {
      writer.write(schema::Area::name, area.name);
      encode_properties(schema::Area::properties.number, area.properties, out);
    });
  }
  writer.write(Fields::layers, game.layer_names);
  writer.write(Fields::start_level, game.start_level);
  writer.write(Fields::rules, sim::pack_rules({game, world.tick_rate}));
  writer.write(Fields::kind, game.kind);
  for (const std::string_view name : sim::kButtonNames) writer.write(Fields::buttons, name);
  for (const auto name : sim::move_state_names()) writer.write(Fields::move_states, name);
  for (const auto name : sim::action_state_names()) writer.write(Fields::action_states, name);
  return out;
}

std::string hash_world(std::string_view bytes) {
  std::array<unsigned char, 16> hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                     bytes.size(), nullptr, 0);
  std::array<char, 2 * hash.size() + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), hash.data(), hash.size());
}

}  // namespace sidestep::protocol
