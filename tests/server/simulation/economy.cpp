#include "tests/server/simulation/economy.hpp"

#include <fmt/core.h>

#include "server/scripts/json.hpp"
#include "tests/server/simulation/demand.hpp"

namespace sidestep::server {
namespace {

constexpr int kTroubledTicks = 450;
// Long enough for a join to time out, and for a transfer that was refused to be placed again.
constexpr int kCalmTicks = 240;

}  // namespace

Economy::Economy(std::uint64_t seed) : secrets_{seed}, random_{seed}, has_doorman_{one_in(2)} {
  if (one_in(2)) disk_.emplace();
  settings_.journal.checkpoint_seconds = random_.between(1, 10);
  if (one_in(4)) settings_.limits.entities = 2;  // So that some who arrive find no space.
  settings_.store.pause_seconds = random_.between(1, 3);
  for (int count = random_.between(3, 7); count > 0; --count) {
    traders_.push_back({"guest:" + std::to_string(count)});
  }
  database_.on_fault = [this](FaultyStore::Fault fault) {
    ++counts[std::array{"cut connections", "lost replies", "crashes in a commit",
                        "torn transactions"}[static_cast<std::size_t>(fault)]];
    if (one_in(3)) outage_ticks_ = random_.between(1, 60);
    database_.is_down = outage_ticks_ > 0;
  };
}

bool Economy::happens(int rarity, const std::string& what) {
  if (!one_in(rarity)) return false;
  ++counts[what];
  return true;
}

void Economy::run() {
  start_server();
  database_.on_commit = [this] { audit(); };
  for (int count = 0; count < kTroubledTicks; ++count) tick(true);
  database_.after_calls.reset();
  database_.at_commit.reset();
  outage_ticks_ = stall_ticks_ = 0;
  const auto is_in = [](const Trader& trader) {
    return trader.guest != nullptr && trader.guest->session.welcomed() &&
           !trader.guest->session.ending();
  };
  for (int count = 0; count < 30 || !std::ranges::all_of(traders_, is_in); ++count) {
    demand(count < kCalmTicks, "a trader never got back in");
    tick(false);
  }
  drain(/*closes_rooms=*/true);
  check_ending();
}

void Economy::tick(bool faults) {
  try {
    if (faults) {
      trouble_store();
      trouble_server();
      for (Trader& trader : traders_) trouble(trader);
    }
    for (Trader& trader : traders_) play(trader, faults);
    rig_->guests.remove_if([](const Guest& guest) { return guest.session.ending().has_value(); });
    for (Guest& guest : rig_->guests) {
      if (faults && guest.session.welcomed() && one_in(4)) trade(guest);
    }
    database_.is_down = outage_ticks_ > 0;
    outage_ticks_ = std::max(outage_ticks_ - 1, 0);
    stall_ticks_ = std::max(stall_ticks_ - 1, 0);
    // Each thread is late now and then, so that their reports come in every order.
    rig_->store_runs = stall_ticks_ == 0 && !(faults && one_in(3));
    rig_->hears_store = !(faults && one_in(4));
    rig_->hears_worker = !(faults && one_in(4));
    rig_->run(1);
  } catch (const FaultyStore::Crash&) {
    start_server();
  }
  check_server();
}

void Economy::start_server() {
  if (rig_) {
    counts["transfers"] += static_cast<int>(rig_->metrics.transfers.value());
    counts["transfers refused"] += static_cast<int>(rig_->metrics.transfers_refused.value());
  }
  rig_.reset();
  for (Trader& trader : traders_) {
    trader.guest = nullptr;
    trader.is_asking = false;
  }
  if (disk_ && happens(4, "journals lost")) disk_->files.clear();
  if (one_in(3)) ++edition_;
  while (!rig_) {
    database_.is_down = false;
    try {
      rig_.emplace(bazaar_worlds(edition_, has_doorman_), settings_, random_.next(),
                   disk_ ? &*disk_ : nullptr, Recovering::kAtOnce, database_.connector());
    } catch (const FaultyStore::Crash&) {
      ++counts["starts that failed"];
    } catch (const StoreDown&) {
      ++counts["starts that failed"];
    }
  }
}

void Economy::drain(bool closes_rooms) {
  rig_->lobby.drain(rig_->now, rig_->now);
  if (closes_rooms) rig_->lobby.close_rooms_at_stop();
  rig_->run(random_.between(0, 3));
  rig_->stop();
  start_server();
}

void Economy::trouble_store() {
  using Fault = FaultyStore::Fault;
  const Fault fault = one_in(5) ? Fault::kCrash : one_in(2) ? Fault::kCut : Fault::kLostReply;
  if (one_in(60)) database_.at_commit = fault;
  if (one_in(60)) {
    database_.after_calls = {random_.between(0, 19),
                             tears_transactions ? Fault::kTornTransaction : fault};
  }
  if (happens(500, "outages")) outage_ticks_ = random_.between(5, 130);
  if (happens(400, "stalls")) stall_ticks_ = random_.between(5, 180);
}

void Economy::trouble_server() {
  Lobby& lobby = rig_->lobby;
  if (happens(400, "crashes")) return start_server();
  if (happens(600, "drains")) return drain(one_in(2));
  if (happens(300, "reloads")) {
    HostedWorlds worlds;
    for (const HostedWorld& world : bazaar_worlds(++edition_, has_doorman_)) {
      worlds.push_back(std::make_shared<const HostedWorld>(world));
    }
    lobby.replace_worlds(std::move(worlds));
  }
  if (lobby.rooms().empty()) return;
  if (one_in(30)) command_any_room();
  if (happens(300, "rooms closed")) {
    lobby.close_room(lobby.rooms().rbegin()->first, {DisconnectReason::REASON_ROOM_CLOSED},
                     rig_->now);
  }
}

// It is sent twice, as by a backend that did not wait for the answer.
void Economy::command_any_room() {
  const auto& rooms = rig_->lobby.rooms();
  const RoomId room =
      std::next(rooms.begin(), random_.between(0, static_cast<int>(rooms.size()) - 1))->first;
  const int serial = ++serials_;
  const auto hear = [this, serial](const CommandAnswer& answer) {
    const auto* json = std::get_if<std::string>(&answer);
    if (json == nullptr || *json != "true") return;
    ++counts["commands answered"];
    if (!ids_.contains(serial)) complaint_ = "a command was answered before it was committed";
  };
  const std::string text = std::to_string(serial);
  for (int times = 0; times < 2; ++times) {
    rig_->lobby.command(room, {"grant", text, text}, hear, rig_->now);
  }
}

void Economy::trouble(Trader& trader) {
  if (trader.guest == nullptr || trader.guest->session.ending()) return;
  Guest& guest = *trader.guest;
  if (happens(900, "kicks")) {
    rig_->lobby.kick(guest.player, {DisconnectReason::REASON_KICKED}, rig_->now);
  } else if (happens(200, "departures")) {
    rig_->router.lost(guest.connection, one_in(2), rig_->now);
    guest.session.end({"left"});
  } else if (happens(400, "second joins")) {
    // The first connection plays on, for as long as it is let.
    trader.guest = nullptr;
    trader.resume.clear();
    if (trader.former_user_id.empty() && happens(2, "guests who became accounts")) {
      trader.former_user_id = std::exchange(trader.user_id, "account of " + trader.user_id);
    }
  }
}

void Economy::play(Trader& trader, bool faults) {
  if (trader.guest != nullptr && trader.guest->session.ending()) {
    // No client resumes a seat that had no space.
    const bool had_no_space = trader.guest->ending() == "no_space";
    if (had_no_space) ++counts["seats with no space"];
    if (had_no_space || (faults && happens(8, "seats abandoned"))) trader.resume.clear();
    trader.guest = nullptr;
  }
  if (trader.guest == nullptr && !trader.is_asking && !trader.grant && (!faults || one_in(4))) {
    ask_for_seat(trader, faults);
  }
  if (const std::optional<Grant> grant = std::exchange(trader.grant, std::nullopt);
      grant && rig_->lobby.find_ticket(grant->ticket, rig_->now) != nullptr &&
      !(faults && happens(15, "tickets unused"))) {
    trader.guest = &rig_->dial(*grant, client::Transport::kWebSocket);
  }
}

void Economy::trade(Guest& guest) {
  static constexpr std::array kDeeds{"earn", "earn", "spend",   "give",    "give",
                                     "draw", "draw", "deposit", "withdraw"};
  Deed deed{kDeeds[random_.below(kDeeds.size())], random_.between(1, 9), ++serials_};
  if (one_in(12)) {
    deed.name = "travel";
    deed.world = one_in(20) ? "nowhere" : one_in(3) ? "market" : "vault";
    if (deed.world == "vault") deed.room = any_vault();
  } else if (one_in(60)) {
    deed.name = one_in(2) ? "bar" : "demolish";
  }
  send_deed(guest, deed);
}

void Economy::ask_for_seat(Trader& trader, bool faults) {
  const auto hear = [this, &trader](const JoinAnswer& answer, Time /*now*/) {
    trader.is_asking = false;
    if (const auto* grant = std::get_if<Grant>(&answer)) {
      trader.grant = *grant;
      trader.resume = grant->resume;
      return;
    }
    const Cause cause = std::get<Refusal>(answer).cause;
    ++counts["joins refused as " + std::string{code_of(cause)}];
    if (cause == Cause::kUnknownResume || one_in(2)) trader.resume.clear();
  };
  JoinRequest request{.world = "market",
                      .resume = trader.resume,
                      .profile = {.user_id = trader.user_id},
                      .former_user_id = trader.former_user_id};
  if (faults && one_in(3)) {
    request.world = "vault";
    request.room = any_vault();
  }
  trader.is_asking = true;
  const JoinOutcome outcome = rig_->lobby.join(request, rig_->now);
  if (const auto* grant = std::get_if<Grant>(&outcome)) return hear(*grant, rig_->now);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return hear(*refusal, rig_->now);
  Lobby::when_answered(std::get<PendingJoin>(outcome), hear);
}

// It takes the events out, as a webhook would, so the table's key cannot hide a second of any.
void Economy::audit() {
  Database& database = database_.direct();
  try {
    for (const Row& row : database.query("DELETE FROM sidestep_events RETURNING id, body")) {
      const sim::Table data = *from_json(row[1]).table()->get("data").table();
      const std::int64_t serial = *data.get("serial").integer();
      const auto [known, is_new] = ids_.emplace(serial, row[0]);
      demand(is_new, "an event came as {} and as {}", known->second, row[0]);
      demand(used_ids_.insert(row[0]).second, "two events came as {}", row[0]);
      gold_ += *data.get("gold").integer();
      ++counts["events"];
    }
    const std::int64_t stored = gold_in_store(database);
    demand(stored == gold_, "the store has {} gold, and the events say {}", stored, gold_);
    demand(database
               .query("SELECT 1 FROM sidestep_rooms WHERE world = 'vault'"
                      " GROUP BY name HAVING SUM(asleep) > 0 AND COUNT(*) > 1")
               .empty(),
           "a vault was opened anew while it slept");
    ++counts["audits"];
  } catch (const std::runtime_error& error) {
    if (!complaint_) complaint_ = error.what();
  }
}

void Economy::check_server() {
  demand(!complaint_, "{}", complaint_.value_or(""));
  demand(rig_->metrics.rooms_failed.value() == 0, "a room failed");
  demand(rig_->store->state() != Store::State::kLost, "the store was given up");
  for (const Counter& failures : rig_->metrics.script_failures.counters) {
    demand(failures.value() == 0, "a script failed");
  }
  std::set<std::string> seated;
  for (const auto& [player, seat] : rig_->lobby.seats()) {
    demand(seat.stage != Seat::Stage::kGranted || seated.insert(seat.profile.user_id).second,
           "{} has two seats", seat.profile.user_id);
  }
  counts["ticks paused"] += rig_->lobby.counts().paused_rooms;
}

// The next server is left alone, and must see to any transfer that is still on its way.
void Economy::check_ending() {
  traders_.clear();
  Database& database = database_.direct();
  const auto is_at_rest = [&] {
    return database
        .query(
            "SELECT 1 FROM sidestep_claims UNION ALL SELECT 1 FROM sidestep_arrivals"
            " UNION ALL SELECT 1 FROM sidestep_rooms WHERE asleep = 0 OR world = 'market'"
            " UNION ALL SELECT 1 FROM sidestep_steps")
        .empty();
  };
  for (int count = 0; count < 10 * kCalmTicks && !is_at_rest(); ++count) tick(false);
  demand(is_at_rest(), "a claim, a transfer or a room was left behind");
  check_server();
  counts["rooms left asleep"] +=
      static_cast<int>(database.query_number("SELECT COUNT(*) FROM sidestep_rooms"));
}

}  // namespace sidestep::server
