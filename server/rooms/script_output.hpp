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

/// Passes what a room's script says to the log, the metrics and the I/O thread, and holds its
/// messages for the room to send.
class ScriptOutput final : public script::Host {
 public:
  /// `tick` is the room's own count. All three must outlive it.
  ScriptOutput(const RoomFacts& room, const std::uint32_t& tick, WorkerServices& services)
      : room_{&room}, tick_{&tick}, services_{&services} {}

  void send(sim::EntityId player, const std::string& name, const sim::Value& value) override;
  void emit(const std::string& name, const std::string& json) override;
  void print(const std::string& line) override;
  /// Counts every failure, but logs one that repeats only now and then.
  void failed(script::Fault fault, const std::string& message) override;
  void spawn_refused() override { services_->metrics.spawns_refused.add(); }

  [[nodiscard]] std::vector<AddressedMessage> take_messages() {
    return std::exchange(messages_, {});
  }
  [[nodiscard]] std::size_t message_count() const { return messages_.size(); }
  /// The most that the messages from the `first` on hold for any one member but `sender`.
  [[nodiscard]] std::size_t bytes_for_others(std::size_t first, sim::EntityId sender) const;
  void forget_failures() { logged_.clear(); }

 private:
  const RoomFacts* room_;
  const std::uint32_t* tick_;
  WorkerServices* services_;
  std::vector<AddressedMessage> messages_;
  std::map<std::string, std::uint32_t> logged_;  ///< Recent failures, and the tick of each.
};

}  // namespace sidestep::server
