#pragma once

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <variant>

#include "protocol/proto/schema.hpp"

namespace sidestep::server {

/// Why a request, a packet or a message was not acted on.
enum class Cause {
  kBadRequest,
  kNotFound,
  kMethodNotAllowed,
  kUnauthorized,
  kProtocolVersion,
  kUnknownWorld,
  kUnknownResume,
  kUnknownTicket,
  kDraining,
  kRoomFull,
  kTooManyRooms,
  kTooManyPlayers,
  kTooManyJoins,
  kTooManyRoomsForAddress,
  kTooManySeatsForAddress,
  kTooManyPackets,
  kTooManyMessages,
  kMessageTooLarge,
  kMalformedPacket,
  kWorkerQueueFull,
  kReloadFailed,
  kUnknownRoom,
  kRefused,
  kRoomLocked,
  kRoomMismatch,
  kRoomUnavailable,
  kChatOff,
  kNoCommandHandler,
  kCommandFailed,
  kIdempotencyKeyReused,
  kInvalidToken,
  kKeysUnavailable,
  kStoreUnavailable,
  kSaveInUse,
  kSaveUnreadable,
  kSaveChanged,
};
inline constexpr std::size_t kCauseCount = static_cast<std::size_t>(Cause::kSaveChanged) + 1;

/// The stable code that clients and metrics see, such as "room_full".
std::string_view code_of(Cause cause);

int http_status_of(Cause cause);

struct Refusal {
  Cause cause = Cause::kBadRequest;
  std::string message;
};

inline Refusal room_locked() { return {Cause::kRoomLocked, "the room takes no new players"}; }

/// JSON, or why there is none.
using CommandAnswer = std::variant<std::string, Refusal>;

/// What the HTTP layer turned away by itself.
enum class HttpRefusal {
  kHeaderBytes,
  kBodyBytes,
  kRequestSeconds,
  kConnections,
  kFrameBytes,
  kQueuedBytes,
  kPingRate,
  kMalformedRequest,
  kMalformedFrame,
  kOrigin,
  kAcceptFailed,
  kHandlerFailed,
};
inline constexpr std::size_t kHttpRefusalCount =
    static_cast<std::size_t>(HttpRefusal::kHandlerFailed) + 1;

/// The stable code that clients and metrics see, such as "body_too_large".
std::string_view code_of(HttpRefusal cause);

using DisconnectReason = protocol::schema::Disconnect::Reason;
inline constexpr std::size_t kDisconnectReasonCount =
    std::size(protocol::schema::Disconnect::kReasonNames);

/// Why the server ends a connection.
struct DisconnectNotice {
  DisconnectReason reason = DisconnectReason::REASON_UNSPECIFIED;
  std::string message;
  std::string url;  ///< For REASON_MOVED.
};

/// A label for counters, such as "timed_out".
std::string code_of(DisconnectReason reason);

/// The serialised ServerPacket that says it.
std::string disconnect_packet(const DisconnectNotice& notice);

}  // namespace sidestep::server
