#pragma once

#include <map>
#include <memory>
#include <random>

#include "client/bots/bot.hpp"
#include "client/bots/load_test.hpp"
#include "client/bots/wheel.hpp"
#include "client/native/transfer.hpp"

namespace sidestep::client {

/// Numbered bots on one thread: it seats them, gives them their turns, follows their transfers and
/// sees them off. It counts their joins, moves, drops and violations in `report`, and the rest in
/// `tally`.
class Swarm {
 public:
  Swarm(Io& io, const LoadOptions& options, LoadReport& report, Tally& tally)
      : io_{io},
        options_{options},
        report_{report},
        tally_{tally},
        pilots_(options.count),
        bots_(options.count),
        bookings_(options.count) {}

  /// A bot that already has that number leaves, and a new one takes its place.
  void admit(std::size_t number);
  /// Whether there is time for another `admit`.
  [[nodiscard]] bool can_admit() const { return joins_under_way() < kJoinsAtOnce; }
  [[nodiscard]] bool has_joined(std::size_t number) const;
  [[nodiscard]] std::size_t joins_under_way() const { return asking_ + connecting_.size(); }

  /// Reads, sends and, if there is time left, sleeps. It takes a millisecond or two.
  void run_slice();

  void start_measuring();
  void finish_measuring(Time now);
  [[nodiscard]] int players() const;
  /// Whether every bot has gone, or has finished and sent all that it had to say.
  [[nodiscard]] bool all_done() const;
  [[nodiscard]] bool script_failed() const;

  /// Every bot leaves. Their drops and violations are then all in the report.
  void disband();

 private:
  static constexpr std::size_t kJoinsAtOnce = 64;

  struct Joining {
    std::size_t number = 0;
    Time asked_at;
    bool again = false;  ///< It replaces a bot that has left.
    JoinOptions request;
    Time retry_at;
  };
  struct Leaving {
    Time deadline;
    std::unique_ptr<Bot> bot;
  };

  void ask_for_seat(const Joining& joining);
  void refused(Joining joining, const Error& error);
  void connect(const Joining& joining, const Seat& seat, const protocol::WorldData& world);
  void make_bot(std::size_t number, Booking booking, const protocol::WorldData& world);
  void start_transfer(std::size_t number);
  bool follow_transfer(std::size_t number, Transfer& transfer);
  void note_end(std::size_t number, const std::optional<Ending>& ending);
  void fail_to_join(std::size_t number, const Error& error);
  void note_failed_join(std::size_t number, const Ending& ending);
  bool end_pilot(std::size_t number, const Ending& ending);
  bool settle(const Joining& joining);
  void see_off(std::size_t number);
  bool take_turns(Time deadline);
  bool take_turns(int tick_rate, Wheel& wheel, Time deadline);
  [[nodiscard]] bool is_pilot_done(std::size_t number) const;

  Io& io_;
  const LoadOptions& options_;
  LoadReport& report_;
  Tally& tally_;
  Lobbies lobbies_{io_};
  Lobby& lobby_ = lobbies_.at(options_.url);
  std::mt19937 seeds_{static_cast<std::uint32_t>(options_.seed)};
  std::vector<std::unique_ptr<Pilot>> pilots_;  ///< All null if there is no script.
  std::vector<std::unique_ptr<Bot>> bots_;  ///< Null until it has a seat, and if it fails to join.
  std::vector<Booking> bookings_;  ///< The latest of each number, whose guest outlasts its bot.
  std::map<std::size_t, Transfer> transfers_;  ///< By number.
  std::vector<std::size_t> departures_;  ///< Bots to see off or move after this slice's turns.
  std::vector<Leaving> leaving_;
  std::map<int, Wheel> wheels_;  ///< By tick rate.

  bool admitting_ = true;
  std::size_t asking_ = 0;  ///< Bots that wait for a seat or for the map.
  std::vector<Joining> connecting_;
  std::deque<Joining> retries_;
  Time last_seat_at_ = clock_now();
  bool slowed_ = false;
};

}  // namespace sidestep::client
