#include "server/core/refusal.hpp"

#include <array>

#include "protocol/wire/writer.hpp"

namespace sidestep::server {
namespace {

struct CauseFacts {
  std::string_view code;
  int http_status;
};

// In the order of Cause.
constexpr auto kCauses = std::to_array<CauseFacts>({
    {"bad_request", 400},
    {"not_found", 404},
    {"method_not_allowed", 405},
    {"unauthorized", 401},
    {"protocol_version", 400},
    {"unknown_world", 404},
    {"unknown_resume", 410},
    {"unknown_ticket", 403},
    {"draining", 503},
    {"room_full", 409},
    {"too_many_rooms", 503},
    {"too_many_players", 503},
    {"too_many_joins", 429},
    {"too_many_rooms_for_address", 429},
    {"too_many_seats_for_address", 429},
    {"too_many_packets", 429},
    {"too_many_messages", 429},
    {"message_too_large", 413},
    {"malformed_packet", 400},
    {"worker_queue_full", 503},
    {"reload_failed", 422},
});
static_assert(kCauses.size() == kCauseCount);

}  // namespace

std::string_view code_of(Cause cause) { return kCauses[static_cast<std::size_t>(cause)].code; }

int http_status_of(Cause cause) { return kCauses[static_cast<std::size_t>(cause)].http_status; }

std::string code_of(DisconnectReason reason) {
  const std::string_view name = protocol::schema::Disconnect::kReasonNames[reason].name;
  std::string code{name.substr(std::string_view{"REASON_"}.size())};
  for (char& letter : code) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return code;
}

std::string disconnect_packet(const DisconnectNotice& notice) {
  std::string packet;
  protocol::wire::Writer out{packet};
  out.nest(protocol::schema::ServerPacket::disconnect, [&] {
    out.write(protocol::schema::Disconnect::reason, notice.reason);
    out.write(protocol::schema::Disconnect::message, notice.message);
  });
  return packet;
}

}  // namespace sidestep::server
