#include "client/native/io.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <utility>

namespace sidestep::client {
namespace {

Error unreachable(const std::string& server, const HttpResponse& response) {
  return {"unreachable",
          response.connected
              ? fmt::format("no HTTP response from {}: {}; if that port speaks https, "
                            "note that this client has no TLS",
                            server, response.failure)
              : fmt::format("cannot reach {}: {}", server, response.failure)};
}

}  // namespace

Io::Io() : context_{std::make_unique<boost::asio::io_context>(1)} {
  // An io_context stops for good whenever it has nothing to wait for.
  context_->get_executor().on_work_started();
}

Io::~Io() = default;

bool Io::run_ready(protocol::Time deadline) {
  if (http_.under_way() > 0) http_.run();
  while (context_->poll_one() > 0) {
    if (clock_now() >= deadline) return false;
  }
  return true;
}

void Io::run_one(protocol::Time deadline) {
  if (http_.under_way() == 0) {
    context_->run_one_until(deadline);
  } else if (context_->poll_one() == 0) {
    // Asio and libcurl cannot wait as one, so the sockets wait briefly for a request.
    http_.run(std::min(deadline, clock_now() + std::chrono::milliseconds{1}));
  } else {
    http_.run();
  }
}

const std::vector<protocol::netcode::Address>& Io::resolve(const protocol::HostPort& place) {
  std::vector<protocol::netcode::Address>& addresses = resolved_[to_string(place)];
  try {
    if (addresses.empty()) addresses = protocol::netcode::look_up(place.host, place.port);
  } catch (const std::runtime_error& error) {
    throw Error{"unreachable", fmt::format("cannot find {}: {}", place.host, error.what())};
  }
  return addresses;
}

HttpClient::RequestId Io::start_request(HttpRequest request, HttpClient::Done done) {
  request.addresses = resolve(request.url.place);
  // The server takes its UDP port from here, and libcurl would leave out port 80.
  request.headers.push_back("Host: " + to_string(request.url.place));
  return http_.start(std::move(request), std::move(done));
}

void Io::fetch(HttpRequest request, const HttpClient::Done& done, const OnError& failed) {
  request.connect_timeout = std::chrono::seconds{10};
  request.most_body_bytes = std::size_t{256} << 20;
  const auto ended = [done, failed, place = request.url.place](HttpResponse response) {
    if (!response.failure.empty()) return failed(unreachable(to_string(place), response));
    try {
      done(std::move(response));
    } catch (const Error& error) {
      failed(error);
    }
  };
  try {
    start_request(std::move(request), ended);
  } catch (const Error& error) {
    failed(error);
  }
}

}  // namespace sidestep::client
