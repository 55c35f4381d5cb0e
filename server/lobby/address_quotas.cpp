#include "server/lobby/address_quotas.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/http/address_rate_limiter.hpp"

namespace sidestep::server {

AddressQuotas::AddressQuotas(const config::Limits& limits)
    : rooms_{std::max(std::min(limits.rooms_per_address, limits.rooms / 2), 1)},
      seats_{std::max(std::min(limits.seats_per_address, limits.players / 2), 1)} {}

std::optional<Refusal> AddressQuotas::refuse_room(const Origin& origin) const {
  if (!rooms_.is_used_up(origin)) return std::nullopt;
  return Refusal{Cause::kTooManyRoomsForAddress,
                 fmt::format("your network has as many rooms open here as it may ({}); join one "
                             "that is open, or try again later",
                             rooms_.most)};
}

std::optional<Refusal> AddressQuotas::refuse_seat(const Origin& origin) const {
  if (!seats_.is_used_up(origin)) return std::nullopt;
  return Refusal{
      Cause::kTooManySeatsForAddress,
      fmt::format("your network has as many players here as it may ({}); try again later",
                  seats_.most)};
}

bool AddressQuotas::Quota::is_used_up(const Origin& origin) const {
  const auto found = origin ? held.find(rate_limit_key(*origin)) : held.end();
  return found != held.end() && found->second >= most;
}

void AddressQuotas::Quota::move(const Origin& from, const Origin& to) {
  if (to) ++held[rate_limit_key(*to)];
  if (!from) return;
  const auto found = held.find(rate_limit_key(*from));
  if (--found->second == 0) held.erase(found);
}

}  // namespace sidestep::server
