#pragma once

#include "protocol/url.hpp"

namespace sidestep::client {

/// A server's URL as people type it. `scheme` is "http" or "ws", and `text` may leave it out. The
/// result has a port, and its target has no final slash, so that of the root is empty. Throws
/// Error: "no_tls" for https and wss, and otherwise "bad_url".
protocol::Url server_url(std::string_view text, std::string_view scheme);

}  // namespace sidestep::client
