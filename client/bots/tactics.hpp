#pragma once

#include <cstdint>
#include <random>

#include "client/native/session.hpp"

namespace sidestep::client {

/// All but the last hold one of eight directions, and pick again about once a second.
enum class BotBehaviour : std::uint8_t {
  kPlay,  ///< Also jumps, climbs, uses what stops it and fights, as far as its abilities allow.
  kWander,
  kCrowd,  ///< Heads for the middle of the map most of the time.
  kFight,  ///< Plays, and goes for every player who comes near.
  kIdle,
};

/// What a bot does with its stick and buttons.
class Tactics {
 public:
  explicit Tactics(std::uint32_t seed, BotBehaviour behaviour = BotBehaviour::kPlay);

  /// Whether it looks at any entity, its own included.
  [[nodiscard]] bool needs_view(const protocol::WorldData& world) const;

  /// Call it once a tick.
  Input next(const Session& session);

 private:
  void turn();
  bool one_in(int count) { return random_() % count == 0; }
  Input crowd(const Session& session, bool turns, Input input);
  void hold(std::uint32_t buttons, int ticks);
  void choose_errand(const Session& session, const protocol::EntityState& self);
  void roam(const Session& session, const protocol::EntityState& self, Input& input);
  bool fight(const Session& session, const protocol::EntityState& self, Input& input);

  std::minstd_rand random_;
  BotBehaviour behaviour_;
  sim::Point direction_;
  bool strays_ = false;  ///< From the crowd, which is how it gets round a wall.
  bool quarrelsome_ = false;
  bool climbs_ = true;
  sim::Point errand_;
  int errand_ticks_ = 0;  ///< How much longer it heads there.
  sim::Point last_corner_;
  int stuck_ticks_ = 0;
  std::uint32_t held_ = 0;
  int hold_ticks_ = 0;
};

}  // namespace sidestep::client
