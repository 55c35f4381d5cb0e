#include "client/native/http.hpp"

#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <utility>

namespace sidestep::client {

void http_fetch(Io& io, HttpRequest request, std::function<void(Result<HttpResponse>)> done) {
  request.connect_timeout = std::chrono::seconds{10};
  request.most_body_bytes = std::size_t{256} << 20;
  const auto ended = [done, server = to_string(request.url.place)](HttpResponse response) {
    if (response.failure.empty()) return done(std::move(response));
    done(Error{"unreachable",
               response.connected
                   ? fmt::format("no HTTP response from {}: {}; if that port speaks https, "
                                 "note that this client has no TLS",
                                 server, response.failure)
                   : fmt::format("cannot reach {}: {}", server, response.failure)});
  };
  try {
    io.start_request(std::move(request), ended);
  } catch (const Error& error) {
    boost::asio::post(io.context(), [done = std::move(done), error] { done(error); });
  }
}

}  // namespace sidestep::client
