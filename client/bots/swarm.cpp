#include "client/bots/swarm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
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
  return bots_[number] && bots_[number]->connection().joined() && !transfers_.contains(number);
}

void Swarm::admit(std::size_t number) {
  const bool again = bots_[number] != nullptr;
  if (again) see_off(number);
  JoinOptions request{.world = options_.world,
                      .name = fmt::format("bot-{}", number + 1),
                      .join_key = options_.join_key,
                      .options = options_.join_options,
                      .guest = bookings_[number].seat.guest};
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
  try {
    make_bot(joining.number, {options_.url, seat}, world);
  } catch (const Error& error) {
    return fail_to_join(joining.number, error);
  }
  --asking_;
  connecting_.push_back(joining);
}

void Swarm::make_bot(std::size_t number, Booking booking, const protocol::WorldData& world) {
  // Evenly over the numbers, and so over the tick.
  const auto referees = static_cast<std::size_t>(report_.referees);
  BotOptions bot{options_.transport,    options_.behaviour,
                 options_.faults,       number * referees % bots_.size() < referees,
                 pilots_[number].get(), options_.plain};
  bot.faults.seed = static_cast<std::uint32_t>(seeds_());
  bots_[number] = std::make_unique<Bot>(io_, booking.seat, world, bot, tally_);
  bookings_[number] = std::move(booking);
  if (wheels_.empty()) report_.tick_rate = world.tick_rate;
  wheels_.try_emplace(world.tick_rate, bots_.size(),
                      bots_[number]->connection().session().tick_length(), clock_now());
}

void Swarm::start_transfer(std::size_t number) {
  const std::unique_ptr<Bot> bot = std::move(bots_[number]);
  const Time now = clock_now();
  bot->finish_measuring(now);
  report_.violations += bot->violations();
  if (pilots_[number]) pilots_[number]->leave_seat();
  transfers_.try_emplace(number, lobbies_, bookings_[number], *bot->ending(now), now);
}

/// Whether the bot has either arrived or failed to.
bool Swarm::follow_transfer(std::size_t number, Transfer& transfer) {
  const Time now = clock_now();
  std::unique_ptr<Bot>& bot = bots_[number];
  if (bot && bot->connection().joined()) {
    ++report_.moves;
    bot->start_measuring();
    return true;
  }
  if (bot && bot->ending(now)) {
    transfer.retry(*bot->ending(now), now);
    if (pilots_[number]) pilots_[number]->leave_seat();
    bot.reset();
  }
  if (bot) return false;
  try {
    if (const auto world = transfer.poll(now)) make_bot(number, transfer.booking(), *world);
    return false;
  } catch (const Error& error) {
    note_end(number, Ending{error.code(), error.what()});
    return true;
  }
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
  const std::optional<Ending>& ending = bot.connection().session().ending();
  // A room may send a player on before its first snapshot.
  if (bot.connection().joined() || is_move(ending)) {
    ++(joining.again ? report_.rejoined : report_.joined);
    tally_.join_times.add(clock_now() - joining.asked_at);
    bot.start_measuring();
    return true;
  }
  if (!ending) return false;
  note_failed_join(joining.number, *ending);
  report_.violations += bot.violations();
  bots_[joining.number].reset();
  return true;
}

/// With no ending, the bot is leaving of its own accord.
void Swarm::note_end(std::size_t number, const std::optional<Ending>& ending) {
  const bool expected = end_pilot(number, ending.value_or(Ending{"left", "the bot left"}));
  if (ending && !expected) {
    ++report_.dropped;
    note_failure(report_.drops, *ending);
  }
}

void Swarm::see_off(std::size_t number) {
  std::unique_ptr<Bot> bot = std::move(bots_[number]);
  const Time now = clock_now();
  bot->finish_measuring(now);
  report_.violations += bot->violations();
  const std::optional<Ending> ending = bot->ending(now);
  note_end(number, is_move(ending) ? std::nullopt : ending);
  bot->leave();
  leaving_.push_back({now + kLeavingTime, std::move(bot)});
}

void Swarm::disband() {
  admitting_ = false;
  retries_.clear();
  connecting_.clear();
  for (const auto& [number, transfer] : std::exchange(transfers_, {})) {
    if (!bots_[number]) note_end(number, std::nullopt);
  }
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
  for (auto at = transfers_.begin(); at != transfers_.end();) {
    at = follow_transfer(at->first, at->second) ? transfers_.erase(at) : std::next(at);
  }
  for (const std::size_t number : std::exchange(departures_, {})) {
    if (!bots_[number] || transfers_.contains(number)) continue;
    const bool moves = admitting_ && is_move(bots_[number]->connection().session().ending());
    moves ? start_transfer(number) : see_off(number);
  }
  std::erase_if(leaving_, [&](const Leaving& leaving) {
    leaving.bot->connection().update(start);
    return leaving.bot->connection().closed() || start > leaving.deadline;
  });
  if (read_all && sent_all) std::this_thread::sleep_until(start + kSlice);
}

/// False if `deadline` came before every turn that is due was taken.
bool Swarm::take_turns(Time deadline) {
  return std::ranges::all_of(
      wheels_, [&](auto& entry) { return take_turns(entry.first, entry.second, deadline); });
}

bool Swarm::take_turns(int tick_rate, Wheel& wheel, Time deadline) {
  for (Time now = clock_now(); now < deadline; now = clock_now()) {
    const std::optional<Wheel::Turn> turn = wheel.take(now);
    if (!turn) return true;
    tally_.measured.lateness.add(turn->late);
    // Since its last turn, a bot has left the cache.
    if (const auto& later = bots_[(turn->bot + 2) % bots_.size()]) {
      sim::prefetch(later.get(), sizeof(Bot));
    }
    if (const auto& next = bots_[(turn->bot + 1) % bots_.size()]) next->connection().prefetch();
    Bot* bot = bots_[turn->bot].get();
    if (bot == nullptr || bot->connection().session().world().tick_rate != tick_rate) continue;
    bot->take_turn(now);
    if (is_pilot_done(turn->bot) || is_move(bot->connection().session().ending())) {
      departures_.push_back(turn->bot);
    }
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
    if (is_move(connection.session().ending())) return false;
    const bool finished = pilots_[number] && pilots_[number]->finished();
    if (!connection.closed() && (!finished || connection.session().sending())) return false;
  }
  return joins_under_way() == 0 && transfers_.empty();
}

bool Swarm::script_failed() const {
  return options_.script != nullptr && !options_.script->results().error.empty();
}

}  // namespace sidestep::client
