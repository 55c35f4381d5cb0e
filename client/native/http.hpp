#pragma once

#include <functional>
#include <variant>

#include "client/native/io.hpp"
#include "client/native/seat.hpp"

namespace sidestep::client {

template <class Value>
using Result = std::variant<Value, Error>;

/// Asks a Sidestep server, on a connection of its own. `done` is called once, from `io`'s loop,
/// with any response or else the Error "unreachable".
void http_fetch(Io& io, HttpRequest request, std::function<void(Result<HttpResponse>)> done);

}  // namespace sidestep::client
