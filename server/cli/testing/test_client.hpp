#pragma once

#include "client/core/held_input.hpp"
#include "client/native/session.hpp"
#include "script/testing/tested_room.hpp"
#include "server/cli/testing/delay_line.hpp"
#include "server/rooms/members.hpp"
#include "server/sessions/reports.hpp"

namespace sidestep::cli {

/// A player's or a spectator's real client, joined to their room with no network between but a
/// delay. It lasts across their connections.
struct TestClient {
  /// Starts a new session, and gives the room's end of it, which must not outlive this.
  std::unique_ptr<server::ClientLink> dial(const protocol::WorldData& world,
                                           const config::Limits& limits);
  /// Reads the packets that are due.
  void receive();
  /// Reads all that is on its way, and then ends the session.
  void end(const script::Denial& why);
  /// Moves what has arrived into `received`, and gives its weight. Refusals go to `listener` too.
  std::size_t record_messages(script::Host& listener);
  void report_script_failures(script::Host& listener);

  /// These two are in the forms that docs/game-tests.md gives.
  [[nodiscard]] sim::Table view() const;
  [[nodiscard]] sim::Table describe(const protocol::EntityState& entity) const;

  server::Profile profile;
  server::ConnectionId connection{};
  server::Member* member = nullptr;  ///< Null unless they are connected.
  bool has_seat = true;
  std::optional<server::Time> lapses;             ///< When their seat does, if they have dropped.
  std::optional<server::TransferAsked> transfer;  ///< One that the test has yet to answer.
  std::optional<client::Session> session;
  std::optional<double> delay_seconds;  ///< Of a round trip. Only with one does it predict.
  DelayLine up;
  DelayLine down;
  /// Of its predicted script. They wait for the server's of the same tick, which are clearer.
  DelayLine failures;
  std::uint32_t corrections = 0;  ///< How many of the predictor's it has looked at.
  std::string script_problem;     ///< The last that the listener was told of.
  client::Input input;            ///< What the test is holding.
  client::HeldInput held;
  std::array<sim::Table, script::kReceivedCount> received;
};

/// With no entry for a value that is nil.
sim::Table record_of(std::initializer_list<std::pair<std::string_view, sim::Value>> fields);
inline void append_to(sim::Table& list, sim::Value item) {
  list.set(list.length() + 1, std::move(item));
}

}  // namespace sidestep::cli
