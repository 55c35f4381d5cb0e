#include "server/rooms/script_output.hpp"

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

constexpr std::uint32_t kQuietSeconds = 10;
constexpr std::size_t kMostFailuresWhileQuiet = 20;

}  // namespace

ScriptOutput::ScriptOutput(const RoomFacts& room, const std::uint32_t& tick,
                           WorkerServices& services)
    : world_{room.world->settings.name},
      room_{room.name},
      quiet_ticks_{kQuietSeconds * room.world->data.tick_rate},
      tick_{&tick},
      services_{&services} {}

void ScriptOutput::send(sim::EntityId player, const std::string& name, const sim::Value& value) {
  messages_.push_back({player, custom_message(name, value)});
}

std::size_t ScriptOutput::bytes_for_others(std::size_t first, sim::EntityId sender) const {
  std::size_t for_all = 0;
  std::size_t most_for_one = 0;
  std::map<sim::EntityId, std::size_t> for_each;
  for (const auto& [player, message] : std::span{messages_}.subspan(first)) {
    if (!player) {
      for_all += message->size();
    } else if (player != sender) {
      most_for_one = std::max(most_for_one, for_each[player] += message->size());
    }
  }
  return for_all + most_for_one;
}

void ScriptOutput::emit(const std::string& name, const std::string& json) {
  log_info("room {}: event {} {}", room_, name, json);
  services_->metrics.events.add();
  services_->reports.post(Event{name, world_, room_, *tick_, json});
}

void ScriptOutput::print(const std::string& line) {
  log_line(LogLevel::kPrinted, "room {}: {}", fmt::make_format_args(room_, line));
}

void ScriptOutput::failed(script::Fault fault, const std::string& message) {
  services_->metrics.script_failures[fault].add();
  std::erase_if(logged_, [&](const auto& each) { return *tick_ - each.second >= quiet_ticks_; });
  if (logged_.size() < kMostFailuresWhileQuiet && logged_.emplace(message, *tick_).second) {
    log_error("room {}, tick {}: {}", room_, *tick_, message);
  }
}

}  // namespace sidestep::server
