#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <utility>

#include "client/bots/load_test.hpp"
#include "client/bots/server_watch.hpp"
#include "client/bots/swarm.hpp"
#include "client/native/url.hpp"

namespace sidestep::client {
namespace {

double seconds_since(Time start) {
  return std::chrono::duration<double>(clock_now() - start).count();
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Percentiles percentiles_of(const Histogram& histogram) {
  return {histogram.percentile_ms(50), histogram.percentile_ms(90), histogram.percentile_ms(99),
          histogram.percentile_ms(100)};
}

class LoadTest {
 public:
  explicit LoadTest(const LoadOptions& options)
      : options_{options},
        report_{.count = options.count, .referees = std::min(options.referees, options.count)},
        swarm_{io_, options, report_, tally_} {
    if (!options.admin_url.empty()) admin_ = server_url(options.admin_url, "http");
  }

  LoadReport run() {
    last_scrape_ = scrape_now();
    join();
    if (report_.joined > 0 && !stopped()) measure();
    report_.join_ms = percentiles_of(tally_.join_times);
    swarm_.disband();
    report_.jumps = tally_.jumps;
    report_.hits = tally_.hits;
    if (options_.script != nullptr) report_.script = options_.script->results();
    return report_;
  }

 private:
  [[nodiscard]] bool stopped() const { return options_.interrupted() || swarm_.script_failed(); }

  void join() {
    // The first goes alone, so that a wrong address is one error and not thousands.
    admit(0, 1);
    for (const char* code : {"unreachable", "bad_response", "bad_url", "no_tls"}) {
      const auto found = report_.join_failures.find(code);
      if (found != report_.join_failures.end()) throw Error{code, found->second.example};
    }
    if (report_.joined > 0) options_.progress(fmt::format("joining {} bots", options_.count));
    admit(1, options_.count);
  }

  void admit(int next, int end) {
    const Time start = clock_now();
    const auto is_due = [&] {
      return next < end && seconds_since(start) * options_.count >= next * options_.ramp_seconds;
    };
    while ((next < end || swarm_.joins_under_way() > 0) && !stopped()) {
      while (is_due() && swarm_.can_admit()) swarm_.admit(next++);
      step();
    }
  }

  void measure() {
    options_.progress(
        fmt::format("{} joined; measuring for {:g} s", report_.joined, options_.seconds));
    const std::optional<Scrape> before = scrape_now();
    swarm_.start_measuring();
    const Time start = clock_now();
    const double cpu_at_start = cpu_seconds();
    while (seconds_since(start) < options_.seconds && !stopped() && !swarm_.all_done()) {
      churn(seconds_since(start));
      step();
    }
    report_.seconds = seconds_since(start);
    report_.bots_cpu = (cpu_seconds() - cpu_at_start) / report_.seconds;
    swarm_.finish_measuring(clock_now());
    report_on(tally_.measured);
    const std::optional<Scrape> after = scrape_now();
    if (before && after) report_.server = figures_between(*before, *after);
  }

  /// The bots take turns, so the one who leaves has been there longest.
  void churn(double elapsed_seconds) {
    const double due = std::floor(elapsed_seconds * options_.churn_per_second);
    for (; static_cast<double>(churned_) < due && swarm_.can_admit(); ++churned_) {
      const std::size_t number = churned_ % options_.count;
      if (swarm_.has_joined(number)) swarm_.admit(number);
    }
  }

  void report_on(const Measurement& measured) {
    const auto rate = [&](std::uint64_t total) {
      return measured.seconds > 0 ? static_cast<double>(total) / measured.seconds : 0;
    };
    report_.tick_hz = rate(measured.ticks);
    report_.snapshot_rate =
        static_cast<double>(report_.tick_rate) / tally_.fewest_ticks_between_snapshots;
    report_.snapshots_per_client_s = rate(measured.snapshots);
    report_.least_snapshots_per_client_s =
        std::min(measured.fewest_snapshots_per_s, report_.snapshots_per_client_s);
    report_.inputs_per_client_s = rate(measured.inputs);
    report_.down_bytes_per_client_s = rate(measured.bytes);
    report_.largest_packet_bytes = measured.largest_packet_bytes;
    report_.input_to_ack_ms = percentiles_of(measured.input_to_ack);
    report_.snapshot_gap_ms = percentiles_of(measured.snapshot_gap);
    report_.bots_late_p99_ms = measured.lateness.percentile_ms(99);
    // A script may be done at once, and a moment's CPU time says nothing.
    const bool brief = options_.script != nullptr && report_.seconds < 1;
    report_.bots_were_bottleneck =
        (report_.bots_cpu > 0.9 && !brief) || report_.bots_late_p99_ms * report_.tick_rate > 1000;
  }

  void step() {
    swarm_.run_slice();
    client_seconds_ += report_.joined * seconds_since(stepped_at_);
    stepped_at_ = clock_now();
    if (seconds_since(sampled_at_) >= 1) take_sample();
  }

  void take_sample() {
    const Observations seen = std::exchange(tally_.this_second, {});
    const double seconds = seconds_since(std::exchange(sampled_at_, clock_now()));
    const double cpu = cpu_seconds();
    const int players = swarm_.players();
    const double client_seconds = std::max(std::exchange(client_seconds_, 0), seconds);
    report_.timeline.push_back(
        {.at_seconds = seconds_since(started_at_),
         .players = players,
         .snapshots_per_client_s = static_cast<double>(seen.snapshots) / client_seconds,
         .down_bytes_per_client_s = static_cast<double>(seen.bytes) / client_seconds,
         .input_to_ack_ms = percentiles_of(seen.input_to_ack),
         .snapshot_gap_ms = percentiles_of(seen.snapshot_gap),
         .bots_cpu = (cpu - std::exchange(sampled_cpu_, cpu)) / seconds});
    if (admin_ && !scraping_) return add_server_figures(report_.timeline.size() - 1);
    options_.each_second(report_.timeline.back());
  }

  void add_server_figures(std::size_t sample) {
    scraping_ = true;
    const auto show = [this, sample] {
      scraping_ = false;
      options_.each_second(report_.timeline[sample]);
    };
    const auto add = [this, sample, show](const Scrape& now) {
      report_.timeline[sample].server = figures_between(*last_scrape_, now);
      last_scrape_ = now;
      show();
    };
    scrape(io_, *admin_, add, [show](const Error&) { show(); });
  }

  /// The bots play on meanwhile. Throws Error if the very first fails, since the URL is then wrong.
  std::optional<Scrape> scrape_now() {
    if (!admin_) return std::nullopt;
    std::optional<Scrape> answer;
    std::optional<Error> failure;
    scrape(
        io_, *admin_, [&](const Scrape& now) { answer = now; },
        [&](const Error& error) { failure = error; });
    while (!answer && !failure) swarm_.run_slice();
    if (failure && !last_scrape_) throw Error{*failure};
    return answer;
  }

  const LoadOptions& options_;
  LoadReport report_;
  Tally tally_;
  Io io_;
  Swarm swarm_;
  std::size_t churned_ = 0;

  Time started_at_ = clock_now();
  Time sampled_at_ = started_at_;
  Time stepped_at_ = started_at_;
  double client_seconds_ = 0;  ///< Since the last sample.
  double sampled_cpu_ = cpu_seconds();

  std::optional<protocol::Url> admin_;
  std::optional<Scrape> last_scrape_;
  bool scraping_ = false;
};

}  // namespace

LoadReport run_load_test(const LoadOptions& options) { return LoadTest{options}.run(); }

}  // namespace sidestep::client
