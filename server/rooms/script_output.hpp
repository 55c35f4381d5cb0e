#pragma once

#include <map>
#include <utility>
#include <vector>

#include "script/host.hpp"
#include "server/core/log.hpp"
#include "server/sessions/reports.hpp"
#include "server/sessions/server_messages.hpp"
#include "server/simulation/room_facts.hpp"

namespace sidestep::server {

/// What a room's parts know of it.
struct RoomContext : RoomFacts, WorkerServices {
  RoomId id{};
  std::uint32_t tick = 0;    ///< The room's own count.
  std::uint32_t events = 0;  ///< How many it has emitted in that tick.
};

struct ScriptMessage {
  script::Person recipient;  ///< `script::kNoPerson` stands for everybody.
  SharedMessage message;
  std::uint32_t seen_entity = 0;  ///< Unless it is 0, only those who see that entity get it.
  Echo echo;
};

/// Passes what a room's script says to the log and the metrics, and holds its messages and events
/// for the room to send.
class ScriptOutput final : public script::Host {
 public:
  /// The context must outlive it.
  explicit ScriptOutput(RoomContext& room) : room_{&room} {}

  void send(sim::EntityId player, const std::string& name, const sim::Value& value) override {
    messages_.push_back({player, custom_message(name, value), 0, echo_of(name, value)});
  }

  void send_to_spectator(script::SpectatorId spectator, const std::string& name,
                         const sim::Value& value) override {
    messages_.push_back({spectator, custom_message(name, value)});
  }

  void send_to_viewers(std::uint32_t entity, const std::string& name,
                       const sim::Value& value) override {
    messages_.push_back(
        {script::kNoPerson, custom_message(name, value), entity, echo_of(name, value)});
  }

  void emit(const std::string& name, const std::string& json) override {
    events_.push_back({name, room_->world->settings.name, room_->name, room_->tick, json, room_uid_,
                       room_->events++, unix_ms()});
  }

  void print(const std::string& line) override {
    log_line(LogLevel::kPrinted, "room {}: {}", fmt::make_format_args(room_->name, line));
  }

  /// Counts every failure, but logs one that repeats only now and then.
  void failed(script::Fault fault, const std::string& message) override {
    room_->metrics.script_failures[fault].add();
    const std::uint32_t quiet_ticks = kQuietSeconds * room_->world->data.tick_rate;
    std::erase_if(logged_,
                  [&](const auto& each) { return room_->tick - each.second >= quiet_ticks; });
    if (logged_.size() < kMostFailuresWhileQuiet && logged_.emplace(message, room_->tick).second) {
      log_error("room {}, tick {}: {}", room_->name, room_->tick, message);
    }
  }

  void spawn_refused() override { room_->metrics.spawns_refused.add(); }

  [[nodiscard]] std::vector<Event> take_events() { return std::exchange(events_, {}); }

  [[nodiscard]] bool has_messages() const { return !messages_.empty(); }
  [[nodiscard]] std::vector<ScriptMessage> take_messages() {
    costed_ = 0;
    return std::exchange(messages_, {});
  }

  /// The most bytes that the messages since the last call hold for any one member but `sender`.
  [[nodiscard]] std::size_t take_cost(script::Person sender) {
    const std::size_t first = std::exchange(costed_, messages_.size());
    std::size_t for_all = 0;
    std::size_t most_for_one = 0;
    std::map<script::Person, std::size_t> for_each;
    for (const auto& [recipient, message, seen_entity, echo] :
         std::span{messages_}.subspan(first)) {
      if (recipient == script::kNoPerson) {
        for_all += message->size();
      } else if (recipient != sender) {
        most_for_one = std::max(most_for_one, for_each[recipient] += message->size());
      }
    }
    return for_all + most_for_one;
  }

  void forget_failures() { logged_.clear(); }

 private:
  static constexpr std::uint32_t kQuietSeconds = 10;
  static constexpr std::size_t kMostFailuresWhileQuiet = 20;

  [[nodiscard]] Echo echo_of(const std::string& name, const sim::Value& value) const {
    return predicted_by ? Echo{predicted_by, custom_message(name, value, room_->tick)} : Echo{};
  }

  RoomContext* room_;
  std::string room_uid_ = uid_of_room(room_->seed);
  std::vector<Event> events_;
  std::vector<ScriptMessage> messages_;
  std::size_t costed_ = 0;                       ///< How many of those `take_cost` has counted.
  std::map<std::string, std::uint32_t> logged_;  ///< Recent failures, and the tick of each.
};

}  // namespace sidestep::server
