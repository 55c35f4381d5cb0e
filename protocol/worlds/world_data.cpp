#include "protocol/worlds/world_data.hpp"

#include <sodium.h>

#include <array>

#include "protocol/proto/world.pb.h"
#include "protocol/worlds/tile_map_codec.hpp"

namespace sidestep::protocol {

std::string encode_world(const WorldData& world) {
  v1::WorldData data;
  write_map(*world.map, *data.mutable_map());
  v1::PlayerTuning& player = *data.mutable_player();
  player.set_width(world.player.size.width);
  player.set_height(world.player.size.height);
  player.set_speed(world.player.speed_per_tick.raw);
  player.set_lips(world.player.lips);
  player.set_solid(world.player.solid);
  player.set_edge_slide(world.player.edge_slide);
  data.set_tick_rate(world.tick_rate);
  data.set_view_width(world.view.width);
  data.set_view_height(world.view.height);
  return data.SerializeAsString();
}

std::optional<WorldData> decode_world(std::string_view bytes, std::size_t max_bytes) {
  v1::WorldData data;
  if (bytes.size() > max_bytes ||
      !data.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    return std::nullopt;
  }
  const v1::PlayerTuning& player = data.player();
  for (const std::uint32_t number :
       {player.width(), player.height(), data.view_width(), data.view_height(), data.tick_rate()}) {
    if (number == 0 || number > sim::kMaxPixel) return std::nullopt;
  }
  std::optional<sim::TileMap> map = read_map(data.map(), max_bytes);
  if (!map || player.lips() > sim::kMaxPixel) return std::nullopt;
  return WorldData{
      .map = std::make_shared<const sim::TileMap>(std::move(*map)),
      .player = {.size = {static_cast<int>(player.width()), static_cast<int>(player.height())},
                 .speed_per_tick = {player.speed()},
                 .lips = static_cast<int>(player.lips()),
                 .solid = player.solid(),
                 .edge_slide = player.edge_slide()},
      .tick_rate = static_cast<int>(data.tick_rate()),
      .view = {static_cast<int>(data.view_width()), static_cast<int>(data.view_height())}};
}

std::string hash_world(std::string_view bytes) {
  std::array<unsigned char, 16> hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                     bytes.size(), nullptr, 0);
  std::array<char, 2 * hash.size() + 1> hex{};
  return sodium_bin2hex(hex.data(), hex.size(), hash.data(), hash.size());
}

}  // namespace sidestep::protocol
