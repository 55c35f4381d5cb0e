#pragma once

#include <memory>
#include <optional>

#include "server/api/api.hpp"
#include "server/http/address_rate_limiter.hpp"

namespace sidestep::server {

/// `GET /v1/rooms`. A room's name is all that it takes to join, so named rooms are left out unless
/// their world lists them, and a server with a join key tells only those who have it.
class RoomList {
 public:
  /// A request without the key is charged to `joins`, as a join without it is.
  RoomList(const ApiContext& server, std::shared_ptr<AddressRateLimiter> joins);

  RouteAnswer operator()(const Call& call);

 private:
  void refresh(Time now);

  const ApiContext* server_;
  std::shared_ptr<AddressRateLimiter> joins_;
  RateLimiter refreshes_;
  std::optional<std::uint64_t> revision_;
  HttpResponse response_;
};

}  // namespace sidestep::server
