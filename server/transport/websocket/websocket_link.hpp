#pragma once

#include "config/settings/settings.hpp"
#include "server/sessions/client_link.hpp"

namespace sidestep::server {

/// Hands frames to the I/O thread. What is sent counts as acknowledged, so a client that is behind
/// is sent nothing, and its next snapshot brings it straight to the newest state.
class WebSocketLink final : public ClientLink {
 public:
  explicit WebSocketLink(const config::Limits& limits) : limits_{&limits} {}

  void attach(ConnectionId id, const LinkOutputs& outputs) override;
  [[nodiscard]] bool is_reliable() const override { return true; }
  std::optional<DisconnectNotice> receive(const ClientPacket& packet, Time arrived,
                                          std::vector<std::string>& messages) override;
  bool queue(std::string_view message) override;
  [[nodiscard]] std::size_t queued_bytes() const override { return frame_.size(); }
  [[nodiscard]] std::uint64_t delivered_bytes() const override { return delivered_bytes_; }
  [[nodiscard]] Duration longest_stall() const override;
  [[nodiscard]] bool keeps_up() const override { return !paused_ && small_frames_left_ == 0; }
  [[nodiscard]] std::size_t batch_bytes() const override;
  std::size_t snapshot_budget(Time now) override;
  bool send(std::string_view snapshot, std::uint32_t tick, Time now) override;
  void pause(bool paused) override;

 private:
  [[nodiscard]] bool must_hold_messages() const;
  [[nodiscard]] bool can_send() const;
  void send_frame(std::string_view snapshot, Time now);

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

}  // namespace sidestep::server
