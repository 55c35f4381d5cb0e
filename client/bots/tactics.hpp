#pragma once

#include <cstdint>
#include <random>

#include "client/session.hpp"

namespace sidestep::client {

/// What a bot does with its stick and buttons. It holds one of eight directions, and picks again
/// about once a second. In a plain top-down world that is all. Elsewhere it also jumps, climbs,
/// uses what stops it and fights other players, as far as the player's abilities allow.
class Tactics {
 public:
  explicit Tactics(std::uint32_t seed);

  /// Call it once a tick.
  Input next(const Session& session);

 private:
  void turn();
  bool one_in(int count) { return random_() % count == 0; }
  void hold(std::uint32_t buttons, int ticks);
  void choose_errand(const Session& session, const protocol::EntityState& self);
  void roam(const Session& session, const protocol::EntityState& self, Input& input);
  bool fight(const Session& session, const protocol::EntityState& self, Input& input);

  std::minstd_rand random_;
  sim::Point direction_;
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
