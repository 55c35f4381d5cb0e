#pragma once

#include <string>

#include "config/settings/settings.hpp"
#include "script/fault.hpp"
#include "sim/core/id.hpp"
#include "sim/core/value.hpp"

namespace sidestep::script {

/// Where all that leaves a script goes. Nothing comes back, so a host cannot change how a game
/// runs. This one ignores it all.
class Host {
 public:
  virtual ~Host() = default;

  /// To everybody in the room, if `player` is null.
  virtual void send(sim::EntityId /*player*/, const std::string& /*name*/, const sim::Value&) {}
  virtual void emit(const std::string& /*name*/, const std::string& /*json*/) {}
  virtual void print(const std::string& /*line*/) {}
  /// The message starts with the file and the line.
  virtual void failed(Fault, const std::string& /*message*/) {}
  virtual void spawn_refused() {}

  /// The script counts here the times that it ran out of time or memory.
  std::uint64_t unrepeatable_failures = 0;
};

/// What a script knows of its room, beyond the world.
struct Setup {
  std::string world_name;
  std::string room_name;
  int tick_rate = 30;
  config::Limits limits;
};

}  // namespace sidestep::script
