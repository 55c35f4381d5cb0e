#pragma once

#include <gmock/gmock.h>

#include "server/simulation/simulation.hpp"

namespace sidestep::server {

using Lines = std::vector<std::string>;

/// Keeps all that a script says.
struct Transcript : script::Host {
  void send(sim::EntityId player, const std::string& name, const sim::Value& value) override;
  void emit(const std::string& name, const std::string& json) override;
  void print(const std::string& line) override { printed.push_back(line); }
  void failed(script::Fault, const std::string& message) override { failures.push_back(message); }

  Lines sent;  ///< "all NAME JSON" or "one NAME JSON".
  Lines events;
  Lines printed;
  Lines failures;
};

/// Limits that a slow machine cannot reach by being slow.
config::Limits patient_limits();

/// A game with a script. Its levels are "ground" and "cellar", of 32-pixel tiles:
///
///     ..........     `#` is a "wall", `i` is "ice" and `g` is a "gate". The cellar is empty.
///     ...i......     The area "shop" is the bottom row, and players start at the landmark "home",
///     .....#....     the top-left tile. Players are 16 pixels wide and go 4 pixels a tick. So do
///     ...g......     "crate", "ghost" (not solid), "coin" (a pickup) and "plate".
///     ..........
std::shared_ptr<const HostedWorld> stage_world(const std::string& script);
/// The same, with `saves = true`.
std::shared_ptr<const HostedWorld> saving_world(const std::string& script);

/// A room's game, started, with no network.
struct Stage {
  explicit Stage(std::shared_ptr<const HostedWorld> world,
                 const config::Limits& limits = patient_limits(), std::uint64_t seed = 1);
  explicit Stage(const std::string& script, const config::Limits& limits = patient_limits());

  sim::EntityId join(const Profile& profile = {.name = "Player 1"});
  void run(int ticks, const sim::PlayerIntent& input = {});
  void reload(const std::string& script);
  [[nodiscard]] sim::Point place_of(sim::EntityId entity) const;

  Transcript said;
  Simulation game;
};

}  // namespace sidestep::server
