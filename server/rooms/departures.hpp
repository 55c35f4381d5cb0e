#pragma once

#include "server/rooms/members.hpp"
#include "server/rooms/script_output.hpp"

namespace sidestep::server {

/// Those whom a room's script has removed or transferred. They have left its world, but each keeps
/// their connection until the messages that were waiting for them have arrived, or for a second at
/// most. Only then is the I/O thread told.
class Departures {
 public:
  /// The context must outlive it. `let_out` is for reports that must wait for the store.
  Departures(const RoomContext& room, std::function<void(Report)> let_out)
      : room_{&room}, let_out_{std::move(let_out)} {}

  /// The report is a PlayerKicked or a TransferEnded. With none, they go because the room is
  /// closing. The member lasts until `remove`.
  Member& add(std::unique_ptr<Member> member, std::optional<Report> report);
  void remove(PlayerId player);
  /// Null if they are not here.
  [[nodiscard]] Member* find(PlayerId player) const;

  /// The room is reported as closed once nobody's messages are still on their way.
  void close_room(const std::string& reason) { close_reason_ = reason; }

  /// Once a tick.
  void publish(const LinkOutputs& outputs, Time now);
  /// For a room that will have no more ticks.
  void report_moves();

 private:
  struct Departure {
    std::unique_ptr<Member> member;
    std::optional<Report> report;  ///< Until it is made.
    std::optional<Time> deadline;
  };

  void report_move(Departure& departure);

  const RoomContext* room_;
  std::function<void(Report)> let_out_;
  std::map<PlayerId, Departure> departures_;
  std::optional<std::string> close_reason_;
  bool has_moved_anyone_ = false;
  bool reported_closed_ = false;
};

}  // namespace sidestep::server
