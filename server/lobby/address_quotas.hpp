#pragma once

#include <map>
#include <optional>

#include "config/settings/settings.hpp"
#include "protocol/ip_address.hpp"
#include "server/core/refusal.hpp"

namespace sidestep::server {

/// The address that asked for something. Nothing if it is exempt from the limits for each address.
using Origin = std::optional<protocol::IpAddress>;

/// Counts the rooms and seats that each address holds, so that none can take them all. An IPv6 /64
/// counts as one address.
class AddressQuotas {
 public:
  explicit AddressQuotas(const config::Limits& limits);

  /// Nothing if the address may have one more.
  [[nodiscard]] std::optional<Refusal> refuse_room(const Origin& origin) const;
  [[nodiscard]] std::optional<Refusal> refuse_seat(const Origin& origin) const;

  /// Counts it for `to`, and no longer for `from`.
  void move_room(const Origin& from, const Origin& to) { rooms_.move(from, to); }
  void move_seat(const Origin& from, const Origin& to) { seats_.move(from, to); }

 private:
  struct Quota {
    [[nodiscard]] bool is_used_up(const Origin& origin) const;
    void move(const Origin& from, const Origin& to);

    int most = 0;
    std::map<protocol::IpAddress, int> held;
  };

  Quota rooms_;
  Quota seats_;
};

}  // namespace sidestep::server
