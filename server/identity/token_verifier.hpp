#pragma once

#include <optional>
#include <thread>

#include "server/http/event_loop.hpp"
#include "server/identity/jwks_cache.hpp"

namespace sidestep::server {

/// Says whose account a JWT stands for. Only the I/O thread uses it.
class TokenVerifier {
 public:
  /// Both must outlive it. With a JWKS, it starts to fetch that at once.
  TokenVerifier(const config::AuthSettings& auth, EventLoop& loop);

  /// Whatever happens, `answer` is called once: perhaps at once, and within a few seconds.
  void verify(std::string_view text, OnTokenAnswer answer, Time now);

 private:
  void keep_keys_fresh();
  void start_fetch();

  const config::AuthSettings& auth_;
  EventLoop& loop_;
  std::optional<JwtKey> secret_;
  JwksCache jwks_{[this] { start_fetch(); }};
  Waiter steps_{loop_};
  std::jthread fetcher_;
};

}  // namespace sidestep::server
