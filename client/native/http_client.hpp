#pragma once

#include <functional>
#include <map>
#include <memory>

#include "protocol/netcode/address.hpp"
#include "protocol/time.hpp"
#include "protocol/url.hpp"

namespace sidestep::client {

struct HttpRequest {
  protocol::Url url;
  std::string method = "GET";
  std::string json;                  ///< The body, if it is not empty.
  std::vector<std::string> headers;  ///< Whole lines, without their ends.
  /// Those of the URL's host. With none, a name is looked up on another thread.
  std::vector<protocol::netcode::Address> addresses;
  std::string ca_file;  ///< For https, in place of the system's.
  bool keep_alive = false;
  /// The protocol to switch to. A 101 ends the request, and hands over its socket.
  std::string upgrade;

  protocol::Duration connect_timeout{};  ///< Zero leaves it to `timeout`.
  protocol::Duration timeout = std::chrono::seconds{30};
  /// A longer body fails the request. With 0, a body of any length is thrown away.
  std::size_t most_body_bytes = 1 << 20;
  /// Takes the body of a successful response line by line. Such a stream may last for ever, and
  /// the limit is on each line.
  std::function<void(std::string_view)> on_line;
};

struct HttpResponse {
  std::string failure;  ///< Why there was no whole response, if so. It never holds the URL.
  bool connected = false;
  int status = 0;
  std::string location;  ///< That header, if it came; and so is `websocket_accept`.
  std::string websocket_accept;
  /// How long that header asks the client to wait, whether it gave seconds or a date.
  std::chrono::seconds retry_after{};
  std::string body;  ///< After a 101, what has been read of the new protocol.
  int socket = -1;   ///< After a 101, for the receiver to close.

  [[nodiscard]] bool is_success() const { return failure.empty() && status / 100 == 2; }
};

/// Makes any number of requests at once, for one thread. It uses no proxy and follows no redirect.
class HttpClient {
 public:
  using Done = std::function<void(HttpResponse)>;
  using RequestId = std::uint64_t;

  HttpClient();
  /// Cancels what is under way.
  ~HttpClient();
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;

  /// `done` is called once, from `run`, unless the request is cancelled.
  RequestId start(HttpRequest request, Done done);
  void cancel(RequestId id);
  [[nodiscard]] std::size_t under_way() const { return transfers_.size(); }

  /// Waits until `deadline` at the latest for something to happen, and handles what has. With no
  /// deadline it never blocks.
  void run(protocol::Time deadline = {});
  /// Ends the wait of the present or the next `run`. Any thread may call it.
  void wake();

 private:
  struct Transfer;

  void settle(RequestId id);

  void* multi_;  ///< libcurl's.
  std::map<RequestId, std::shared_ptr<Transfer>> transfers_;
  RequestId last_id_ = 0;
};

}  // namespace sidestep::client
