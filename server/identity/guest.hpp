#pragma once

#include <string>
#include <string_view>

// A guest is whoever holds a secret. The server keeps no list of them.

namespace sidestep::server {

/// Whether it has the form that `make_secret` gives.
bool is_guest_secret(std::string_view text);

/// "guest:" and 32 hexadecimal digits, from which the secret cannot be worked out.
std::string guest_id_of(std::string_view secret);

/// Whether some guest could have this id, so that no account may.
bool is_guest_id(std::string_view user_id);

}  // namespace sidestep::server
