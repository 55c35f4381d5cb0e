#pragma once

#include "server/http/message.hpp"
#include "server/lobby/matchmaking.hpp"

namespace sidestep::server {

/// Reads the body of `POST /v1/join`. Only a `trusted` caller may give `user_id` and `data`.
std::variant<JoinRequest, Refusal> read_join_request(const HttpRequest& request, bool trusted);

}  // namespace sidestep::server
