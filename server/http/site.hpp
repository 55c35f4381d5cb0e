#pragma once

#include <chrono>
#include <list>
#include <memory>
#include <vector>

#include "server/http/connection_limiter.hpp"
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

  /// Works out from a request's headers who made it, and which host they dialled, if they say.
  void identify(HttpRequest& request, const protocol::IpAddress& peer) const;

  /// Gives an identified request its path and query, and gets its answer.
  HttpAnswer answer(HttpRequest& request, std::string_view target) const;

  /// Reports the refusal and words it. `detail` says what was malformed, or which limit on
  /// connections was passed.
  [[nodiscard]] HttpResponse refuse(HttpRefusal cause, std::string_view detail = {}) const;

  HttpOptions options;
  config::Limits limits;
  double timeout_seconds;
  AllowedOrigins origins;
  std::vector<protocol::IpRange> trusted_proxies;
  ConnectionLimiter limiter;
  std::list<SweptConnection*> connections;
  int websockets = 0;
};

/// A socket in one of its stages: serving HTTP, being a WebSocket, or lingering. Its pending
/// operations own it, and the site lists it until it leaves.
class SweptConnection {
 public:
  SweptConnection(std::shared_ptr<HttpSite> site, const protocol::IpAddress& client);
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

  /// The address against whose limits it counts.
  [[nodiscard]] const protocol::IpAddress& client() const { return client_; }
  void count_against(const protocol::IpAddress& client);

 private:
  std::shared_ptr<HttpSite> site_;
  std::list<SweptConnection*>::iterator place_;
  protocol::IpAddress client_;
};

}  // namespace sidestep::server
