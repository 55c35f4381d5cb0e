#pragma once

#include <sys/socket.h>

#include <cstring>

#include "protocol/netcode/address.hpp"

namespace sidestep::client {

/// `Endpoint` is Asio's, for TCP or UDP.
template <class Endpoint>
Endpoint to_endpoint(const protocol::netcode::Address& address) {
  sockaddr_storage storage;
  const std::size_t size = address.to_sockaddr(storage);
  Endpoint endpoint;
  std::memcpy(endpoint.data(), &storage, size);
  return endpoint;
}

}  // namespace sidestep::client
