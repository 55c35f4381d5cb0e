#include "tests/server/simulation/ordeal.hpp"

#include "tests/server/simulation/maze.hpp"
#include "tests/server/worlds/built_in.hpp"

namespace sidestep::server {
namespace {

constexpr int kFaultyTicks = 400;
// Long enough for a connection to time out, and for its player to come back.
constexpr int kHealingTicks = 150;

const HostedWorld& loaded_once(std::uint64_t which) {
  static std::map<std::string, HostedWorld> loaded;
  const std::string name = std::array{"town", "caves", "towers", "keep"}[which % 4];
  if (!loaded.contains(name)) loaded[name] = built_in_world(name);
  return loaded[name];
}

test::LinkConditions any_link(sim::Random& random) {
  return {.loss = random.between(0, 40) / 100.0,
          .duplicates = random.between(0, 20) / 100.0,
          .delay = std::chrono::milliseconds{random.between(0, 150)},
          .jitter = std::chrono::milliseconds{random.between(0, 120)}};
}

}  // namespace

Ordeal::Ordeal(std::uint64_t seed) : secrets_{seed}, random_{seed}, settings_{patient_settings()} {
  if (seed % 5 == 4) built_in_ = &loaded_once(seed / 5);
  if (seed % 3 != 0) database_ = database_in_memory();
  settings_.sessions = {
      .seat_seconds = 3, .timeout_seconds = 2, .grace_seconds = 4, .empty_room_seconds = 1};
  settings_.limits.messages_per_second = 1000;
  settings_.journal = {.checkpoint_seconds = random_.between(1, 3) * 1.0,
                       .file_bytes = random_.between(1, 8000),
                       .keep_bytes = one_in(4) ? 30'000 : 1 << 30,
                       .queued_bytes = 1 << 16};
  for (int count = random_.between(3, 7); count > 0; --count) {
    people_.push_back({client::Tactics{static_cast<std::uint32_t>(random_.next())},
                       one_in(4) ? client::Transport::kWebSocket : client::Transport::kUdp});
  }
}

std::vector<HostedWorld> Ordeal::worlds() const {
  if (built_in_ == nullptr) return {maze_world(edition_)};
  HostedWorld world = *built_in_;
  ScriptSource edited = *world.script;
  edited.text += "-- " + std::to_string(edition_);
  give_script(world, std::move(edited));
  return {world};
}

void Ordeal::run() {
  start_server();
  for (int count = 0; count < kFaultyTicks; ++count) tick(true);

  disk_.moments_until_crash.reset();
  disk_trouble_ticks_ = 1;
  for (Person& person : people_) {
    person.link = {};
    person.partition_ticks = 0;
  }
  for (int count = 0; count < kHealingTicks; ++count) tick(false);
  for (const Person& person : people_) check_convergence(person);
  drain();
  check_journals();
}

void Ordeal::tick(bool faults) {
  try {
    if (faults) {
      trouble_disk();
      trouble_server();
      for (Person& person : people_) trouble(person);
    }
    if (disk_trouble_ticks_ > 0) --disk_trouble_ticks_;
    healthy_ticks_ = disk_trouble_ticks_ > 0 ? 0 : healthy_ticks_ + 1;
    if (disk_trouble_ticks_ == 0) {
      disk_.free_bytes.reset();
      rig_->writer_runs = true;
    }
    for (Person& person : people_) play(person, faults);

    // The rooms are remembered before anything is written, since a crash would end the chance.
    const bool writer_runs = std::exchange(rig_->writer_runs, false);
    rig_->run(1);
    rig_->writer_runs = writer_runs;
    disk_.clock += std::chrono::milliseconds{33};
    remember_rooms();
    check_server();
    for (Person& person : people_) check_snapshot(person);
    if (writer_runs) rig_->writer->run();
  } catch (const FakeDisk::Crash&) {
    ++counts["crashes in a write"];
    start_server();
  }
}

void Ordeal::start_server() {
  for (Person& person : people_) {
    person.guest = nullptr;
    person.is_asking = false;
  }
  for (bool started = false; !started;) {
    try {
      rig_.emplace(worlds(), settings_, random_.next(), &disk_, Recovering::kAtOnce, database_);
      started = true;
    } catch (const FakeDisk::Crash&) {
      ++counts["crashes in a write"];
    }
  }
  check_recovery();
}

void Ordeal::drain() {
  rig_->lobby.drain(rig_->now, rig_->now);
  std::map<std::uint64_t, std::uint64_t> ticks;
  for (const auto& [id, entry] : rig_->lobby.rooms()) {
    unsettle(id);
    if (const Room* room = rig_->find(id)) ticks[room->seed()] = room->tick();
  }
  if (!rig_->stop()) throw std::runtime_error{"a drain did not save every room"};
  if (database_ || !disk_.free_bytes) promised_ = ticks;
  ++counts["drains"];
  start_server();
}

void Ordeal::trouble_disk() {
  if (!disk_.moments_until_crash && one_in(120)) {
    disk_.moments_until_crash = random_.below(one_in(2) ? 100 : 5000);
  }
  if (disk_trouble_ticks_ > 0 || !one_in(400)) return;
  if (one_in(2)) {
    ++counts["full disks"];
    disk_.free_bytes = random_.below(300);
    disk_trouble_ticks_ = random_.between(10, 90);
  } else {
    ++counts["stuck disks"];
    rig_->writer_runs = false;
    disk_trouble_ticks_ = random_.between(10, 220);
  }
}

void Ordeal::trouble_server() {
  Lobby& lobby = rig_->lobby;
  if (one_in(500)) {
    ++counts["crashes"];
    edition_ += one_in(2) ? 1 : 0;
    start_server();
  } else if (one_in(500)) {
    drain();
  } else if (one_in(150)) {
    ++counts["reloads"];
    ++edition_;
    for (const auto& [id, room] : lobby.rooms()) unsettle(id);
    lobby.replace_worlds({std::make_shared<const HostedWorld>(worlds().front())});
  } else if (!lobby.rooms().empty() && one_in(600)) {
    ++counts["rooms closed"];
    const RoomId id = lobby.rooms().begin()->first;
    unsettle(id);
    lobby.close_room(id, {DisconnectReason::REASON_ROOM_CLOSED}, rig_->now);
  } else if (!lobby.rooms().empty() && one_in(100)) {
    const RoomId id = lobby.rooms().begin()->first;
    const std::string name = one_in(2) ? "kick" : "lock";
    unsettle(id);
    const auto count = [this, name](const CommandAnswer& answer) {
      if (std::holds_alternative<std::string>(answer)) ++counts["commands to " + name];
    };
    lobby.command(id, {.name = name}, count, rig_->now);
  }
}

void Ordeal::trouble(Person& person) {
  if (person.guest == nullptr) return;
  Guest& guest = *person.guest;
  if (person.partition_ticks > 0) --person.partition_ticks;
  if (one_in(60)) person.link = any_link(random_);
  if (one_in(200)) {
    ++counts["partitions"];
    person.partition_ticks = random_.between(5, 100);
  }
  if (one_in(700)) {
    ++counts["kicks"];
    rig_->lobby.kick(guest.player, {DisconnectReason::REASON_KICKED}, rig_->now);
  } else if (one_in(400)) {
    ++counts["departures"];
    const bool for_good = one_in(2);
    if (guest.udp && for_good) guest.udp->disconnect();
    if (guest.socket) rig_->router.lost(guest.connection, for_good, rig_->now);
    if (!for_good) forget_guest(person);
    if (for_good) guest.session.end({"left"});
  }
}

void Ordeal::play(Person& person, bool faults) {
  const Guest* old = person.guest;
  if (old != nullptr && (old->session.ending() || (old->udp && old->udp->ended())) && one_in(3)) {
    forget_guest(person);
  }
  const bool is_idle = person.guest == nullptr && !person.is_asking && !person.grant;
  if (is_idle && (!faults || one_in(8))) ask_for_seat(person);
  if (person.grant) connect(person, faults);
  if (person.guest == nullptr) return;

  Guest& guest = *person.guest;
  const bool cut_off = person.partition_ticks > 0;
  // Half of the partitions are one way only.
  guest.up.set_conditions(cut_off && person.line % 2 == 0 ? test::LinkConditions{.loss = 1}
                                                          : person.link);
  guest.down.set_conditions(cut_off ? test::LinkConditions{.loss = 1} : person.link);
  if (guest.socket) guest.reads = !cut_off;
  guest.input = faults ? person.tactics.next(guest.session) : client::Input{};
  if (!faults || built_in_ != nullptr) return;
  if (one_in(10)) guest.input.buttons = 1;
  if (!guest.session.welcomed() || !one_in(8)) return;
  v1::ClientMessage message;
  sim::Table value;
  value.set("line", person.line);
  value.set("n", person.said + 1);
  message.mutable_custom()->set_name("count");
  protocol::write_value(value, *message.mutable_custom()->mutable_value());
  if (guest.session.send(message) == protocol::reliable::Status::kOk) ++person.said;
}

void Ordeal::ask_for_seat(Person& person) {
  const auto hear = [this, &person](const JoinAnswer& answer, Time /*now*/) {
    const Grant* grant = std::get_if<Grant>(&answer);
    if (grant == nullptr || person.resume.empty()) person.entity = 0;
    person.resume = grant != nullptr ? grant->resume : "";
    person.is_asking = false;
    if (grant != nullptr) {
      person.grant = *grant;
    } else if (std::get<Refusal>(answer).cause == Cause::kRefused) {
      ++counts["joins refused"];
    }
  };
  person.is_asking = true;
  const JoinOutcome outcome = rig_->lobby.join({.resume = person.resume}, rig_->now);
  if (const auto* grant = std::get_if<Grant>(&outcome)) return hear(*grant, rig_->now);
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return hear(*refusal, rig_->now);
  rig_->lobby.when_answered(std::get<PendingJoin>(outcome), hear);
}

void Ordeal::connect(Person& person, bool faults) {
  const Grant grant = *std::exchange(person.grant, std::nullopt);
  if (rig_->lobby.find_ticket(grant.ticket, rig_->now) == nullptr) return;
  if (person.entity != 0) ++counts["resumes"];
  person.link = faults ? any_link(random_) : test::LinkConditions{};
  person.guest = &rig_->dial(grant, person.transport, person.link);
  person.guest->referee.emplace();
  person.line = ++lines_;
  person.said = 0;
}

void Ordeal::forget_guest(Person& person) {
  rig_->guests.remove_if([&](const Guest& guest) { return &guest == person.guest; });
  person.guest = nullptr;
}

}  // namespace sidestep::server
