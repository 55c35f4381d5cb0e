#include "server/sessions/session.hpp"

#include <fmt/core.h>

#include "protocol/values/value_codec.hpp"
#include "server/log/log.hpp"
#include "sim/predict/parcels.hpp"

namespace sidestep::server {
namespace {

constexpr int kMostInputsPerPacket = 32;

}  // namespace

Session::Session(ConnectionId id, std::unique_ptr<Link> link, int tick_rate, Workshop& workshop)
    : id_{id},
      link_{std::move(link)},
      workshop_{&workshop},
      inputs_{tick_rate, workshop.metrics},
      messages_{workshop.limits.messages_per_second} {}

std::vector<Said> Session::receive(std::string_view bytes, Time arrived) {
  if (cut_) return {};
  v1::ClientPacket& packet = workshop_->incoming;
  if (!packet.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())) ||
      packet.inputs_size() > kMostInputsPerPacket) {
    refuse({Cause::kMalformedPacket, "a packet was not a ClientPacket with at most 32 inputs"},
           arrived);
    return {};
  }
  for (const v1::Input& input : packet.inputs()) inputs_.add(input);

  std::vector<std::string> delivered;
  if (std::optional<Farewell> fault = link_->receive(packet, arrived, viewer_, delivered)) {
    cut(std::move(*fault));
    return {};
  }
  std::vector<Said> said;
  std::size_t unread = delivered.size();
  for (const std::string& message : delivered) {
    --unread;
    if (!messages_.spend(arrived)) {
      refuse({Cause::kTooManyMessages,
              fmt::format("messages came faster than limits.messages_per_second ({})",
                          workshop_->limits.messages_per_second)},
             arrived);
      workshop_->metrics.refusals[Cause::kTooManyMessages].add(unread);
      break;
    }
    if (std::optional<std::string> fault = read_message(message, said)) {
      refuse({Cause::kMalformedPacket, std::move(*fault)}, arrived);
    }
  }
  return said;
}

std::optional<std::string> Session::read_message(const std::string& bytes,
                                                 std::vector<Said>& said) {
  v1::ClientMessage message;
  if (!message.ParseFromString(bytes)) return "a message was not a ClientMessage";
  if (message.has_debug()) wants_move_chains_ = message.debug().move_chains();
  if (message.has_chat()) said.emplace_back(ChatLine{message.chat().text()});
  if (!message.has_custom()) return std::nullopt;

  std::optional<sim::Value> value = protocol::read_value(message.custom().value());
  if (!value) {
    return fmt::format("a message's value may nest at most {} deep", protocol::kMaxWireDepth);
  }
  std::optional<std::string> fault = protocol::find_message_fault(message.custom().name(), {});
  if (!fault) said.emplace_back(CustomMessage{message.custom().name(), std::move(*value)});
  return fault;
}

void Session::tell(std::string_view message) {
  if (cut_ || link_->queue(message)) return;
  cut({v1::Disconnect::REASON_TOO_SLOW,
       fmt::format("more than limits.queued_bytes ({}) were waiting to be sent",
                   workshop_->limits.queued_bytes)});
}

void Session::tell_unless_behind(std::string_view message) {
  if (link_->queued_bytes() + message.size() >
      static_cast<std::size_t>(workshop_->limits.queued_bytes / 2)) {
    workshop_->metrics.messages_skipped.add();
  } else {
    tell(message);
  }
}

void Session::refuse(const Refusal& refusal, Time now) {
  workshop_->metrics.refusals[refusal.cause].add();
  if (!refusals_.spend(now)) return;
  log_debug("connection {} was refused ({}): {}", number(id_), code_of(refusal.cause),
            refusal.message);
  v1::ServerMessage message;
  message.mutable_refusal()->set_code(std::string{code_of(refusal.cause)});
  message.mutable_refusal()->set_message(refusal.message);
  tell(message.SerializeAsString());
}

void Session::send_snapshot(const protocol::Frame& frame, const protocol::Camera& camera,
                            const sim::World& world, sim::EntityId own, Time now) {
  const std::size_t budget = cut_ ? 0 : link_->snapshot_budget(now);
  if (budget == 0) return;
  v1::Snapshot& snapshot = *workshop_->outgoing.mutable_snapshot();
  std::string& parcel = workshop_->own;
  parcel.clear();
  if (const sim::Entity* entity = world.find(own)) {
    sim::pack_own(world, *entity, inputs_.stand_ins(), parcel);
  }
  viewer_.write(frame, camera, budget - parcel.size() - kFieldBytes, workshop_->scratch, snapshot);
  snapshot.set_own(parcel);
  snapshot.set_last_input(inputs_.last_applied());
  snapshot.set_input_depth(static_cast<std::uint32_t>(inputs_.depth()));
  link_->send(&workshop_->outgoing, viewer_, now);
}

void Session::send_messages(Time now) {
  if (!cut_) link_->send(nullptr, viewer_, now);
}

void Session::cut(Farewell farewell) {
  if (!std::exchange(cut_, true)) workshop_->reports.post(Cut{id_, std::move(farewell)});
}

}  // namespace sidestep::server
