#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "script/host.hpp"
#include "server/sessions/reports.hpp"
#include "server/sessions/server_messages.hpp"
#include "server/simulation/hosted_world.hpp"

namespace sidestep::server {

/// What a room's parts know of it.
struct RoomContext : RoomFacts, WorkerServices {
  std::uint32_t tick = 0;  ///< The room's own count.
};

/// Passes what a room's script says to the log, the metrics and the I/O thread, and holds its
/// messages for the room to send.
class ScriptOutput final : public script::Host {
 public:
  /// The context must outlive it.
  explicit ScriptOutput(const RoomContext& room) : room_{&room} {}

  void send(sim::EntityId player, const std::string& name, const sim::Value& value) override;
  void emit(const std::string& name, const std::string& json) override;
  void print(const std::string& line) override;
  /// Counts every failure, but logs one that repeats only now and then.
  void failed(script::Fault fault, const std::string& message) override;
  void spawn_refused() override { room_->metrics.spawns_refused.add(); }

  [[nodiscard]] std::vector<AddressedMessage> take_messages() {
    costed_ = 0;
    return std::exchange(messages_, {});
  }
  /// The most bytes that the messages since the last call hold for any one member but `sender`.
  [[nodiscard]] std::size_t take_cost(sim::EntityId sender);
  void forget_failures() { logged_.clear(); }

 private:
  const RoomContext* room_;
  std::vector<AddressedMessage> messages_;
  std::size_t costed_ = 0;                       ///< How many of those `take_cost` has counted.
  std::map<std::string, std::uint32_t> logged_;  ///< Recent failures, and the tick of each.
};

}  // namespace sidestep::server
