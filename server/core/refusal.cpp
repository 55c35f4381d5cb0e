#include "server/core/refusal.hpp"

#include <array>

#include "config/files/unicode.hpp"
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
    {"unknown_room", 404},
    {"refused", 403},
    {"room_locked", 409},
    {"room_mismatch", 409},
    {"room_unavailable", 503},
    {"chat_off", 403},
    {"no_command_handler", 409},
    {"command_failed", 422},
    {"idempotency_key_reused", 422},
    {"invalid_token", 401},
    {"keys_unavailable", 503},
    {"store_unavailable", 503},
    {"save_in_use", 409},
    {"save_unreadable", 500},
    {"save_changed", 412},
});
static_assert(kCauses.size() == kCauseCount);

}  // namespace

std::string_view code_of(Cause cause) { return kCauses[static_cast<std::size_t>(cause)].code; }

int http_status_of(Cause cause) { return kCauses[static_cast<std::size_t>(cause)].http_status; }

std::string_view code_of(HttpRefusal cause) {
  // In the order of HttpRefusal.
  constexpr std::array kCodes = {"header_too_large",     "body_too_large",    "request_timeout",
                                 "too_many_connections", "frame_too_large",   "too_slow",
                                 "too_many_pings",       "malformed_request", "malformed_frame",
                                 "origin_not_allowed",   "accept_failed",     "internal_error"};
  static_assert(kCodes.size() == kHttpRefusalCount);
  return kCodes[static_cast<std::size_t>(cause)];
}

std::string code_of(DisconnectReason reason) {
  const std::string_view name = protocol::schema::Disconnect::kReasonNames[reason].name;
  return config::ascii_lower(name.substr(std::string_view{"REASON_"}.size()));
}

std::string disconnect_packet(const DisconnectNotice& notice) {
  std::string packet;
  protocol::wire::Writer out{packet};
  out.nest(protocol::schema::ServerPacket::disconnect, [&] {
    out.write(protocol::schema::Disconnect::reason, notice.reason);
    out.write(protocol::schema::Disconnect::message, notice.message);
    out.write(protocol::schema::Disconnect::url, notice.url);
  });
  return packet;
}

}  // namespace sidestep::server
