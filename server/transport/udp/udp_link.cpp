#include <stdexcept>

#include "protocol/proto/schema.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"
#include "protocol/wire/writer.hpp"
#include "server/sessions/client_packet.hpp"
#include "server/transport/udp/udp_transport.hpp"
#include "sim/predict/payloads.hpp"

namespace sidestep::server {
namespace {

// What a full snapshot leaves for messages, when there are any. If the player's own state takes
// some of it, they go in the next payload.
constexpr std::size_t kReliableShareBytes = 256;
static_assert(netcode::kMaxPayloadBytes - kFieldBytes >=
              protocol::kLeastBudgetBytes + sim::kMaxOwnBytes + kFieldBytes);
constexpr int kMostPayloadsPerTick = 4;
// A disconnect notice is not acknowledged, so it is repeated.
constexpr int kNoticeCopies = 5;

/// Seals and sends everything that goes to one UDP client, so that no nonce is used twice.
class UdpLink final : public ClientLink {
 public:
  UdpLink(const UdpPath& path, netcode::Sealer sealer, const config::Limits& limits)
      : path_{path},
        sealer_{std::move(sealer)},
        message_bytes_{limits.message_bytes},
        channel_{{.max_send_bytes = static_cast<std::size_t>(limits.queued_bytes),
                  .max_receive_bytes = static_cast<std::size_t>(limits.message_bytes),
                  .max_queued_bytes = static_cast<std::size_t>(limits.queued_bytes)}} {}

  /// Sends the keep-alive that completes the handshake.
  void open(const LinkOutputs& outputs) override {
    round_trip_ = &outputs.metrics->round_trip;
    send_keep_alive(outputs);
  }

  [[nodiscard]] bool is_reliable() const override { return false; }

  std::optional<DisconnectNotice> receive(const ClientPacket& packet, Time arrived,
                                          std::vector<std::string>& messages) override {
    confirmed_ = true;
    if (timed_tick_ != 0 && packet.acked_tick == timed_tick_) {
      round_trip_->observe(arrived - timed_at_ - std::chrono::milliseconds{packet.ack_delay_ms});
      timed_tick_ = 0;
    }
    const protocol::reliable::Status status = channel_.receive(packet.reliable, messages);
    if (status == protocol::reliable::Status::kOk) return std::nullopt;
    if (status == protocol::reliable::Status::kTooLarge) return message_too_large(message_bytes_);
    return DisconnectNotice{DisconnectReason::REASON_MALFORMED,
                            "the reliable channel's rules were broken"};
  }

  bool queue(std::string_view message) override {
    return channel_.send(message) == protocol::reliable::Status::kOk;
  }

  [[nodiscard]] std::size_t queued_bytes() const override { return channel_.queued_bytes(); }
  [[nodiscard]] std::uint64_t delivered_bytes() const override {
    return channel_.acknowledged_bytes();
  }

  std::size_t snapshot_budget(Time now) override {
    return netcode::kMaxPayloadBytes - kFieldBytes -
           (channel_.has_news(now) ? kReliableShareBytes : 0);
  }

  void send(std::string_view snapshot, std::uint32_t tick, const LinkOutputs& outputs,
            Time now) override {
    if (!snapshot.empty()) {
      send_payload(snapshot, outputs, now);
      outputs.metrics->snapshots_sent[Transport::kUdp].add();
      if (now - timed_at_ >= std::chrono::seconds{1}) {
        timed_tick_ = tick;
        timed_at_ = now;
      }
    }
    for (int sent = 1; sent < kMostPayloadsPerTick && channel_.has_news(now); ++sent) {
      send_payload({}, outputs, now);
    }
    if (now - last_sent_ >= netcode::kKeepAliveInterval) {
      send_keep_alive(outputs);
      last_sent_ = now;
    }
  }

  bool send_notice(const DisconnectNotice& notice, const LinkOutputs& outputs) override {
    const std::string payload = disconnect_packet(notice);
    for (int copy = 0; copy < kNoticeCopies; ++copy) seal_and_send(payload, outputs);
    return true;
  }

  void disconnect(const LinkOutputs& outputs) override {
    netcode::PacketBuffer sealed;
    for (int copy = 0; copy < netcode::kDisconnectPackets; ++copy) {
      transmit(sealer_.seal_disconnect(sealed), outputs);
    }
  }

 private:
  /// Fills the rest of a payload from the reliable channel, and sends it unless it is empty.
  void send_payload(std::string_view snapshot, const LinkOutputs& outputs, Time now) {
    if (snapshot.size() > netcode::kMaxPayloadBytes) {
      throw std::length_error{"a snapshot outgrew its budget"};
    }
    thread_local std::string segment;
    thread_local std::string joined;
    std::string_view payload = snapshot;
    if (channel_.fill(segment, netcode::kMaxPayloadBytes - snapshot.size(), now)) {
      joined = snapshot;
      protocol::wire::Writer{joined}.write(protocol::schema::ServerPacket::reliable, segment);
      payload = joined;
    }
    if (payload.empty()) return;
    seal_and_send(payload, outputs);
    last_sent_ = now;
  }

  void seal_and_send(std::string_view payload, const LinkOutputs& outputs) {
    if (!confirmed_) send_keep_alive(outputs);
    netcode::PacketBuffer sealed;
    transmit(sealer_.seal_payload(
                 {reinterpret_cast<const std::uint8_t*>(payload.data()), payload.size()}, sealed),
             outputs);
  }

  void send_keep_alive(const LinkOutputs& outputs) {
    // Clients are found by address, so every one is told that it has the only slot.
    netcode::PacketBuffer sealed;
    transmit(sealer_.seal_keep_alive(0, 1, sealed), outputs);
  }

  void transmit(netcode::Bytes datagram, const LinkOutputs& outputs) const {
    static_cast<DatagramSink*>(outputs.port(Transport::kUdp))->send(path_, datagram);
    outputs.metrics->packets_sent[Transport::kUdp].add();
    outputs.metrics->bytes_sent[Transport::kUdp].add(datagram.size());
  }

  UdpPath path_;
  netcode::Sealer sealer_;
  Histogram* round_trip_ = nullptr;
  int message_bytes_;
  bool confirmed_ = false;  ///< The client has shown that it knows it is connected.
  Time last_sent_;
  std::uint32_t timed_tick_ = 0;  ///< The snapshot whose round trip is being measured, or 0.
  Time timed_at_;
  protocol::reliable::Channel channel_;
};

}  // namespace

std::unique_ptr<ClientLink> make_udp_link(const UdpPath& path, netcode::Sealer sealer,
                                          const config::Limits& limits) {
  return std::make_unique<UdpLink>(path, std::move(sealer), limits);
}

}  // namespace sidestep::server
