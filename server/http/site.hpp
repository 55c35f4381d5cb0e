#pragma once

#include <chrono>
#include <list>
#include <memory>
#include <vector>

#include "server/http/http_server.hpp"
#include "server/http/origins.hpp"

namespace sidestep::server {

/// Time limits are counted in sweeps over all connections. That needs no timer for each frame, and
/// if the I/O thread stalls, no client is blamed for it.
inline constexpr std::chrono::milliseconds kSweepPeriod{100};

/// At least that long, wherever in a period it starts.
int sweeps_in(double seconds);

class SweptConnection;

/// What the connections of one HttpServer share.
struct HttpSite {
  HttpSite(const config::Settings& settings, HttpOptions site_options);

  /// Completes a request that has only its method, headers, body and `local`, and gets its answer.
  HttpAnswer answer(HttpRequest& request, std::string_view target,
                    const config::IpAddress& peer) const;

  /// Reports the refusal and words it. `detail` says what was malformed.
  [[nodiscard]] HttpResponse refuse(HttpRefusal cause, std::string_view detail = {}) const;

  HttpOptions options;
  config::Limits limits;
  double timeout_seconds;
  AllowedOrigins origins;
  std::vector<config::IpRange> trusted_proxies;
  std::list<SweptConnection*> connections;
  int websockets = 0;
};

/// A socket in one of its stages: serving HTTP, being a WebSocket, or lingering. Its pending
/// operations own it, and the site lists it until it leaves.
class SweptConnection {
 public:
  explicit SweptConnection(std::shared_ptr<HttpSite> site);
  virtual ~SweptConnection() { leave(); }
  SweptConnection(const SweptConnection&) = delete;
  SweptConnection& operator=(const SweptConnection&) = delete;

  /// Must not make any connection leave before it returns.
  virtual void sweep() = 0;

  /// Closes the socket and leaves, telling nobody.
  virtual void drop() = 0;

 protected:
  [[nodiscard]] HttpSite& site() const { return *site_; }
  [[nodiscard]] const std::shared_ptr<HttpSite>& shared_site() const { return site_; }
  [[nodiscard]] bool has_left() const { return place_ == site_->connections.end(); }
  void leave();

 private:
  std::shared_ptr<HttpSite> site_;
  std::list<SweptConnection*>::iterator place_;
};

}  // namespace sidestep::server
