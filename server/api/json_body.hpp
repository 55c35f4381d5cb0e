#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "server/core/refusal.hpp"

// Reading a request's JSON.

namespace sidestep::server {

/// Leaves `body` as it is if the text is empty. Refuses all else but an object that is not deeply
/// nested.
std::optional<Refusal> parse_body(const std::string& text, nlohmann::json& body);

/// A null counts as left out.
bool is_given(const nlohmann::json& body, const char* key);

}  // namespace sidestep::server
