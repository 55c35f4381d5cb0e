#include "server/rooms/script_output.hpp"

#include "server/core/log.hpp"

namespace sidestep::server {
namespace {

constexpr std::uint32_t kQuietSeconds = 10;
constexpr std::size_t kMostFailuresWhileQuiet = 20;

}  // namespace

void ScriptOutput::send(sim::EntityId player, const std::string& name, const sim::Value& value) {
  messages_.push_back({player, custom_message(name, value)});
}

std::size_t ScriptOutput::take_cost(sim::EntityId sender) {
  const std::size_t first = std::exchange(costed_, messages_.size());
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
  log_info("room {}: event {} {}", room_->name, name, json);
  room_->metrics.events.add();
  room_->reports.post(Event{name, room_->world->settings.name, room_->name, room_->tick, json});
}

void ScriptOutput::print(const std::string& line) {
  log_line(LogLevel::kPrinted, "room {}: {}", fmt::make_format_args(room_->name, line));
}

void ScriptOutput::failed(script::Fault fault, const std::string& message) {
  room_->metrics.script_failures[fault].add();
  const std::uint32_t quiet_ticks = kQuietSeconds * room_->world->data.tick_rate;
  std::erase_if(logged_,
                [&](const auto& each) { return room_->tick - each.second >= quiet_ticks; });
  if (logged_.size() < kMostFailuresWhileQuiet && logged_.emplace(message, room_->tick).second) {
    log_error("room {}, tick {}: {}", room_->name, room_->tick, message);
  }
}

}  // namespace sidestep::server
