#pragma once

#include <string>
#include <string_view>

#include "sim/characters/actor.hpp"
#include "sim/kernel/state.hpp"
#include "sim/predict/player_state.hpp"

// What a server packs for the predictor. Clients carry the bytes without reading them.
// Readers give nothing for bad bytes. What they give may still be refused by `World::restore`.
namespace sidestep::sim {

/// Whether both are within `kMaxPixel`.
[[nodiscard]] bool is_in_reach(std::int64_t x, std::int64_t y);

/// `WorldData.rules`. Tables are left out, since no ready-made rule reads the game's own.
struct Rules {
  Game game;
  int tick_rate = 0;
};

[[nodiscard]] std::string pack_rules(const Rules& rules);
/// Also gives nothing if they were packed by a release whose fields differ, or take more memory.
[[nodiscard]] std::optional<Rules> unpack_rules(std::string_view bytes,
                                                std::size_t max_bytes = std::size_t{1} << 30);

/// `Entity.body`: what it takes to collide with another entity, given its corner and elevation.
/// It seldom changes.
struct Body {
  EntitySpec spec;
  LevelId level = 0;
  std::uint32_t jumps = 0;
  bool contained = false;
  bool pressed = false;  ///< Of a plate.
  /// Of a platform, as in `Motion`. With the tick, they say where it is going.
  std::uint32_t path_start = 0;
  Waypoint path_owed;
  friend bool operator==(const Body&, const Body&) = default;
};

[[nodiscard]] Body body_of(const World& world, const Entity& entity);
/// Whether `body_of` would give the same, but for `pressed`, which is one of the entity's
/// properties.
[[nodiscard]] bool shows(const Body& body, const Entity& entity);
[[nodiscard]] std::string pack_body(const Game& game, const Body& body);
[[nodiscard]] std::optional<Body> unpack_body(const Game& game, std::string_view bytes);

/// Entities of one kind that a player has spawned, whose ids follow one another.
struct SpawnRun {
  std::uint32_t first_id = 0;
  std::uint8_t more = 0;  ///< After the first.
  EntityKindId kind = 0;
  friend bool operator==(const SpawnRun&, const SpawnRun&) = default;
};

/// `Snapshot.own`: the player's entity, whole.
struct OwnState {
  /// As `pack_table` writes it. It is first, so that its numbers keep their places in a compact
  /// snapshot while other fields come and go.
  std::string predicted;
  PlayerRandom random;
  /// Its ids mean nothing to a client, so `id` and `born` are left out, as is which `container`.
  Entity entity;
  std::vector<Arrival> arrivals;
  /// How many ticks the server has run on a repeat of the last input, in place of those after it.
  std::uint32_t stand_ins = 0;
  /// Less whatever has no bearing on its moves, so that a plain walker costs next to nothing.
  Character character;
  std::optional<Walk> walk;      ///< Unless it follows an entity, or is at random.
  std::vector<SpawnRun> spawns;  ///< Their latest, oldest first.
};

/// As `OwnState::character`.
[[nodiscard]] Character needed_character(const World& world, const Entity& entity);

/// So that a snapshot has room for more, whatever a script does to the player.
inline constexpr std::size_t kMaxOwnBytes = 440;

/// Overwrites `out`. Of the entity's x and y only the fractions are written, since the snapshot
/// gives the corner of its box. Past `kMaxOwnBytes`, it loses its boxes, arrivals, walk and spawns.
void pack_own(const World& world, const Entity& entity, std::uint32_t stand_ins, std::string& out);
/// The same, and quicker, for all the players of one game. Any thread may use it.
class OwnPacker {
 public:
  explicit OwnPacker(const Game& game);
  void pack(const World& world, const Entity& entity, std::uint32_t stand_ins,
            std::span<const SpawnRun> spawns, std::string& out) const;

 private:
  OwnState usual_;
};

[[nodiscard]] std::optional<OwnState> unpack_own(const Game& game, Point corner,
                                                 std::string_view bytes);

/// `SectorChange.state`. The reader checks the numbers, but not that the game has the sector.
[[nodiscard]] std::string pack_plane(const SectorState& state);
[[nodiscard]] std::optional<SectorState> unpack_plane(std::string_view bytes);

}  // namespace sidestep::sim
