#pragma once

#include "client/native/http_client.hpp"
#include "client/native/seat.hpp"

namespace boost::asio {
class io_context;
}

namespace sidestep::client {

inline protocol::Time clock_now() { return protocol::Time::clock::now(); }

using OnError = std::function<void(const Error&)>;

/// The event loop of any number of connections on one thread. Callbacks run only inside its two
/// `run` functions, unless `fetch` fails at once. It must outlive whatever was made with it.
class Io {
 public:
  Io();
  ~Io();

  /// Handles what is ready, without waiting. False if `deadline` came before it was all done.
  bool run_ready(protocol::Time deadline);
  /// Waits until `deadline` for one event, and handles it.
  void run_one(protocol::Time deadline);

  /// Blocks the first time for each host. Throws Error "unreachable".
  const std::vector<protocol::netcode::Address>& resolve(const protocol::HostPort& place);

  /// As `HttpClient::start`, but the host is found with `resolve`, so no thread is started.
  HttpClient::RequestId start_request(HttpRequest request, HttpClient::Done done);
  void cancel_request(HttpClient::RequestId id) { http_.cancel(id); }

  /// Asks a Sidestep server, on a connection of its own, and gives `done` any response. `failed`
  /// gets the Error "unreachable", perhaps at once, or any Error that `done` throws.
  void fetch(HttpRequest request, const HttpClient::Done& done, const OnError& failed);

  [[nodiscard]] boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
  std::map<std::string, std::vector<protocol::netcode::Address>> resolved_;
  HttpClient http_;  ///< Its callbacks may own sockets, which must go before the context does.
};

}  // namespace sidestep::client
