#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sim/core/fixed.hpp"
#include "sim/tiles/tile_map.hpp"

namespace sidestep::protocol {

struct PlayerTuning {
  sim::Size size;
  sim::Fixed speed_per_tick;
  int lips = 0;  ///< In pixels.
  bool solid = true;
  bool edge_slide = true;
  friend bool operator==(const PlayerTuning&, const PlayerTuning&) = default;
};

/// What a client needs to draw a world and predict moves in it.
struct WorldData {
  std::shared_ptr<const sim::TileMap> map;
  PlayerTuning player;
  int tick_rate = 0;
  sim::Size view;
};

/// The body of `GET /v1/maps/HASH`.
std::string encode_world(const WorldData& world);

/// Nothing if the bytes do not describe a world, or describe one of more than `max_bytes`.
std::optional<WorldData> decode_world(std::string_view bytes,
                                      std::size_t max_bytes = std::size_t{1} << 30);

/// The HASH of that body: BLAKE2b, 16 bytes long, in hexadecimal.
std::string hash_world(std::string_view bytes);

}  // namespace sidestep::protocol
