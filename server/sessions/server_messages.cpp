#include "server/sessions/server_messages.hpp"

#include "protocol/values/custom_message.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::server {
namespace {

namespace schema = protocol::schema;
using protocol::wire::Writer;

/// `fill(out, bytes)` writes the fields of its body.
template <class Field, class Fill>
SharedMessage message_with(Field body, Fill fill) {
  auto bytes = std::make_shared<std::string>();
  Writer out{*bytes};
  out.nest(body, [&] { fill(out, *bytes); });
  return bytes;
}

schema::Hit::Outcome outcome_of(const sim::Hit& hit) {
  if (hit.outcome == sim::HitOutcome::kLanded) return schema::Hit::OUTCOME_LANDED;
  return hit.outcome == sim::HitOutcome::kBlocked ? schema::Hit::OUTCOME_BLOCKED
                                                  : schema::Hit::OUTCOME_DODGED;
}

}  // namespace

SharedMessage welcome_message(std::uint32_t entity, std::uint32_t tick) {
  return message_with(schema::ServerMessage::welcome, [&](Writer& out, auto&) {
    out.write(schema::Welcome::entity, entity);
    out.write(schema::Welcome::tick, tick);
  });
}

SharedMessage chat_message(std::string_view name, std::uint32_t entity, std::string_view text,
                           bool spectator) {
  return message_with(schema::ServerMessage::chat, [&](Writer& out, auto&) {
    out.write(schema::Chat::text, text);
    out.write(schema::Chat::name, name);
    out.write(schema::Chat::entity, entity);
    out.write(schema::Chat::spectator, spectator);
  });
}

SharedMessage custom_message(std::string_view name, const sim::Value& value,
                             std::uint32_t predicted_tick) {
  return std::make_shared<std::string>(protocol::write_custom(name, value, predicted_tick));
}

SharedMessage refusal_message(const Refusal& refusal) {
  return message_with(schema::ServerMessage::refusal, [&](Writer& out, auto&) {
    out.write(schema::Refusal::code, code_of(refusal.cause));
    out.write(schema::Refusal::message, refusal.message);
  });
}

SharedMessage draining_message(std::uint32_t seconds_left) {
  return message_with(schema::ServerMessage::draining, [&](Writer& out, auto&) {
    out.write(schema::Draining::seconds_left, seconds_left);
  });
}

SharedMessage pause_message(bool paused) {
  return message_with(schema::ServerMessage::pause,
                      [&](Writer& out, auto&) { out.write(schema::Pause::paused, paused); });
}

SharedMessage hit_message(const sim::Hit& hit, std::uint32_t attacker, std::uint32_t target,
                          std::uint32_t tick) {
  return message_with(schema::ServerMessage::hit, [&](Writer& out, auto&) {
    out.write(schema::Hit::tick, tick);
    out.write(schema::Hit::attacker, attacker);
    out.write(schema::Hit::target, target);
    out.write(schema::Hit::outcome, outcome_of(hit));
    out.write(schema::Hit::damage, hit.damage);
    out.write(schema::Hit::killed, hit.killed);
  });
}

SharedMessage move_chain_message(std::span<const std::string> moves, std::uint32_t tick) {
  return message_with(schema::ServerMessage::move_chain, [&](Writer& out, auto&) {
    out.write(schema::MoveChain::tick, tick);
    for (const std::string& move : moves) out.write(schema::MoveChain::moves, move);
  });
}

SharedMessage state_change_message(std::string_view change) {
  return message_with(schema::ServerMessage::state_change,
                      [&](Writer&, std::string& bytes) { bytes += change; });
}

SharedMessage state_part_message(std::string_view data, bool first, bool last) {
  return message_with(schema::ServerMessage::state_part, [&](Writer& out, auto&) {
    out.write(schema::StatePart::data, data);
    out.write(schema::StatePart::first, first);
    out.write(schema::StatePart::last, last);
  });
}

std::vector<SharedMessage> tile_change_messages(std::span<const sim::Tile> tiles,
                                                std::uint32_t tick) {
  std::vector<SharedMessage> messages;
  while (!tiles.empty()) {
    const sim::LevelId level = tiles.front().level;
    std::vector<int> columns;
    std::vector<int> rows;
    std::vector<sim::TileKindId> kinds;
    for (; !tiles.empty() && tiles.front().level == level; tiles = tiles.subspan(1)) {
      columns.push_back(tiles.front().cell.column);
      rows.push_back(tiles.front().cell.row);
      kinds.push_back(tiles.front().kind);
    }
    messages.push_back(message_with(schema::ServerMessage::tile_changes, [&](Writer& out, auto&) {
      out.write(schema::TileChanges::tick, tick);
      out.write(schema::TileChanges::columns, columns);
      out.write(schema::TileChanges::rows, rows);
      out.write(schema::TileChanges::kinds, kinds);
      out.write(schema::TileChanges::level, level);
    }));
  }
  return messages;
}

std::vector<SharedMessage> spent_line_messages(std::span<const sim::Line> spent,
                                               std::span<const sim::Line> known,
                                               std::uint32_t tick) {
  constexpr std::size_t kLinesPerMessage = 1024;
  std::vector<SharedMessage> messages;
  sim::LevelId level = 0;
  std::vector<std::uint32_t> lines;
  const auto flush = [&] {
    if (lines.empty()) return;
    messages.push_back(message_with(schema::ServerMessage::spent_lines, [&](Writer& out, auto&) {
      out.write(schema::SpentLines::tick, tick);
      out.write(schema::SpentLines::level, level);
      out.write(schema::SpentLines::lines, lines);
    }));
    lines.clear();
  };
  for (const sim::Line line : spent) {
    if (!known.empty() && known.front() == line) {
      known = known.subspan(1);
      continue;
    }
    if (line.level != level || lines.size() == kLinesPerMessage) flush();
    level = line.level;
    lines.push_back(line.index);
  }
  flush();
  return messages;
}

}  // namespace sidestep::server
