#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "client/native/seat.hpp"
#include "client/native/session.hpp"

namespace sidestep::client {

/// One player or spectator, who follows transfers from room to room. It starts no thread: call
/// `poll` every frame, and at least once a second. docs/client.md says what is public.
class Client {
 public:
  /// Reserves a seat at `url`, such as "http://127.0.0.1:7777", fetches the map, connects, and
  /// returns once the first snapshot is in. Throws Error.
  static Client join(std::string_view url, const JoinOptions& options = {},
                     Transport transport = Transport::kUdp);
  /// The same, for a seat that the game's backend reserved.
  static Client connect(std::string_view url, Seat seat, Transport transport = Transport::kUdp);

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  /// Leaves, if it has not ended already.
  ~Client();

  /// Sends and receives, and returns the messages that have arrived. It waits up to `wait`, but
  /// only until a new snapshot, a message or the end. After a transfer the first is a `welcome`,
  /// and no reference to the old room's session, view, state, world or map is good any more.
  std::vector<v1::ServerMessage> poll(Duration wait = {});

  /// When the server would like the next input. Send one whenever this time has come.
  [[nodiscard]] Time next_input_at() const;
  /// Sends one tick's input, and returns its sequence.
  std::uint32_t send_input(const Input& input);

  /// Arrives once and in order. Throws Error "message_too_large" or "queue_full".
  void send(const v1::ClientMessage& message);
  /// Sends a custom message to the game's script. Also throws Error "bad_message".
  void send(const std::string& name, const sim::Value& value = {});
  /// Sends a line of chat.
  void say(const std::string& text);
  /// Asks for a spectator's camera to follow that player, or with 0 to stop. See `View::following`.
  void follow(std::uint32_t entity);

  /// With false, a transfer ends the client with "moved", for a game that joins through a backend.
  void set_follows_transfers(bool follows);

  /// Gives up the seat, after waiting up to two seconds for messages that are still on their way.
  void leave();
  /// Disconnects without a word, so that the server keeps the player for `seat().resume`.
  void drop();

  /// What follows changes only during `poll`, `leave` and `drop`.
  [[nodiscard]] const Seat& seat() const;
  /// Whether the player is between two rooms. The old one is still shown, and hears nothing.
  [[nodiscard]] bool moving() const;
  /// How many times the player has arrived in another room. When it rises, draw everything afresh.
  [[nodiscard]] int moves() const;
  [[nodiscard]] const Session& session() const;
  [[nodiscard]] const protocol::View& view() const { return session().view(); }
  /// `poll` gives a `state_change` for each change to these, or to an entity's properties.
  [[nodiscard]] const SharedState& state() const { return session().state(); }
  [[nodiscard]] const protocol::WorldData& world() const { return session().world(); }
  [[nodiscard]] const sim::TileMap& map() const { return session().map(); }
  /// Null for a spectator.
  [[nodiscard]] const protocol::EntityState* self() const { return session().self(); }
  /// Where to draw the player now, or something that they are moving. It runs ahead of the view,
  /// and answers `send_input` at once. Nothing for an entity that is to be drawn from the view.
  [[nodiscard]] std::optional<sim::Pose> pose(std::uint32_t entity) const;
  /// Empty while connected or moving.
  [[nodiscard]] const std::optional<Ending>& ending() const;

 private:
  struct State;
  explicit Client(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace sidestep::client
