#pragma once

#include <functional>

#include "protocol/url.hpp"
#include "server/core/time.hpp"

namespace sidestep::server {

// The names that docker/agones/ and the server agree on.
inline constexpr std::string_view kAgonesPortName = "game";
inline constexpr std::string_view kAgonesRoomCounter = "rooms";
/// We set it, and allocations select on it. The sidecar adds the prefix "agones.dev/sdk-".
inline constexpr std::string_view kAgonesPoolLabel = "accepting";
/// The Fleet's `allocationOverflow` sets it on servers that an update has left behind.
inline constexpr std::string_view kAgonesDrainLabel = "sidestep-drain";

/// What matters to us of the sidecar's record of this server.
struct GameServerRecord {
  std::string state;
  std::string last_allocated;  ///< Changes with each allocation.
  std::optional<protocol::HostPort> address;
  bool in_pool = false;
  bool unwanted = false;  ///< It is being deleted or replaced.
};

/// One line of the watch stream. Nothing if it is not a record.
std::optional<GameServerRecord> parse_watch_line(std::string_view line);

struct RoomCount {
  int count = 0;
  int capacity = 0;
};

/// The body of a reply about a counter.
std::optional<RoomCount> parse_room_count(std::string_view body);

struct SidecarRequest {
  std::string method;
  std::string path;
  std::string body;
  std::function<void(std::string_view)> on_line;  ///< For a stream, which may last for ever.
};

/// The way to the sidecar. Callbacks come later, on the same thread, and `done` always comes.
class Sidecar {
 public:
  /// Gets the body of a successful reply, or nothing.
  using Done = std::function<void(const std::optional<std::string>&)>;

  virtual ~Sidecar() = default;

  virtual void call(const SidecarRequest& request, Done done) = 0;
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
