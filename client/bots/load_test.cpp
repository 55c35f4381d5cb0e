#include "client/bots/load_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <deque>
#include <memory>
#include <random>
#include <thread>
#include <utility>
#include <vector>

#include "client/bots/bot.hpp"
#include "client/bots/wheel.hpp"
#include "client/lobby.hpp"

namespace sidestep::client {
namespace {

using Seconds = std::chrono::duration<double>;

/// The loop reads sockets for at most this long, sends for as long, and sleeps as long if it is
/// idle. Waking for every packet would cost the bots more than the packets do.
constexpr Duration kSlice = std::chrono::milliseconds{1};
constexpr std::size_t kJoinsAtOnce = 64;
/// Each goodbye is ten datagrams, and too many at once would overflow the server's socket.
constexpr std::size_t kLeavesPerSlice = 4;
/// A bot that meets `limits.joins_per_second` asks again, for as long as others keep getting seats.
constexpr Duration kJoinRetryPause = std::chrono::seconds{1};
constexpr Duration kJoinPatience = std::chrono::seconds{10};
constexpr Duration kLeavingTime = std::chrono::seconds{5};

void note_failure(LoadReport::Failures& failures, const Ending& ending) {
  LoadReport::Failure& failure = failures[ending.code];
  if (failure.count++ == 0) failure.example = ending.message;
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

class LoadTest {
 public:
  explicit LoadTest(const LoadOptions& options)
      : options_{options}, lobby_{io_, options.url}, bots_(options.count) {}

  LoadReport run() {
    report_.count = options_.count;
    join();
    if (report_.joined > 0 && !options_.interrupted()) measure();
    count_faults();
    leave();
    return report_;
  }

 private:
  struct Retry {
    Time at;
    std::size_t bot = 0;
  };

  void join() {
    // The first goes alone, so that a wrong address is one error and not thousands.
    std::size_t next = 0;
    const auto settle_until = [&](std::size_t total) {
      while ((next < total || joins_under_way() > 0) && !options_.interrupted()) {
        while (next < total && joins_under_way() < kJoinsAtOnce) start_joining(next++);
        retry_joins();
        run_slice();
        std::erase_if(connecting_, [&](std::size_t index) { return settle(index); });
      }
    };
    settle_until(1);
    for (const char* code : {"unreachable", "bad_response", "bad_url", "no_tls"}) {
      const auto found = report_.join_failures.find(code);
      if (found != report_.join_failures.end()) throw Error{code, found->second.example};
    }
    if (report_.joined > 0) options_.progress(fmt::format("joining {} bots", options_.count));
    settle_until(bots_.size());
    admitting_ = false;
  }

  [[nodiscard]] std::size_t joins_under_way() const { return asking_ + connecting_.size(); }

  void start_joining(std::size_t index) {
    JoinOptions request{.world = options_.world,
                        .name = fmt::format("bot-{}", index + 1),
                        .join_key = options_.join_key};
    if (options_.rooms) request.room = fmt::format("bots-{}", index % *options_.rooms + 1);
    ++asking_;
    lobby_.join(request, [this, index](const Result<Seat>& result) {
      if (const Error* error = std::get_if<Error>(&result)) return refused(index, *error);
      last_seat_at_ = clock_now();
      const Seat& seat = std::get<Seat>(result);
      lobby_.fetch_world(seat.map_hash,
                         [this, index, seat](const auto& world) { connect(index, seat, world); });
    });
  }

  void refused(std::size_t index, const Error& error) {
    const Time now = clock_now();
    if (error.code() != "too_many_joins" || now > last_seat_at_ + kJoinPatience) {
      return fail_to_join(error);
    }
    if (!std::exchange(slowed_, true)) {
      options_.progress(fmt::format("joining slowly: {}", error.what()));
    }
    retries_.push_back({now + kJoinRetryPause, index});
  }

  void retry_joins() {
    for (; !retries_.empty() && retries_.front().at <= clock_now(); retries_.pop_front()) {
      --asking_;
      start_joining(retries_.front().bot);
    }
  }

  void connect(std::size_t index, const Seat& seat, const Result<protocol::WorldData>& result) {
    if (!admitting_) return;
    if (const Error* error = std::get_if<Error>(&result)) return fail_to_join(*error);
    const auto& world = std::get<protocol::WorldData>(result);
    try {
      bots_[index] = std::make_unique<Bot>(io_, seat, options_.transport, world,
                                           static_cast<std::uint32_t>(seeds_()), input_to_ack_);
    } catch (const Error& error) {
      return fail_to_join(error);
    }
    --asking_;
    connecting_.push_back(index);
    if (!wheel_) {
      tick_ = bots_[index]->connection().session().tick_length();
      wheel_.emplace(bots_.size(), tick_, clock_now());
    }
  }

  void fail_to_join(const Error& error) {
    --asking_;
    note_failure(report_.join_failures, {error.code(), error.what()});
  }

  /// Whether the bot has either joined or failed to.
  bool settle(std::size_t index) {
    const Connection& connection = bots_[index]->connection();
    if (connection.joined()) {
      ++report_.joined;
      return true;
    }
    if (!connection.session().ending()) return false;
    note_failure(report_.join_failures, *connection.session().ending());
    report_.violations += bots_[index]->violations();
    bots_[index].reset();
    return true;
  }

  void measure() {
    options_.progress(
        fmt::format("{} joined; measuring for {:g} s", report_.joined, options_.seconds));
    for_each_bot([](Bot& bot) { bot.start_measuring(); });
    input_to_ack_ = {};
    lateness_ = {};
    const Time start = clock_now();
    const double cpu_at_start = cpu_seconds();
    while (Seconds{clock_now() - start}.count() < options_.seconds && !options_.interrupted() &&
           !all_closed()) {
      run_slice();
    }

    const Time end = clock_now();
    Tally tally;
    for_each_bot([&](const Bot& bot) { bot.add_to(tally, end); });
    const auto rate = [&](std::uint64_t total) {
      return tally.seconds > 0 ? static_cast<double>(total) / tally.seconds : 0;
    };
    report_.seconds = Seconds{end - start}.count();
    report_.tick_hz = rate(tally.ticks);
    report_.snapshots_per_client_s = rate(tally.snapshots);
    report_.inputs_per_client_s = rate(tally.inputs);
    report_.down_bytes_per_client_s = rate(tally.bytes);
    report_.input_to_ack_p50_ms = input_to_ack_.percentile_ms(50);
    report_.input_to_ack_p99_ms = input_to_ack_.percentile_ms(99);
    report_.bots_cpu = (cpu_seconds() - cpu_at_start) / report_.seconds;
    report_.bots_late_p99_ms = lateness_.percentile_ms(99);
    report_.bots_were_bottleneck =
        report_.bots_cpu > 0.9 || report_.bots_late_p99_ms > Seconds{tick_}.count() * 1000;
  }

  void count_faults() {
    for_each_bot([&](Bot& bot) {
      report_.violations += bot.violations();
      report_.jumps += bot.jumps();
      report_.hits += bot.hits();
      if (const std::optional<Ending>& ending = bot.connection().session().ending()) {
        ++report_.dropped;
        note_failure(report_.drops, *ending);
      }
    });
  }

  void leave() {
    std::size_t left = 0;
    for_each_bot([&](Bot& bot) {
      bot.connection().leave();
      if (++left % kLeavesPerSlice == 0) run_slice();
    });
    const Time deadline = clock_now() + kLeavingTime;
    while (!all_closed() && clock_now() < deadline) run_slice();
  }

  void run_slice() {
    const Time start = clock_now();
    const bool read_all = io_.run_ready(start + kSlice);
    const bool sent_all = take_turns(clock_now() + kSlice);
    if (read_all && sent_all) std::this_thread::sleep_until(start + kSlice);
  }

  /// False if `deadline` came before every turn that is due was taken.
  bool take_turns(Time deadline) {
    for (Time now = clock_now(); now < deadline; now = clock_now()) {
      const std::optional<Wheel::Turn> turn = wheel_ ? wheel_->take(now) : std::nullopt;
      if (!turn) return true;
      lateness_.add(turn->late);
      if (bots_[turn->bot]) bots_[turn->bot]->take_turn(now);
    }
    return false;
  }

  template <class Visit>
  void for_each_bot(Visit visit) {
    for (const std::unique_ptr<Bot>& bot : bots_) {
      if (bot) visit(*bot);
    }
  }

  [[nodiscard]] bool all_closed() const {
    return std::ranges::all_of(bots_,
                               [](const auto& bot) { return !bot || bot->connection().closed(); });
  }

  const LoadOptions& options_;
  LoadReport report_;
  Histogram input_to_ack_;
  Histogram lateness_;
  std::mt19937 seeds_;
  Io io_;
  Lobby lobby_;
  std::vector<std::unique_ptr<Bot>> bots_;  ///< Null until it has a seat, and if it fails to join.
  bool admitting_ = true;
  std::size_t asking_ = 0;  ///< Bots that wait for a seat or for the map.
  std::vector<std::size_t> connecting_;
  std::deque<Retry> retries_;
  Time last_seat_at_ = clock_now();
  bool slowed_ = false;
  Duration tick_{};
  std::optional<Wheel> wheel_;
};

}  // namespace

LoadReport run_load_test(const LoadOptions& options) { return LoadTest{options}.run(); }

}  // namespace sidestep::client
