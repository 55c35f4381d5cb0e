#pragma once

#include <memory>

#include "client/bots/report.hpp"
#include "client/native/seat.hpp"
#include "client/native/session.hpp"

// What a load test asks of a script. The language is the program's business, not this library's.
namespace sidestep::client {

/// Plays one bot, from before its join until its end.
class Pilot {
 public:
  virtual ~Pilot() = default;

  /// May change what the bot is about to ask for.
  virtual void prepare_join(JoinOptions& request) = 0;
  /// The session predicts, and lasts until `leave_seat` or `end`.
  virtual void take_seat(const Seat& seat, Session& session) = 0;
  /// A transfer has ended that session. `take_seat` comes again for the next room.
  virtual void leave_seat() = 0;
  /// Keeps them for its next turn.
  virtual void hear(std::vector<v1::ServerMessage> messages) = 0;
  /// Once a tick, after the bot has joined. The input is for the view as it is now.
  virtual Input take_turn() = 0;
  /// The last call, which also comes if the join fails.
  virtual void end(const Ending& ending) = 0;

  /// Whether it has done what it came for.
  [[nodiscard]] virtual bool finished() const = 0;
  /// Whether it wants to go, once its messages have.
  [[nodiscard]] virtual bool leaving() const = 0;
};

/// The script of one run. It must outlive its pilots.
class BotScript {
 public:
  virtual ~BotScript() = default;

  /// Bots count from 1.
  virtual std::unique_ptr<Pilot> new_pilot(int number) = 0;
  /// The run stops once this has an error.
  [[nodiscard]] virtual const ScriptResults& results() const = 0;
};

}  // namespace sidestep::client
