#pragma once

#include <optional>

#include "script/fault.hpp"
#include "script/limits.hpp"
#include "script/person.hpp"
#include "sim/core/value.hpp"

namespace sidestep::script {

/// Where all that leaves a script goes. Nothing comes back, so a host cannot change how a game
/// runs. This one ignores it all.
class Host {
 public:
  virtual ~Host() = default;

  /// To everybody in the room, if `player` is null.
  virtual void send(sim::EntityId /*player*/, const std::string& /*name*/, const sim::Value&) {}
  virtual void send_to_spectator(SpectatorId, const std::string& /*name*/, const sim::Value&) {}
  /// To whoever sees the entity that clients know by this id.
  virtual void send_to_viewers(std::uint32_t /*entity*/, const std::string& /*name*/,
                               const sim::Value&) {}
  virtual void emit(const std::string& /*name*/, const std::string& /*json*/) {}
  virtual void print(const std::string& /*line*/) {}
  /// The message starts with the file and the line.
  virtual void failed(Fault, const std::string& /*message*/) {}
  virtual void spawn_refused() {}

  /// The script sets this before each message: the player whose client runs the predicted handler
  /// that sends it, or null.
  sim::EntityId predicted_by;
  /// The script counts here the times that it ran out of time or memory.
  std::uint64_t unrepeatable_failures = 0;
};

/// What the runtime has no means to do itself. A script can tell what each of these answers, but
/// for the clock, so all who run one game must give the same.
struct Services {
  /// What the calling thread has used, from any start.
  double (&cpu_seconds)();
  /// Why it could not go to clients, if it could not.
  std::optional<std::string> (&find_message_fault)(std::string_view name, const sim::Value& value);
  /// Its size in a message.
  std::size_t (&encoded_bytes)(const sim::Value& value);

  // A predicted script has no use for these two.

  /// For `Host::emit`.
  std::string (*to_json)(const sim::Value& value) = nullptr;
  /// For `sim::near_miss`.
  std::string (*fold_name)(std::string_view name) = nullptr;
};

/// What a script knows of its room, beyond the world.
struct Setup {
  std::string world_name;
  std::string room_name;
  int tick_rate;
  Limits limits;
  int most_entities;       ///< In the room.
  int most_message_bytes;  ///< Of a message or an event.
  Services services;
  bool has_saves = false;  ///< Whether players have `save`.
  enum class Role : std::uint8_t { kServer, kPredicted, kPredictedInClient } role = Role::kServer;
};

}  // namespace sidestep::script
