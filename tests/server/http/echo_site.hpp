#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "server/http/http_server.hpp"

namespace sidestep::test {

/// A real HttpServer on a thread of its own. `/throw` throws, `/large` is 8 MiB, `/split` tries to
/// add a header, a WebSocket echoes (but `/fail` throws and `/deaf` is never read), and any other
/// request gets its body.
class EchoSite {
 public:
  struct Seen {
    server::HttpRequest request;  ///< The latest.
    std::vector<server::HttpRefusal> refusals;
    std::shared_ptr<server::WebSocket> socket;  ///< The latest.
    std::vector<bool> closes;                   ///< What each `closed` was told.
    int connections = 0;
    int websockets = 0;
    int sweeps = 0;
  };

  explicit EchoSite(const config::Settings& settings = {}, const std::string& host = "127.0.0.1",
                    int port = 0);
  ~EchoSite();

  [[nodiscard]] int port() const;
  [[nodiscard]] Seen seen() const;

  /// Runs it on the I/O thread, and waits for it.
  void on_io_thread(const std::function<void(Seen&)>& work) const;

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

}  // namespace sidestep::test
