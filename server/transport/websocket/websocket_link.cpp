#include "server/transport/websocket/websocket_link.hpp"

#include <algorithm>
#include <utility>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/writer.hpp"
#include "server/sessions/client_packet.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kFrameSnapshotBytes = kMaxPayloadBytes - kFieldBytes;
constexpr std::size_t kFewMessageBytes = 256;
constexpr std::size_t kKeptFrameBytes = 4096;
constexpr std::size_t kSmallFrameBytes = 16 * 1024;
// More than a slow socket takes before it is paused again.
constexpr int kSmallFramesAfterAPause = 8;
constexpr double kSlowReadBytesPerSecond = 8 * 1024;
// About what a socket can hold, at that rate.
constexpr std::chrono::seconds kLongestSlowRead{25};

}  // namespace

void WebSocketLink::attach(ConnectionId id, const LinkOutputs& outputs) {
  connection_ = id;
  frames_ = outputs.io_thread;
  metrics_ = outputs.metrics;
  large_frame_mark_ = 0;
}

std::optional<DisconnectNotice> WebSocketLink::receive(const ClientPacket& packet, Time /*arrived*/,
                                                       std::vector<std::string>& messages) {
  for (const std::string_view message : packet.messages) {
    if (message.size() > static_cast<std::size_t>(limits_->message_bytes)) {
      return message_too_large(limits_->message_bytes);
    }
    messages.emplace_back(message);
  }
  return std::nullopt;
}

bool WebSocketLink::queue(std::string_view message) {
  constexpr std::size_t kMostPrefixBytes = 6;  // A tag and a length.
  if (frame_.size() + kMostPrefixBytes + message.size() >
      static_cast<std::size_t>(limits_->queued_bytes)) {
    return false;
  }
  protocol::wire::Writer{frame_}.write(protocol::schema::ServerPacket::messages, message);
  return true;
}

// Nothing is heard of a paused socket until it is empty, however steadily it is read.
Duration WebSocketLink::longest_stall() const {
  return std::max(ClientLink::longest_stall(), slow_read_ends_ - sent_at_);
}

// Small frames keep a slow reader's pauses short, and with them its waits for a snapshot.
std::size_t WebSocketLink::batch_bytes() const {
  return small_frames_left_ > 0 ? kSmallFrameBytes : ClientLink::batch_bytes();
}

void WebSocketLink::pause(bool paused) {
  paused_ = paused;
  small_frames_left_ = kSmallFramesAfterAPause;
}

// All of a worker's WebSockets share one queue, so half of it is kept for snapshots. And if
// large frames piled up there, they would reach the socket together, which holds only so much.
bool WebSocketLink::must_hold_messages() const {
  return welcomed_ && frame_.size() > kFewMessageBytes &&
         (frames_->half_full() || !frames_->has_passed(large_frame_mark_));
}

bool WebSocketLink::can_send() const {
  const std::size_t message_bytes = must_hold_messages() ? 0 : frame_.size();
  return !paused_ && frames_->has_space(message_bytes + kMaxPayloadBytes);
}

std::size_t WebSocketLink::snapshot_budget(Time /*now*/) {
  if (can_send()) return kFrameSnapshotBytes;
  metrics_->snapshots_skipped.add();
  return 0;
}

bool WebSocketLink::send(std::string_view snapshot, std::uint32_t /*tick*/, Time now) {
  std::string held = must_hold_messages() ? std::exchange(frame_, {}) : std::string{};
  const bool sends = can_send();
  if (sends) send_frame(snapshot, now);
  if (!held.empty()) frame_ = std::move(held);
  return sends;
}

void WebSocketLink::send_frame(std::string_view snapshot, Time now) {
  const bool large = frame_.size() > kFewMessageBytes;
  delivered_bytes_ += frame_.size();
  if (!snapshot.empty()) {
    frame_ += snapshot;
    metrics_->snapshots_sent[Transport::kWebSocket].add();
  }
  if (frame_.empty()) return;
  frames_->push({connection_, now, frame_});
  if (large) large_frame_mark_ = frames_->sent_mark();
  const Duration slow_read =
      from_seconds(static_cast<double>(frame_.size()) / kSlowReadBytesPerSecond);
  slow_read_ends_ = std::min(std::max(slow_read_ends_, now) + slow_read, now + kLongestSlowRead);
  sent_at_ = now;
  if (small_frames_left_ > 0) --small_frames_left_;
  welcomed_ = true;
  frame_.clear();
  if (frame_.capacity() > kKeptFrameBytes) frame_.shrink_to_fit();
}

}  // namespace sidestep::server
