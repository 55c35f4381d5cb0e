#include <algorithm>
#include <utility>

#include "protocol/proto/schema.hpp"
#include "protocol/wire/writer.hpp"
#include "server/http/websocket_stream.hpp"
#include "server/sessions/client_packet.hpp"
#include "server/transport/websocket/websocket_transport.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kFrameSnapshotBytes = kMaxPayloadBytes - kFieldBytes;
// A WebSocket with more than this still unsent, about two full snapshots, has fallen behind.
constexpr std::size_t kBehindBytes = 2400;
constexpr std::size_t kKeptFrameBytes = 4096;
constexpr std::size_t kSmallFrameBytes = 16 * 1024;
// More than a slow socket takes before it is paused again.
constexpr int kSmallFramesAfterAPause = 8;
constexpr double kSlowReadBytesPerSecond = 8 * 1024;
// About what a socket can hold, at that rate.
constexpr std::chrono::seconds kLongestSlowRead{25};

struct WebSocketPort final : PacketPort {
  void flush() override { batch.flush(); }
  [[nodiscard]] bool holds_locks() const override { return true; }

  WebSocketBatch batch;
};

WebSocketBatch* batch_of(const LinkOutputs& outputs) {
  auto* port = static_cast<WebSocketPort*>(outputs.port(Transport::kWebSocket));
  return port == nullptr ? nullptr : &port->batch;
}

/// Reads and writes its socket once a tick. What is sent counts as acknowledged, so a client that
/// is behind is sent nothing, and its next snapshot brings it straight to the newest state.
class WebSocketLink final : public ClientLink {
 public:
  WebSocketLink(std::shared_ptr<WebSocket> socket, const config::Limits& limits)
      : socket_{std::move(socket)}, limits_{&limits} {}

  [[nodiscard]] bool is_reliable() const override { return true; }
  [[nodiscard]] bool is_polled() const override { return true; }

  void fetch(const LinkOutputs& outputs) override { socket_->fetch(batch_of(outputs)); }

  bool read(const LinkOutputs& outputs, const TakePacket& take) override {
    const auto count_and_take = [&](std::string_view packet) {
      outputs.metrics->packets_received[Transport::kWebSocket].add();
      outputs.metrics->bytes_received[Transport::kWebSocket].add(packet.size());
      return take(packet);
    };
    const std::size_t unsent = socket_->queued_bytes();
    paused_ = unsent > (paused_ ? 0 : kBehindBytes);
    if (paused_) small_frames_left_ = kSmallFramesAfterAPause;
    return socket_->read(std::cref(count_and_take));
  }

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

  // A paused socket counts as stalled until it is empty, however steadily it is read.
  [[nodiscard]] Duration longest_stall() const override {
    return std::max(ClientLink::longest_stall(), slow_read_ends_ - sent_at_);
  }

  [[nodiscard]] bool keeps_up() const override { return small_frames_left_ == 0; }

  // Small frames keep a slow reader's pauses short, and with them its waits for a snapshot.
  [[nodiscard]] std::size_t batch_bytes() const override {
    return small_frames_left_ > 0 ? kSmallFrameBytes : ClientLink::batch_bytes();
  }

  std::size_t snapshot_budget(Time /*now*/) override { return paused_ ? 0 : kFrameSnapshotBytes; }

  void send(std::string_view snapshot, std::uint32_t /*tick*/, const LinkOutputs& outputs,
            Time now) override {
    if (paused_ || (snapshot.empty() && frame_.empty())) return;
    delivered_bytes_ += frame_.size();
    const std::string_view packet = frame_.empty() ? snapshot : frame_.append(snapshot);
    socket_->send(packet, batch_of(outputs));
    Metrics& metrics = *outputs.metrics;
    if (!snapshot.empty()) metrics.snapshots_sent[Transport::kWebSocket].add();
    metrics.packets_sent[Transport::kWebSocket].add();
    metrics.bytes_sent[Transport::kWebSocket].add(packet.size());

    const Duration slow_read =
        from_seconds(static_cast<double>(packet.size()) / kSlowReadBytesPerSecond);
    slow_read_ends_ = std::min(std::max(slow_read_ends_, now) + slow_read, now + kLongestSlowRead);
    sent_at_ = now;
    if (small_frames_left_ > 0) --small_frames_left_;
    frame_.clear();
    if (frame_.capacity() > kKeptFrameBytes) frame_.shrink_to_fit();
  }

 private:
  std::shared_ptr<WebSocket> socket_;
  const config::Limits* limits_;
  bool paused_ = false;
  int small_frames_left_ = 0;
  Time sent_at_;
  Time slow_read_ends_;  ///< When a slow client would have read all that it has been sent.
  std::uint64_t delivered_bytes_ = 0;
  std::string frame_;  ///< The messages of the next ServerPacket.
};

}  // namespace

std::unique_ptr<ClientLink> make_websocket_link(std::shared_ptr<WebSocket> socket,
                                                const config::Limits& limits) {
  return std::make_unique<WebSocketLink>(std::move(socket), limits);
}

std::shared_ptr<PacketPort> WebSocketTransport::make_port(Metrics& /*metrics*/) {
  return std::make_shared<WebSocketPort>();
}

}  // namespace sidestep::server
