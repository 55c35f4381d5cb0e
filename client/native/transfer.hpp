#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "client/core/session_core.hpp"
#include "client/native/lobby.hpp"

namespace sidestep::client {

/// A lobby for each server that players have been at. It must last while `io` runs.
class Lobbies {
 public:
  explicit Lobbies(Io& io) : io_{io} {}

  /// Throws Error if `url` is bad.
  Lobby& at(std::string_view url) {
    return by_url_.try_emplace(std::string{url}, io_, url).first->second;
  }

 private:
  Io& io_;
  std::map<std::string, Lobby> by_url_;
};

/// A seat, and the address at which this client reaches its server.
struct Booking {
  std::string url;
  Seat seat;
};

[[nodiscard]] inline bool is_move(const std::optional<Ending>& ending) {
  return ending && ending->code == "moved";
}

/// Gets the seat and the world that wait for a player whose session has ended with "moved". It
/// sends only the resume secret, and never blocks. Its owner makes the connection.
class Transfer {
 public:
  Transfer(Lobbies& lobbies, Booking from, const Ending& moved, Time now);

  /// Asks whenever that is due, and gives the world once `booking` is fresh. Then connect, and
  /// either be done with this or call `retry`. Throws Error when it gives up.
  std::optional<protocol::WorldData> poll(Time now);
  /// The connection has ended before it joined, perhaps by another move.
  void retry(const Ending& ending, Time now);

  [[nodiscard]] const Booking& booking() const { return booking_; }

 private:
  /// Shared with the lobby's callbacks, which may outlast this.
  struct Attempt {
    std::optional<Seat> seat;
    std::optional<protocol::WorldData> world;
    std::optional<Error> error;
  };

  void aim(const Ending& moved, Time now);
  void ask();

  Lobbies& lobbies_;
  Booking booking_;
  std::shared_ptr<Attempt> attempt_;  ///< Null between attempts.
  Time ask_at_;
  Time deadline_;
  Duration wait_{};
};

}  // namespace sidestep::client
