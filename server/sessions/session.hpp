#pragma once

#include <memory>

#include "protocol/snapshots/snapshot_builder.hpp"
#include "server/core/rate_limiter.hpp"
#include "server/sessions/input_buffer.hpp"
#include "server/sessions/outbox.hpp"
#include "server/sessions/reports.hpp"
#include "server/sessions/state_stream.hpp"

namespace sidestep::server {

/// One connection, as its room sees it: inputs and messages in, snapshots and messages out.
class Session {
 public:
  Session(ConnectionId id, std::unique_ptr<ClientLink> link, int tick_rate,
          WorkerServices& services)
      : reliable_{link->is_reliable()},
        id_{id},
        link_{std::move(link)},
        services_{&services},
        outbox_{*link_, static_cast<std::size_t>(services.limits.queued_bytes)},
        inputs_{tick_rate, services.metrics},
        messages_{services.limits.messages_per_second} {}

  /// Takes a ClientPacket's bytes, and gives the serialised ClientMessages that it completes.
  std::vector<std::string> receive(std::string_view bytes, Time arrived);
  /// For a link that is polled: what is received next came at some time since then.
  void note_unread_since(Time since) { unread_since_ = since; }

  [[nodiscard]] InputBuffer& inputs() { return inputs_; }

  /// Queues a message. A client that cannot keep up with its messages is cut off.
  void tell(const SharedMessage& message);
  /// For what is only for show, and so must never get a client cut off.
  void tell_unless_behind(const SharedMessage& message);
  /// Counts the refusal, and tells the client unless it was told of one within the last second.
  void refuse(const Refusal& refusal, Time now);

  /// For a little before `receive`.
  [[gnu::always_inline]] void prefetch_to_receive() const {
    sim::prefetch(link_.get(), kLinkBytes);
    inputs_.prefetch();
  }
  /// For a little before `write_snapshot`.
  [[gnu::always_inline]] void prefetch_to_send() const {
    sim::prefetch(link_.get(), kLinkBytes);
    snapshots_.prefetch();
  }

  /// False if the client is too far behind to take one. Otherwise `send_snapshot` must follow,
  /// before this thread writes another. Messages that are queued in between go with it.
  [[nodiscard]] bool write_snapshot(const protocol::Frame& frame, const protocol::Camera& camera,
                                    std::string_view own, Time now);
  void send_snapshot(const LinkOutputs& outputs, Time now);
  /// For a tick with no snapshot.
  void send_messages(const LinkOutputs& outputs, Time now);

  /// Falls silent, and asks the I/O thread to end the connection.
  void cut(DisconnectNotice notice);
  [[nodiscard]] bool is_cut() const { return cut_; }

  [[nodiscard]] const Outbox& outbox() const { return outbox_; }
  [[nodiscard]] const protocol::SnapshotBuilder& snapshots() const { return snapshots_; }
  /// The newest snapshot that the client says it has. On a reliable link it need not say.
  [[nodiscard]] std::uint32_t acked_tick() const { return acked_tick_; }
  [[nodiscard]] ClientLink& link() { return *link_; }
  /// For sending a disconnect notice. Nothing else may be called afterwards.
  [[nodiscard]] std::unique_ptr<ClientLink> take_link() { return std::move(link_); }

  std::unique_ptr<StateStream> state;  ///< Null until its room has any to send.
  bool wants_move_chains = false;

 private:
  /// About as much of a link as a tick reads.
  static constexpr std::size_t kLinkBytes = 320;

  void cut_as_too_slow();

  bool cut_ = false;
  bool reliable_;
  std::uint32_t acked_tick_ = 0;
  Time unread_since_ = Time::max();
  ConnectionId id_;
  std::unique_ptr<ClientLink> link_;
  WorkerServices* services_;
  Outbox outbox_;
  InputBuffer inputs_;
  protocol::SnapshotBuilder snapshots_;
  RateLimiter messages_;
  RateLimiter refusals_{1};
};

}  // namespace sidestep::server
