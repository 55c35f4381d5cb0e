#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/http/message.hpp"

namespace sidestep::server {

struct RequestTarget {
  std::string path;  ///< Starts with '/'.
  NamedValues query;
  std::optional<protocol::HostPort> host;  ///< If the target was a whole URL.
};

/// Decodes "/a%20b?c=d+e", or the same after "http://host". Nothing if it is malformed or holds
/// NUL.
std::optional<RequestTarget> parse_target(std::string_view target);

}  // namespace sidestep::server
