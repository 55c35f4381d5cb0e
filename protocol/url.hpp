#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sidestep::protocol {

struct HostPort {
  std::string host;  ///< A name in lower case, or an address without brackets.
  int port = 0;      ///< 0: none was given.

  friend bool operator==(const HostPort&, const HostPort&) = default;
};

/// "game.example", "game.example:7777", "[::1]:7777" or "::1". What it accepts is safe in a URL.
std::optional<HostPort> parse_host_port(std::string_view text);

/// As it stands in a URL: IPv6 in brackets, and the port unless it is 0.
std::string to_string(const HostPort& place);

struct Url {
  std::string scheme;  ///< In lower case.
  HostPort place;
  std::string target;  ///< The path and the query, still percent-encoded.

  [[nodiscard]] bool is_web() const { return scheme == "http" || scheme == "https"; }
  /// "scheme://host[:port]" without the scheme's default port, as browsers send it.
  [[nodiscard]] std::string origin() const;
  friend bool operator==(const Url&, const Url&) = default;
};

/// Any scheme will do, but no user name. The target starts with '/', and a fragment is dropped.
/// If there is no result, `problem` is told why.
std::optional<Url> parse_url(std::string_view text, std::string* problem = nullptr);

/// Nothing if a '%' lacks its two digits, or the result would hold NUL.
std::optional<std::string> percent_decoded(std::string_view text);

}  // namespace sidestep::protocol
