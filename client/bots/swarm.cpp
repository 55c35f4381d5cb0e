#include "client/bots/swarm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace sidestep::client {
namespace {

/// The loop reads sockets for at most this long, sends for as long, and sleeps as long if it is
/// idle. Waking for every packet would cost the bots more than the packets do.
constexpr Duration kSlice = std::chrono::milliseconds{1};
/// Each goodbye is ten datagrams, and too many at once would overflow the server's socket.
constexpr std::size_t kLeavesPerSlice = 4;
/// A bot that meets `limits.joins_per_second` asks again, for as long as others keep getting seats.
constexpr Duration kJoinRetryPause = std::chrono::seconds{1};
constexpr Duration kJoinPatience = std::chrono::seconds{10};
constexpr Duration kLeavingTime = std::chrono::seconds{5};
constexpr auto kEndingsByTheGame =
    std::to_array<std::string_view>({"kicked", "room_closed", "refused", "room_locked", "room_full",
                                     "room_mismatch", "unknown_room"});

void note_failure(LoadReport::Failures& failures, const Ending& ending) {
  LoadReport::Failure& failure = failures[ending.code];
  if (failure.count++ == 0) failure.example = ending.message;
}

}  // namespace

bool Swarm::has_joined(std::size_t number) const {
  return bots_[number] && bots_[number]->connection().joined();
}

void Swarm::admit(std::size_t number) {
  const bool again = bots_[number] != nullptr;
  if (again) see_off(number);
  JoinOptions request{.world = options_.world,
                      .name = fmt::format("bot-{}", number + 1),
                      .join_key = options_.join_key,
                      .options = options_.join_options};
  request.room =
      options_.rooms ? fmt::format("bots-{}", number % *options_.rooms + 1) : options_.room;
  if (options_.script != nullptr) {
    pilots_[number] = options_.script->new_pilot(static_cast<int>(number) + 1);
    pilots_[number]->prepare_join(request);
    if (script_failed()) return;
  }
  ++asking_;
  ask_for_seat({number, clock_now(), again, std::move(request)});
}

void Swarm::ask_for_seat(const Joining& joining) {
  const auto seated = [this, joining](const Seat& seat) {
    last_seat_at_ = clock_now();
    lobby_.fetch_world(
        seat.map_hash, [this, joining, seat](const auto& world) { connect(joining, seat, world); },
        [this, number = joining.number](const Error& error) { fail_to_join(number, error); });
  };
  lobby_.join(joining.request, seated,
              [this, joining](const Error& error) { refused(joining, error); });
}

void Swarm::refused(Joining joining, const Error& error) {
  const Time now = clock_now();
  if (error.code() != "too_many_joins" || now > last_seat_at_ + kJoinPatience) {
    return fail_to_join(joining.number, error);
  }
  if (!std::exchange(slowed_, true)) {
    options_.progress(fmt::format("joining slowly: {}", error.what()));
  }
  joining.retry_at = now + kJoinRetryPause;
  retries_.push_back(joining);
}

void Swarm::connect(const Joining& joining, const Seat& seat, const protocol::WorldData& world) {
  if (!admitting_) return;
  // Evenly over the numbers, and so over the tick.
  const auto referees = static_cast<std::size_t>(report_.referees);
  BotOptions bot{options_.transport, options_.behaviour, options_.faults,
                 joining.number * referees % bots_.size() < referees,
                 pilots_[joining.number].get()};
  bot.faults.seed = static_cast<std::uint32_t>(seeds_());
  try {
    bots_[joining.number] = std::make_unique<Bot>(io_, seat, world, bot, tally_);
  } catch (const Error& error) {
    return fail_to_join(joining.number, error);
  }
  --asking_;
  connecting_.push_back(joining);
  if (wheel_) return;
  report_.tick_rate = world.tick_rate;
  wheel_.emplace(bots_.size(), bots_[joining.number]->connection().session().tick_length(),
                 clock_now());
}

void Swarm::fail_to_join(std::size_t number, const Error& error) {
  --asking_;
  if (admitting_) note_failed_join(number, {error.code(), error.what()});
}

void Swarm::note_failed_join(std::size_t number, const Ending& ending) {
  if (end_pilot(number, ending)) {
    ++report_.turned_away;
  } else {
    note_failure(report_.join_failures, ending);
  }
}

/// Whether the game meant that ending, and the bot's script expected it.
bool Swarm::end_pilot(std::size_t number, const Ending& ending) {
  const std::unique_ptr<Pilot> pilot = std::move(pilots_[number]);
  if (!pilot) return false;
  pilot->end(ending);
  if (!pilot->finished()) return false;
  ++report_.finished;
  return std::ranges::find(kEndingsByTheGame, ending.code) != kEndingsByTheGame.end();
}

/// Whether the bot has either joined or failed to.
bool Swarm::settle(const Joining& joining) {
  Bot& bot = *bots_[joining.number];
  if (bot.connection().joined()) {
    ++(joining.again ? report_.rejoined : report_.joined);
    tally_.join_times.add(clock_now() - joining.asked_at);
    bot.start_measuring();
    return true;
  }
  const std::optional<Ending>& ending = bot.connection().session().ending();
  if (!ending) return false;
  note_failed_join(joining.number, *ending);
  report_.violations += bot.violations();
  bots_[joining.number].reset();
  return true;
}

void Swarm::see_off(std::size_t number) {
  std::unique_ptr<Bot> bot = std::move(bots_[number]);
  const Time now = clock_now();
  bot->finish_measuring(now);
  report_.violations += bot->violations();
  const std::optional<Ending> ending = bot->ending(now);
  const bool expected = end_pilot(number, ending.value_or(Ending{"left", "the bot left"}));
  if (ending && !expected) {
    ++report_.dropped;
    note_failure(report_.drops, *ending);
  }
  bot->leave();
  leaving_.push_back({now + kLeavingTime, std::move(bot)});
}

void Swarm::disband() {
  admitting_ = false;
  retries_.clear();
  connecting_.clear();
  for (std::size_t number = 0; number < bots_.size(); ++number) {
    if (!bots_[number]) continue;
    see_off(number);
    if (number % kLeavesPerSlice == 0) run_slice();
  }
  while (!leaving_.empty()) run_slice();
}

void Swarm::run_slice() {
  const Time start = clock_now();
  for (; !retries_.empty() && retries_.front().retry_at <= start; retries_.pop_front()) {
    ask_for_seat(retries_.front());
  }
  const bool read_all = io_.run_ready(start + kSlice);
  const bool sent_all = take_turns(clock_now() + kSlice);
  std::erase_if(connecting_, [&](const Joining& joining) { return settle(joining); });
  for (const std::size_t number : std::exchange(departures_, {})) {
    if (bots_[number]) see_off(number);
  }
  std::erase_if(leaving_, [&](const Leaving& leaving) {
    leaving.bot->connection().update(start);
    return leaving.bot->connection().closed() || start > leaving.deadline;
  });
  if (read_all && sent_all) std::this_thread::sleep_until(start + kSlice);
}

/// False if `deadline` came before every turn that is due was taken.
bool Swarm::take_turns(Time deadline) {
  if (!wheel_) return true;
  for (Time now = clock_now(); now < deadline; now = clock_now()) {
    const std::optional<Wheel::Turn> turn = wheel_->take(now);
    if (!turn) return true;
    tally_.measured.lateness.add(turn->late);
    if (!bots_[turn->bot]) continue;
    bots_[turn->bot]->take_turn(now);
    if (is_pilot_done(turn->bot)) departures_.push_back(turn->bot);
  }
  return false;
}

bool Swarm::is_pilot_done(std::size_t number) const {
  if (!pilots_[number] || !has_joined(number)) return false;
  const Session& session = bots_[number]->connection().session();
  return session.ending() || (pilots_[number]->leaving() && !session.sending());
}

void Swarm::start_measuring() {
  tally_.measured = {};
  for (const std::unique_ptr<Bot>& bot : bots_) {
    if (bot) bot->start_measuring();
  }
}

void Swarm::finish_measuring(Time now) {
  for (const std::unique_ptr<Bot>& bot : bots_) {
    if (bot) bot->finish_measuring(now);
  }
}

int Swarm::players() const {
  return static_cast<int>(std::ranges::count_if(bots_, [](const std::unique_ptr<Bot>& bot) {
    return bot && bot->connection().joined() && !bot->connection().closed();
  }));
}

bool Swarm::all_done() const {
  for (std::size_t number = 0; number < bots_.size(); ++number) {
    if (!bots_[number]) continue;
    const Connection& connection = bots_[number]->connection();
    const bool finished = pilots_[number] && pilots_[number]->finished();
    if (!connection.closed() && (!finished || connection.session().sending())) return false;
  }
  return joins_under_way() == 0;
}

bool Swarm::script_failed() const {
  return options_.script != nullptr && !options_.script->results().error.empty();
}

}  // namespace sidestep::client
