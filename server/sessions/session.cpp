#include "server/sessions/session.hpp"

#include "protocol/proto/schema.hpp"
#include "protocol/wire/writer.hpp"
#include "server/core/log.hpp"
#include "server/sessions/client_packet.hpp"

namespace sidestep::server {
namespace {

/// Reused, so that a tick allocates nothing.
struct SessionScratch {
  ClientPacket incoming;
  std::string outgoing;
  protocol::SnapshotBuilder::Scratch snapshots;
};

SessionScratch& session_scratch() {
  thread_local SessionScratch scratch;
  return scratch;
}

}  // namespace

std::vector<std::string> Session::receive(std::string_view bytes, Time arrived) {
  if (cut_) return {};
  ClientPacket& packet = session_scratch().incoming;
  if (!read_client_packet(bytes, packet)) {
    refuse({Cause::kMalformedPacket, "a packet was not a ClientPacket with at most 32 inputs"},
           arrived);
    return {};
  }
  for (const auto& [sequence, intent] : packet.inputs) inputs_.add(sequence, intent);
  acked_tick_ = std::max(acked_tick_, packet.acked_tick);
  if (!reliable_) snapshots_.acknowledge(packet.acked_tick, packet.acked_before);
  if (packet.compact_format == protocol::compact::kFormat) snapshots_.turn_compact();

  std::vector<std::string> messages;
  if (std::optional<DisconnectNotice> fault = link_->receive(packet, arrived, messages)) {
    cut(std::move(*fault));
    return {};
  }
  std::size_t allowed = 0;
  while (allowed < messages.size() && messages_.spend(arrived, 1, unread_since_)) ++allowed;
  if (allowed < messages.size()) {
    refuse({Cause::kTooManyMessages,
            fmt::format("messages came faster than limits.messages_per_second ({})",
                        services_->limits.messages_per_second)},
           arrived);
    services_->metrics.refusals[Cause::kTooManyMessages].add(messages.size() - allowed - 1);
    messages.resize(allowed);
  }
  return messages;
}

void Session::tell(const SharedMessage& message) {
  if (!cut_ && !outbox_.push(message)) cut_as_too_slow();
}

void Session::tell_unless_behind(const SharedMessage& message) {
  if (outbox_.waiting_bytes() + message->size() >
      static_cast<std::size_t>(services_->limits.queued_bytes / 2)) {
    services_->metrics.messages_skipped.add();
  } else {
    tell(message);
  }
}

void Session::refuse(const Refusal& refusal, Time now) {
  services_->metrics.refusals[refusal.cause].add();
  if (!refusals_.spend(now)) return;
  log_debug("connection {} was refused ({}): {}", number(id_), code_of(refusal.cause),
            refusal.message);
  tell(refusal_message(refusal));
}

bool Session::write_snapshot(const protocol::Frame& frame, const protocol::Camera& camera,
                             std::string_view own, Time now) {
  if (!cut_ && !outbox_.feed_link(now)) cut_as_too_slow();
  if (cut_) return false;
  const std::size_t budget = link_->snapshot_budget(now);
  if (budget == 0) {
    services_->metrics.snapshots_skipped.add();
    return false;
  }
  SessionScratch& scratch = session_scratch();
  const protocol::Feedback feedback{inputs_.last_applied(),
                                    static_cast<std::uint32_t>(inputs_.depth()), own};
  scratch.outgoing.clear();
  const std::size_t for_entities =
      std::max(budget - own.size() - kFieldBytes, protocol::kLeastBudgetBytes);
  const auto write = [&] {
    snapshots_.write(frame, camera, feedback, for_entities, scratch.snapshots, scratch.outgoing);
  };
  using Fields = protocol::schema::ServerPacket;
  protocol::wire::Writer writer{scratch.outgoing};
  snapshots_.is_compact() ? writer.nest(Fields::compact_snapshot, write)
                          : writer.nest(Fields::snapshot, write);
  return true;
}

void Session::send_snapshot(const LinkOutputs& outputs, Time now) {
  link_->send(session_scratch().outgoing, snapshots_.tick(), outputs, now);
  if (reliable_) {
    snapshots_.acknowledge(snapshots_.tick(), 0);
  } else if (const std::uint32_t lost = snapshots_.take_lost(); lost > 0) {
    services_->metrics.snapshots_lost.add(lost);
  }
}

void Session::send_messages(const LinkOutputs& outputs, Time now) {
  if (!cut_ && !outbox_.feed_link(now)) cut_as_too_slow();
  if (!cut_) link_->send({}, 0, outputs, now);
}

void Session::cut_as_too_slow() {
  cut({DisconnectReason::REASON_TOO_SLOW,
       fmt::format("more than limits.queued_bytes ({}) were waiting to be sent",
                   services_->limits.queued_bytes)});
}

void Session::cut(DisconnectNotice notice) {
  if (!std::exchange(cut_, true)) services_->reports.post(DropConnection{id_, std::move(notice)});
}

}  // namespace sidestep::server
