#pragma once

#include "protocol/reliable/channel.hpp"
#include "server/sessions/client_link.hpp"
#include "server/workers/worker_channel.hpp"

namespace sidestep::server {

/// Seals and sends everything that goes to one UDP client, so that no nonce is used twice.
class UdpLink final : public ClientLink {
 public:
  /// Sends the keep-alive that completes the handshake.
  UdpLink(UdpSender sender, DatagramSink& sink, const config::Limits& limits, Metrics& metrics);

  std::optional<DisconnectNotice> receive(const ClientPacket& packet, Time arrived,
                                          protocol::SnapshotBuilder& snapshots,
                                          std::vector<std::string>& messages) override;
  bool queue(std::string_view message) override;
  [[nodiscard]] std::size_t queued_bytes() const override { return channel_.queued_bytes(); }
  [[nodiscard]] std::uint64_t delivered_bytes() const override {
    return channel_.acknowledged_bytes();
  }
  std::size_t snapshot_budget(Time now) override;
  void send(std::string_view snapshot, protocol::SnapshotBuilder& snapshots, Time now) override;
  void use(const PacketOutputs& outputs) override { sink_ = outputs.datagrams; }
  bool send_notice(const DisconnectNotice& notice) override;
  void disconnect() override;

 private:
  /// Fills the rest of a payload from the reliable channel, and sends it unless it is empty.
  void send_payload(std::string_view snapshot, Time now);
  void send_keep_alive();
  void transmit(netcode::Bytes datagram);

  UdpSender sender_;
  DatagramSink* sink_;
  Metrics* metrics_;
  int message_bytes_;
  bool confirmed_ = false;  ///< The client has shown that it knows it is connected.
  Time last_sent_;
  std::uint32_t timed_tick_ = 0;  ///< The snapshot whose round trip is being measured, or 0.
  Time timed_at_;
  protocol::reliable::Channel channel_;
};

}  // namespace sidestep::server
