#include <algorithm>
#include <utility>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/writer.hpp"
#include "server/sessions/client_packet.hpp"
#include "server/transport/websocket/websocket_transport.hpp"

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

/// Hands frames to the I/O thread. What is sent counts as acknowledged, so a client that is behind
/// is sent nothing, and its next snapshot brings it straight to the newest state.
class WebSocketLink final : public ClientLink {
 public:
  explicit WebSocketLink(const config::Limits& limits) : limits_{&limits} {}

  void attach(ConnectionId id, const LinkOutputs& outputs) override {
    connection_ = id;
    frames_ = outputs.io_thread;
    metrics_ = outputs.metrics;
    large_frame_mark_ = 0;
  }

  [[nodiscard]] bool is_reliable() const override { return true; }

  std::optional<DisconnectNotice> receive(const ClientPacket& packet, Time /*arrived*/,
                                          std::vector<std::string>& messages) override {
    for (const std::string_view message : packet.messages) {
      if (message.size() > static_cast<std::size_t>(limits_->message_bytes)) {
        return message_too_large(limits_->message_bytes);
      }
      messages.emplace_back(message);
    }
    return std::nullopt;
  }

  bool queue(std::string_view message) override {
    constexpr std::size_t kMostPrefixBytes = 6;  // A tag and a length.
    if (frame_.size() + kMostPrefixBytes + message.size() >
        static_cast<std::size_t>(limits_->queued_bytes)) {
      return false;
    }
    protocol::wire::Writer{frame_}.write(protocol::schema::ServerPacket::messages, message);
    return true;
  }

  [[nodiscard]] std::size_t queued_bytes() const override { return frame_.size(); }
  [[nodiscard]] std::uint64_t delivered_bytes() const override { return delivered_bytes_; }

  // Nothing is heard of a paused socket until it is empty, however steadily it is read.
  [[nodiscard]] Duration longest_stall() const override {
    return std::max(ClientLink::longest_stall(), slow_read_ends_ - sent_at_);
  }

  [[nodiscard]] bool keeps_up() const override { return !paused_ && small_frames_left_ == 0; }

  // Small frames keep a slow reader's pauses short, and with them its waits for a snapshot.
  [[nodiscard]] std::size_t batch_bytes() const override {
    return small_frames_left_ > 0 ? kSmallFrameBytes : ClientLink::batch_bytes();
  }

  std::size_t snapshot_budget(Time /*now*/) override {
    if (can_send()) return kFrameSnapshotBytes;
    metrics_->snapshots_skipped.add();
    return 0;
  }

  bool send(std::string_view snapshot, std::uint32_t /*tick*/, Time now) override {
    std::string held = must_hold_messages() ? std::exchange(frame_, {}) : std::string{};
    const bool sends = can_send();
    if (sends) send_frame(snapshot, now);
    if (!held.empty()) frame_ = std::move(held);
    return sends;
  }

  void pause(bool paused) override {
    paused_ = paused;
    small_frames_left_ = kSmallFramesAfterAPause;
  }

 private:
  // All of a worker's WebSockets share one queue, so half of it is kept for snapshots. And if
  // large frames piled up there, they would reach the socket together, which holds only so much.
  [[nodiscard]] bool must_hold_messages() const {
    return welcomed_ && frame_.size() > kFewMessageBytes &&
           (frames_->half_full() || !frames_->has_passed(large_frame_mark_));
  }

  [[nodiscard]] bool can_send() const {
    const std::size_t message_bytes = must_hold_messages() ? 0 : frame_.size();
    return !paused_ && frames_->has_space(message_bytes + kMaxPayloadBytes);
  }

  void send_frame(std::string_view snapshot, Time now) {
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

  ConnectionId connection_{};
  PacketQueue* frames_ = nullptr;
  const config::Limits* limits_;
  Metrics* metrics_ = nullptr;
  bool paused_ = false;
  bool welcomed_ = false;
  int small_frames_left_ = 0;
  Time sent_at_;
  Time slow_read_ends_;  ///< When a slow client would have read all that it has been sent.
  std::uint64_t delivered_bytes_ = 0;
  std::uint64_t large_frame_mark_ = 0;  ///< In the queue, after its last frame of many messages.
  std::string frame_;  ///< The next ServerPacket; between ticks it has only messages.
};

}  // namespace

std::unique_ptr<ClientLink> make_websocket_link(const config::Limits& limits) {
  return std::make_unique<WebSocketLink>(limits);
}

}  // namespace sidestep::server
