#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "server/http/message.hpp"

namespace sidestep::server {

/// "Sun, 06 Nov 1994 08:49:37 GMT"
std::string http_date(std::chrono::system_clock::time_point time);

/// The status line and the headers, up to the body. `body_bytes` is empty for a status that has
/// no body.
std::string response_head(const HttpResponse& response, std::optional<std::size_t> body_bytes,
                          bool keep_alive);

}  // namespace sidestep::server
