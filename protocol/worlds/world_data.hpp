#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/game/game.hpp"
#include "sim/game/sectors/layout.hpp"

namespace sidestep::protocol {

/// What a client is told of a kind of character. world.proto explains each.
struct Abilities {
  int max_health = 0;
  std::uint32_t buttons = 0;
  int reach = 0;
  std::vector<std::uint32_t> cooldown_ticks;
};

/// What a client needs to draw a world and predict moves in it.
struct WorldData {
  /// Once decoded, it has only what world.proto names, which is enough to draw it. The
  /// properties of its tiles and areas are then the public ones, in no inner table.
  std::shared_ptr<const sim::Game> game;
  int tick_rate = 0;
  sim::Size view;

  // The rest is filled in by `decode_world`. `encode_world` works it out afresh.
  std::shared_ptr<const std::string> rules;  ///< For the predictor.
  std::vector<std::string> move_states;      ///< Their names, by `Status::move`.
  std::vector<std::string> action_states;
  std::vector<Abilities> abilities;  ///< By kind of entity. All 0 for one that is no character.
  /// By level, in a world of sectors: for finding the lines and the sector at a place.
  std::vector<std::shared_ptr<const sim::sectors::Layout>> layouts;
};

/// The id that clients are given for each kind of tile, by level and then by kind. Kinds that
/// differ only in private properties are shown as one, or the cells would still tell which floor is
/// the trap.
using PublicTileKinds = std::vector<std::vector<sim::TileKindId>>;

/// The body of `GET /v1/maps/HASH`. It has nothing that is private to the game. Any `tile_kinds` is
/// overwritten with the ids that it used.
std::string encode_world(const WorldData& world, PublicTileKinds* tile_kinds = nullptr);

/// Nothing if the bytes do not describe a world, or describe one of more than `max_bytes`.
std::optional<WorldData> decode_world(std::string_view bytes,
                                      std::size_t max_bytes = std::size_t{1} << 30);

/// The HASH of that body: BLAKE2b, 16 bytes long, in hexadecimal.
std::string hash_world(std::string_view bytes);

}  // namespace sidestep::protocol
