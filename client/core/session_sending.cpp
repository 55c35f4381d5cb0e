// All that a session has to say: its inputs, its messages and its acknowledgements.
#include <algorithm>

#include "client/core/session_core.hpp"
#include "protocol/netcode/packet.hpp"
#include "protocol/proto/schema.hpp"
#include "protocol/snapshots/compact/format.hpp"
#include "protocol/wire/writer.hpp"

namespace sidestep::client {
namespace {

constexpr std::size_t kMaxInputsInPacket = 32;
/// An input that was lost this many times running would come too late to be applied.
constexpr std::uint32_t kInputRepeats = 8;
constexpr Duration kIdleWebSocketInterval = std::chrono::seconds{1};

}  // namespace

std::uint32_t SessionCore::add_input(const Input& input, Time now) {
  // No tick would apply it, so the prediction would walk on alone.
  if (paused_) return last_input_;
  if (inputs_.size() == kMaxInputsInPacket) inputs_.erase(inputs_.begin());
  inputs_.push_back(input);
  if (input.shown_tick == 0) inputs_.back().shown_tick = view_.tick();
  ++last_input_;
  if (predictor_) {
    const sim::Intent intent{
        .stick = {input.stick_x, input.stick_y}, .buttons = input.buttons, .aim = input.aim};
    predictor_->input(last_input_, intent, microseconds_of(now));
    hear_from_script();
  }
  return last_input_;
}

protocol::reliable::Status SessionCore::send_bytes(std::string_view message) {
  using enum protocol::reliable::Status;
  if (transport_ == Transport::kUdp) return channel_.send(message);
  if (message.size() > kMessageLimits.max_send_bytes) return kTooLarge;
  if (outbox_bytes_ + message.size() + 1 > kMessageLimits.max_queued_bytes) return kQueueFull;
  outbox_bytes_ += message.size() + 1;  // An empty message counts too.
  outbox_.emplace_back(message);
  return kOk;
}

bool SessionCore::has_news(Time now) const {
  if (ending_) return false;
  if (last_written_input_ != last_input_) return true;
  const Duration quiet = now - last_written_;
  if (transport_ == Transport::kWebSocket) {
    return !outbox_.empty() || quiet >= kIdleWebSocketInterval;
  }
  // A player's acknowledgements ride on inputs, so they wait long enough for the next one.
  const bool repeat_due = snapshot_unacknowledged_ && quiet >= tick_ * 3 / 2;
  return repeat_due || channel_.has_news(now);
}

void SessionCore::write_packet(Time now, std::vector<std::uint8_t>& out) {
  outgoing_.clear();
  write_inputs();
  // Beside a message, it could take a frame past the server's limit.
  if (asks_for_compact_ && outbox_.empty()) {
    protocol::wire::Writer{outgoing_}.write(protocol::schema::ClientPacket::compact_format,
                                            protocol::compact::kFormat);
  }
  transport_ == Transport::kUdp ? write_datagram_fields(now) : write_frame_fields();
  snapshot_unacknowledged_ = false;
  last_written_ = now;
  const auto* first = reinterpret_cast<const std::uint8_t*>(outgoing_.data());
  out.assign(first, first + outgoing_.size());
}

void SessionCore::write_inputs() {
  using Fields = protocol::schema::Input;
  std::uint32_t count = last_input_ - last_written_input_;
  if (transport_ == Transport::kUdp) {
    count = std::max(count, std::min(last_input_ - last_applied_input_, kInputRepeats));
  }
  const auto newest = std::span{inputs_}.last(std::min<std::size_t>(count, inputs_.size()));
  std::uint32_t sequence = last_input_ - static_cast<std::uint32_t>(newest.size());
  protocol::wire::Writer writer{outgoing_};
  for (const Input& input : newest) {
    writer.nest(protocol::schema::ClientPacket::inputs, [&] {
      writer.write(Fields::sequence, ++sequence);
      writer.write(Fields::stick_x, std::clamp(input.stick_x, -sim::kFullTilt, sim::kFullTilt));
      writer.write(Fields::stick_y, std::clamp(input.stick_y, -sim::kFullTilt, sim::kFullTilt));
      writer.write(Fields::buttons, input.buttons);
      writer.write(Fields::aim, input.aim);
      writer.write(Fields::shown_tick, input.shown_tick);
    });
  }
  last_written_input_ = last_input_;
  if (inputs_.size() > kInputRepeats) inputs_.erase(inputs_.begin(), inputs_.end() - kInputRepeats);
}

void SessionCore::write_frame_fields() {
  using Fields = protocol::schema::ClientPacket;
  protocol::wire::Writer writer{outgoing_};
  // The server needs it only to pace them.
  if (has_had_state_part_) writer.write(Fields::acked_tick, view_.tick());
  if (outbox_.empty()) return;
  // One a frame, so that several small messages never add up to a frame past the server's limit.
  writer.write(Fields::messages, outbox_.front());
  outbox_bytes_ -= outbox_.front().size() + 1;
  outbox_.erase(outbox_.begin());
}

void SessionCore::write_datagram_fields(Time now) {
  using Fields = protocol::schema::ClientPacket;
  protocol::wire::Writer writer{outgoing_};
  const protocol::View::Acknowledgement applied = view_.acknowledgement();
  writer.write(Fields::acked_tick, applied.tick);
  writer.write(Fields::acked_before, applied.before);
  if (applied.tick != 0) {
    const auto delay = std::chrono::floor<std::chrono::milliseconds>(now - snapshot_arrived_);
    writer.write(Fields::ack_delay_ms, delay.count());
  }
  std::string segment;
  if (channel_.has_news(now) &&
      channel_.fill(segment, protocol::netcode::kMaxPayloadBytes - outgoing_.size(), now)) {
    writer.write(Fields::reliable, segment);
  }
  // A payload cannot be empty.
  if (outgoing_.empty()) writer.write(Fields::reliable, "");
}

}  // namespace sidestep::client
