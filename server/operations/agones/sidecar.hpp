#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "server/core/time.hpp"

namespace sidestep::server {

struct SidecarRequest {
  std::string method;
  std::string path;
  std::string body;
};

/// The way to the sidecar. Callbacks come later, on the same thread, and `done` always comes.
class Sidecar {
 public:
  /// Gets the body of a successful reply, or nothing.
  using Done = std::function<void(const std::optional<std::string>&)>;

  virtual ~Sidecar() = default;

  virtual void call(const SidecarRequest& request, Done done) = 0;

  /// Opens the stream of records, which has one to a line.
  virtual void watch(std::function<void(std::string_view)> line, Done done) = 0;
};

/// Keeps one kind of call to one at a time, with a pause after each.
class CallPacer {
 public:
  /// If it is time for a call, notes that one is starting.
  [[nodiscard]] bool start(Time now, Duration pause) {
    if (busy_ || now < next_) return false;
    busy_ = true;
    next_ = now + pause;
    return true;
  }

  void finish() { busy_ = false; }
  void skip_pause() { next_ = {}; }

 private:
  bool busy_ = false;
  Time next_;
};

}  // namespace sidestep::server
