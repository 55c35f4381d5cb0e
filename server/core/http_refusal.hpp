#pragma once

namespace sidestep::server {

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

}  // namespace sidestep::server
