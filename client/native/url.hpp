#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sidestep::client {

struct Url {
  std::string host;  ///< An IPv6 address has no brackets here.
  std::uint16_t port = 80;
  std::string target;  ///< The path and query, without a final slash; empty for the root.

  /// "host:port", as a Host header has it.
  [[nodiscard]] std::string authority() const;
  friend bool operator==(const Url&, const Url&) = default;
};

/// `scheme` is "http" or "ws", and `text` may leave it out. Throws Error: "no_tls" for https and
/// wss, and otherwise "bad_url".
Url parse_url(std::string_view text, std::string_view scheme);

}  // namespace sidestep::client
