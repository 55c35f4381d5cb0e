#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "config/maps/load_map.hpp"
#include "sim/core/intent.hpp"
#include "sim/world/world.hpp"

namespace sidestep::test {

config::MapFile builtin_game(const std::string& name);

/// Plays a game with a stick and buttons alone, as one player with no script. Places are those of
/// the player's centre, in tiles; side view ignores `row`. A step that does not get there in good
/// time fails the test.
class Pilot {
 public:
  explicit Pilot(sim::Game game);

  void hold(sim::Stick stick, std::uint32_t buttons, int ticks);
  void until(const std::function<bool()>& is_done, sim::Stick stick = {},
             std::uint32_t buttons = 0);
  void walk(double column, double row = 0);
  /// Holds `buttons` and steers there, until it has left the ground and landed again.
  void leap(double column, double row = 0, std::uint32_t buttons = sim::kJumpButton);
  /// Waits until the named platform next arrives at home, or else at the first point of its path.
  void await(const std::string& platform, bool is_home);
  /// Launches the player as the worlds' scripts do, from the spring that it stands in.
  void spring();

  [[nodiscard]] const sim::World& world() const { return world_; }
  [[nodiscard]] const sim::Entity& player() const { return *world_.find(player_); }
  /// Null if no entity has that name.
  [[nodiscard]] const sim::Entity* named(const std::string& name) const;
  [[nodiscard]] double column() const;
  [[nodiscard]] double row() const;
  [[nodiscard]] std::string move_state() const;
  [[nodiscard]] bool is_on_floor() const { return world_.sense(player_).floor; }
  /// Every state that any character has been in.
  [[nodiscard]] const std::set<std::string>& states_seen() const { return states_; }

 private:
  void tick(sim::Stick stick, std::uint32_t buttons);
  [[nodiscard]] sim::Stick towards(double column, double row) const;
  [[nodiscard]] std::string whereabouts() const;

  sim::World world_;
  sim::EntityId player_;
  std::set<std::string> states_;
};

}  // namespace sidestep::test
