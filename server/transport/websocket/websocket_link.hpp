#pragma once

#include "config/settings/settings.hpp"
#include "server/core/packet_queue.hpp"
#include "server/sessions/client_link.hpp"

namespace sidestep::server {

/// Hands frames to the I/O thread. What is sent counts as acknowledged, so a client that is behind
/// is sent nothing, and its next snapshot brings it straight to the newest state.
class WebSocketLink final : public ClientLink {
 public:
  WebSocketLink(ConnectionId connection, PacketQueue& frames, const config::Limits& limits,
                Metrics& metrics)
      : connection_{connection}, frames_{&frames}, limits_{&limits}, metrics_{&metrics} {}

  std::optional<DisconnectNotice> receive(const ClientPacket& packet, Time arrived,
                                          protocol::SnapshotBuilder& snapshots,
                                          std::vector<std::string>& messages) override;
  bool queue(std::string_view message) override;
  [[nodiscard]] std::size_t queued_bytes() const override { return frame_.size(); }
  [[nodiscard]] std::uint64_t delivered_bytes() const override { return delivered_bytes_; }
  [[nodiscard]] Duration longest_stall() const override;
  [[nodiscard]] bool keeps_up() const override { return !paused_ && small_frames_left_ == 0; }
  [[nodiscard]] std::size_t batch_bytes() const override;
  std::size_t snapshot_budget(Time now) override;
  void send(std::string_view snapshot, protocol::SnapshotBuilder& snapshots, Time now) override;
  void use(const PacketOutputs& outputs) override {
    frames_ = outputs.frames;
    large_frame_mark_ = 0;
  }
  void pause(bool paused) override;

 private:
  [[nodiscard]] bool must_hold_messages() const;
  [[nodiscard]] bool can_send() const;
  void send_frame(std::string_view snapshot, protocol::SnapshotBuilder& snapshots, Time now);

  ConnectionId connection_;
  PacketQueue* frames_;
  const config::Limits* limits_;
  Metrics* metrics_;
  bool paused_ = false;
  bool welcomed_ = false;
  int small_frames_left_ = 0;
  Time sent_at_;
  Time slow_read_ends_;  ///< When a slow client would have read all that it has been sent.
  std::uint64_t delivered_bytes_ = 0;
  std::uint64_t large_frame_mark_ = 0;  ///< In the queue, after its last frame of many messages.
  std::string frame_;  ///< The next ServerPacket; between ticks it has only messages.
};

}  // namespace sidestep::server
