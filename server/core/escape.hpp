#pragma once

#include <string>
#include <string_view>

namespace sidestep::server {

/// Any bytes as one line of valid UTF-8 that cannot steer a terminal.
std::string escape_for_terminal(std::string_view text);

/// Any bytes as a JSON string, with its quotes. Invalid UTF-8 becomes U+FFFD.
std::string json_quoted(std::string_view text);

}  // namespace sidestep::server
