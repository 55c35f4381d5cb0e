#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sim/game/game.hpp"

namespace sidestep::protocol {

/// What a client needs to draw a world and predict moves in it.
struct WorldData {
  /// Once decoded, it has only what world.proto names, which is enough to draw it.
  std::shared_ptr<const sim::Game> game;
  int tick_rate = 0;
  sim::Size view;
  /// For the predictor. Filled in by `decode_world`; `encode_world` works it out afresh.
  std::shared_ptr<const std::string> rules;
};

/// The body of `GET /v1/maps/HASH`.
std::string encode_world(const WorldData& world);

/// Nothing if the bytes do not describe a world, or describe one of more than `max_bytes`.
std::optional<WorldData> decode_world(std::string_view bytes,
                                      std::size_t max_bytes = std::size_t{1} << 30);

/// The HASH of that body: BLAKE2b, 16 bytes long, in hexadecimal.
std::string hash_world(std::string_view bytes);

}  // namespace sidestep::protocol
