#pragma once

#include <functional>
#include <string>
#include <variant>

#include "client/native/error.hpp"
#include "client/native/io.hpp"

namespace sidestep::client {

template <class Value>
using Result = std::variant<Value, Error>;

struct HttpRequest {
  Url url;
  std::string json;    ///< Posted if not empty; otherwise the request is a GET.
  std::string bearer;  ///< Sent if not empty.
};

struct HttpResponse {
  unsigned status = 0;
  std::string body;
  std::string location;  ///< Of a redirect, which is not followed.
};

/// Makes one request on a connection of its own, trying each of the host's addresses. `done` is
/// called once, from `io`'s loop.
void http_fetch(Io& io, const HttpRequest& request, std::function<void(Result<HttpResponse>)> done);

}  // namespace sidestep::client
