#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sidestep::client {

/// The server could not be reached, or it refused.
class Error : public std::runtime_error {
 public:
  Error(std::string code, const std::string& message, int status = 0)
      : std::runtime_error{message}, code_{std::move(code)}, status_{status} {}

  /// Stable, such as "room_full".
  [[nodiscard]] const std::string& code() const { return code_; }
  /// The HTTP status if it is the answer to a request, and otherwise 0.
  [[nodiscard]] int status() const { return status_; }

 private:
  std::string code_;
  int status_;
};

/// What to ask of `POST /v1/join`. Whatever is left empty, the server chooses.
struct JoinOptions {
  std::string world;
  std::string room;
  std::string name;
  std::string resume;  ///< `Seat::resume` of an earlier seat, to take that player back.
  bool spectator = false;
  std::string join_key;     ///< For a server that has one.
  std::string options;      ///< JSON, for the room's script.
  std::string match;        ///< A JSON object, whose values the room's metadata must have.
  bool create = true;       ///< False: only a room that is open will do.
  bool is_private = false;  ///< Opens an unlisted room, whose code is `Seat::room`.
  std::string guest;        ///< `Seat::guest` of an earlier seat, to have that player's save.
  std::string token;        ///< A JWT, to join as its subject. It goes in place of a join key.
};

/// A reserved place in a room. It lapses if it is not used soon, and it connects only once.
struct Seat {
  std::string world;
  std::string room;
  std::string map_hash;
  std::string resume;  ///< A secret: whoever has it can become this player.
  std::vector<std::uint8_t> connect_token;
  /// Dialled before the token's addresses, which are only a guess when the host is a name.
  std::string udp_host;
  std::uint16_t udp_port = 0;
  std::string websocket_url;
  bool is_private = false;  ///< `room` is then a code, which is all that it takes to join.
  bool chat = true;
  std::string user_id;  ///< Whom the server takes the player for. Empty if nobody.
  std::string
      guest;  ///< A secret that stands for a player with no account. Keep it for later joins.
};

/// Reads the body of a successful join, such as one that the game's backend passed on. Throws
/// Error "bad_response".
Seat read_seat(std::string_view json);

}  // namespace sidestep::client
