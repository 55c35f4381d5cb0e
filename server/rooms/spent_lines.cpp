#include "server/rooms/spent_lines.hpp"

#include "protocol/proto/game.pb.h"

namespace sidestep::server {

std::vector<SharedMessage> spent_line_messages(std::span<const sim::Line> spent,
                                               std::span<const sim::Line> known,
                                               std::uint32_t tick) {
  constexpr int kLinesPerMessage = 1024;
  std::vector<SharedMessage> messages;
  v1::ServerMessage message;
  v1::SpentLines& lines = *message.mutable_spent_lines();
  lines.set_tick(tick);
  const auto flush = [&] {
    if (!lines.lines().empty()) messages.push_back(share(message));
    lines.clear_lines();
  };
  for (const sim::Line line : spent) {
    if (!known.empty() && known.front() == line) {
      known = known.subspan(1);
      continue;
    }
    if (line.level != lines.level() || lines.lines_size() == kLinesPerMessage) flush();
    lines.set_level(line.level);
    lines.add_lines(line.index);
  }
  flush();
  return messages;
}

}  // namespace sidestep::server
