#include "server/sessions/client_packet.hpp"

#include "protocol/proto/schema.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostInputsPerPacket = 32;

bool read_input(std::string_view bytes, NumberedInput& out) {
  using Fields = protocol::schema::Input;
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    in.read(Fields::sequence, out.sequence);
    in.read(Fields::stick_x, out.intent.stick.x);
    in.read(Fields::stick_y, out.intent.stick.y);
    in.read(Fields::buttons, out.intent.buttons);
    in.read(Fields::aim, out.intent.aim);
    in.read(Fields::shown_tick, out.intent.shown_tick);
  }
  return in.ok();
}

}  // namespace

bool read_client_packet(std::string_view bytes, ClientPacket& out) {
  using Fields = protocol::schema::ClientPacket;
  out.inputs.clear();
  out.acked_tick = out.acked_before = out.ack_delay_ms = 0;
  out.reliable_bytes = {};
  out.messages.clear();
  protocol::wire::Reader in{bytes};
  while (in.next()) {
    if (const auto input = in.get(Fields::inputs)) {
      if (out.inputs.size() == kMostInputsPerPacket) return false;
      if (!read_input(*input, out.inputs.emplace_back())) return false;
    }
    in.read(Fields::acked_tick, out.acked_tick);
    in.read(Fields::acked_before, out.acked_before);
    in.read(Fields::ack_delay_ms, out.ack_delay_ms);
    in.read(Fields::reliable, out.reliable_bytes);
    in.read(Fields::messages, out.messages);
  }
  return in.ok() && read_segment(out.reliable_bytes.bytes(), out.reliable);
}

}  // namespace sidestep::server
