#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sidestep::server {

inline constexpr std::size_t kMostUserIdBytes = 256;

/// Why nobody can have this id, in words that follow its name: "must not be empty".
std::optional<std::string> find_user_id_fault(std::string_view user_id);

/// The same for an id that a backend or a token gives, which must not be a guest's.
std::optional<std::string> find_account_id_fault(std::string_view user_id);

}  // namespace sidestep::server
