#include "client/native/io.hpp"

#include <fmt/core.h>
#include <netdb.h>

#include <boost/asio/io_context.hpp>

#include "client/native/error.hpp"

namespace sidestep::client {

Io::Io() : context_{std::make_unique<boost::asio::io_context>(1)} {
  // An io_context stops for good whenever it has nothing to wait for.
  context_->get_executor().on_work_started();
}

Io::~Io() = default;

bool Io::run_ready(protocol::Time deadline) {
  while (context_->poll_one() > 0) {
    if (clock_now() >= deadline) return false;
  }
  return true;
}

void Io::run_one(protocol::Time deadline) { context_->run_one_until(deadline); }

const std::vector<protocol::netcode::Address>& Io::resolve(const Url& url) {
  std::vector<protocol::netcode::Address>& addresses = resolved_[url.authority()];
  if (!addresses.empty()) return addresses;

  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  const int error = getaddrinfo(url.host.c_str(), std::to_string(url.port).c_str(), &hints, &found);
  if (error != 0) {
    throw Error{"unreachable", fmt::format("cannot find {}: {}", url.host, gai_strerror(error))};
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner{found, freeaddrinfo};
  for (; found != nullptr; found = found->ai_next) {
    addresses.push_back(protocol::netcode::Address::from_sockaddr(*found->ai_addr));
  }
  return addresses;
}

}  // namespace sidestep::client
