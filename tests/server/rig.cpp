#include "tests/server/rig.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <utility>

#include "config/maps/load_map.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::server {
namespace {

const netcode::Address kRigAddress = netcode::Address::v4({127, 0, 0, 1}, 7777);
constexpr Duration kRigTick = std::chrono::nanoseconds{33'333'334};

netcode::Bytes bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

HostedWorlds share(std::vector<HostedWorld> worlds) {
  HostedWorlds shared;
  for (HostedWorld& world : worlds)
    shared.push_back(std::make_shared<HostedWorld>(std::move(world)));
  return shared;
}

}  // namespace

std::shared_ptr<sim::TileMap> open_field(int columns, int rows, std::optional<sim::Point> spawn) {
  auto map = std::make_shared<sim::TileMap>();
  map->columns = columns;
  map->rows = rows;
  map->kinds.push_back({.name = "wall", .solid = true});
  map->cells.resize(static_cast<std::size_t>(columns) * rows);
  if (spawn) map->spawns.push_back(*spawn);
  return map;
}

config::WorldSettings field_settings(const std::string& name) {
  return {.name = name, .view = {320, 320}, .player = {.size = {24, 24}, .speed = 120}};
}

HostedWorld host_world(const config::WorldSettings& settings,
                       std::shared_ptr<const sim::TileMap> map) {
  return host_game(settings, config::make_game(settings, std::move(map)));
}

HostedWorld with_script(const HostedWorld& plain, const std::string& text) {
  HostedWorld world = plain;
  ScriptSource source{world.settings.name + ".lua", text};
  sim::World trial{world.data.game};
  script::Host nobody;
  const auto loaded =
      script::Script::load("trial.lua", text, trial,
                           script_setup(world.settings, "", patient_settings().limits), nobody);
  const auto* script = std::get_if<std::unique_ptr<script::Script>>(&loaded);
  source.has_may_join = script != nullptr && (*script)->has_may_join();
  give_script(world, std::move(source));
  return world;
}

Connector database_in_memory() {
  static int made = 0;
  const std::string name = "file:/test" + std::to_string(++made) + "?vfs=memdb";
  return [name, keeper = std::shared_ptr{open_sqlite(name)}] { return open_sqlite(name); };
}

bool FakeSocket::read(const Take& take) {
  if (!std::exchange(is_fetched, false)) return true;
  // A real one goes on with what it has read already.
  std::size_t bytes = 0;
  for (bool wants_more = true; !incoming.empty() && (wants_more || bytes < 1024);
       incoming.pop_front()) {
    wants_more = take(incoming.front()) && wants_more;
    bytes += incoming.front().size() + 6;
  }
  return true;
}

std::size_t FakeSocket::queued_bytes() const {
  std::size_t total = 0;
  for (const std::string& frame : frames) total += frame.size();
  return total;
}

Guest::Guest(client::Transport transport, const Grant& grant,
             const test::LinkConditions& conditions, std::uint64_t seed)
    : player{grant.seat->profile.id},
      room{grant.seat->room->id},
      resume{grant.resume},
      session{transport, *protocol::decode_world(grant.seat->room->world->encoded)},
      up{seed, conditions},
      down{~seed, conditions} {}

std::vector<std::string> Guest::chats() const {
  std::vector<std::string> lines;
  for (const v1::ServerMessage& message : messages) {
    if (message.has_chat()) lines.push_back(message.chat().text());
  }
  return lines;
}

std::vector<std::string> Guest::refusals() const {
  std::vector<std::string> codes;
  for (const v1::ServerMessage& message : messages) {
    if (message.has_refusal()) codes.push_back(message.refusal().code());
  }
  return codes;
}

std::vector<std::string> Guest::customs() const {
  std::vector<std::string> heard;
  for (const v1::ServerMessage& message : messages) {
    if (!message.has_custom()) continue;
    heard.push_back(message.custom().name() + ' ' +
                    to_json(protocol::read_value(message.custom().value()).value()));
  }
  return heard;
}

void Guest::say(const std::string& text) {
  v1::ClientMessage message;
  message.mutable_chat()->set_text(text);
  if (session.send(message) != protocol::reliable::Status::kOk) throw std::runtime_error{"unsent"};
}

void Guest::tell_script(const std::string& name) {
  v1::ClientMessage message;
  message.mutable_custom()->set_name(name);
  if (session.send(message) != protocol::reliable::Status::kOk) throw std::runtime_error{"unsent"};
}

std::vector<std::string> Guest::take_frames() {
  std::deque<std::string>& waiting = socket->frames;
  std::vector<std::string> frames;
  bytes_of_frame_read += read_bytes_per_tick > 0 ? read_bytes_per_tick : socket->queued_bytes();
  for (; !waiting.empty() && waiting.front().size() <= bytes_of_frame_read; waiting.pop_front()) {
    bytes_of_frame_read -= waiting.front().size();
    frames.push_back(std::move(waiting.front()));
  }
  if (waiting.empty()) bytes_of_frame_read = 0;
  return frames;
}

Rig::Rig(std::vector<HostedWorld> worlds, config::Settings chosen, std::uint64_t seed, Disk* disk,
         Recovering recovering, Connector database)
    : settings{std::move(chosen)},
      seed_{seed},
      worker_{channel_, threads.worker_context(helpers.get()),
              [this] { return threads.make_spare(); }, settings.limits, metrics},
      lobby{settings, share(std::move(worlds)), metrics, seed,
            [this](ConnectionId id, const DisconnectNotice& why) { router.disconnect(id, why); }},
      router{settings.limits, lobby, metrics} {
  lobby.add_worker(channel_);
  if (disk == nullptr && !database) return;
  store.emplace(database ? std::move(database) : database_in_memory(), settings);
  if (disk != nullptr) writer.emplace(*disk, settings, store->id());
  recovery.emplace(*store, writer ? &*writer : nullptr, lobby.worlds());
  lobby.keep_rooms_in({&store->queue(), writer ? &writer->queue() : nullptr});
  for (const AwaitedRoom& room : recovery->expected()) lobby.await(room);
  for (const Arrival& arrival : recovery->arrivals()) lobby.expect(arrival);
  if (recovering == Recovering::kByHand) return;
  while (recovery->take_turn([] { return true; })) recover(0);
}

void Rig::recover(int turns) {
  while (turns > 0 && recovery->take_turn([] { return false; })) --turns;
  run_store();
  for (const auto& [facts, saved] : recovery->take_outcomes()) {
    if (saved) recovered.push_back({facts, *saved});
    lobby.reopen(facts, saved, now);
  }
}

Rig::Rig(const config::Settings& chosen)
    : Rig{{host_world(field_settings(), open_field(64, 64, sim::Point{1024, 1024}))}, chosen} {}

JoinAnswer Rig::ask(const JoinRequest& request) {
  const JoinOutcome outcome = lobby.join(request, now);
  if (const auto* grant = std::get_if<Grant>(&outcome)) return *grant;
  if (const auto* refusal = std::get_if<Refusal>(&outcome)) return *refusal;
  std::optional<JoinAnswer> answer;
  lobby.when_answered(std::get<PendingJoin>(outcome),
                      [&](const JoinAnswer& given, Time) { answer = given; });
  while (!answer) run(1);
  return *answer;
}

Grant Rig::reserve(const JoinRequest& request) { return std::get<Grant>(ask(request)); }

std::string Rig::try_join(const JoinRequest& request) {
  const JoinAnswer outcome = ask(request);
  const auto* refusal = std::get_if<Refusal>(&outcome);
  return refusal == nullptr ? "granted" : std::string{code_of(refusal->cause)};
}

Guest& Rig::dial(const Grant& grant, client::Transport transport,
                 const test::LinkConditions& conditions) {
  Guest& guest = guests.emplace_back(transport, grant, conditions, seed_ * 100'000 + ++dialled_);
  if (transport == client::Transport::kWebSocket) {
    guest.socket = std::make_shared<FakeSocket>();
    guest.connection = websockets.open(grant.ticket, guest.socket, now).value();
    return guest;
  }
  guest.address = netcode::Address::v4({127, 0, 0, 2}, dialled_);
  guest.udp.emplace(udp.issue_token(grant.ticket, {kRigAddress}, now), now,
                    [this, &guest](const netcode::Address&, netcode::Bytes datagram) {
                      if (guest.writes) guest.up.send(datagram, now);
                    });
  return guest;
}

Guest& Rig::join(client::Transport transport, const JoinRequest& request,
                 const test::LinkConditions& conditions) {
  Guest& guest = dial(reserve(request), transport, conditions);
  for (int tries = 0; tries < 300 && guest.ending().empty(); ++tries) {
    if (guest.session.welcomed() && guest.session.view().tick() > 0) break;
    run(1);
  }
  return guest;
}

const sim::Entity& Rig::entity_of(const Guest& guest) const {
  for (const sim::Entity& entity : room_of(guest).world().entities()) {
    if (wire_id(&entity) == guest.session.self()->id) return entity;
  }
  throw std::runtime_error{"the guest has no entity"};
}

void Rig::run(int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    now += kRigTick;
    for (Guest& guest : guests) {
      for (const auto& datagram : guest.up.receive(now)) {
        receive_datagram(guest.address, datagram);
      }
    }
    run_worker();
    if (hears_worker) router.read_reports(channel_.reports, now);
    run_store();
    if (recovery) recover(0);
    for (Guest& guest : guests) run_guest(guest);
    udp.sweep(now);
    lobby.expire(now);
    if (writer && writer_runs) writer->run();
  }
}

std::vector<std::string> Rig::stored_events() {
  std::vector<std::string> events;
  store->run_now([&](Database& database) {
    for (const Row& row : database.query("SELECT body ->> 'type', body -> 'data'"
                                         " FROM sidestep_events ORDER BY rowid")) {
      events.push_back(row[0] + row[1]);
    }
  });
  return events;
}

bool Rig::stop() {
  lobby.close_all(now);
  run_worker();
  router.read_reports(channel_.reports, now);
  run_store();
  const bool saved = !lobby.saving() && !lobby.has_failed_to_save();
  if (writer) writer->finish();
  lobby.expire(now);
  run_worker();
  for (Guest& guest : guests) run_guest(guest);
  return saved;
}

void Rig::run_worker() {
  threads.turn_spares();
  threads.turn_worker([this] { worker_.run(); });
}

void Rig::run_store() {
  if (!store) return;
  if (store_runs) store->run();
  if (hears_store) router.read_reports(store->queue().reports, now);
}

void Rig::run_guest(Guest& guest) {
  const auto read = [&](netcode::Bytes packet) {
    const client::Session::Read outcome = guest.session.read_packet(packet, now);
    if (outcome == client::Session::Read::kMalformed) ++guest.malformed;
    std::vector<v1::ServerMessage> messages = guest.session.take_messages();
    if (guest.referee) guest.referee->watch(guest.session, outcome, messages);
    std::ranges::move(messages, std::back_inserter(guest.messages));
  };
  if (guest.udp) {
    for (const auto& datagram : guest.down.receive(now)) {
      netcode::PacketBuffer buffer;
      const netcode::Bytes payload = guest.udp->receive(kRigAddress, datagram, now, buffer);
      if (guest.wiretap)
        guest.wiretap({reinterpret_cast<const char*>(payload.data()), payload.size()});
      if (guest.reads && !payload.empty()) read(payload);
    }
    guest.udp->update(now);
    if (guest.udp->state() != netcode::ClientState::kConnected) return;
  } else if (guest.reads) {
    for (const std::string& frame : guest.take_frames()) {
      if (guest.wiretap) guest.wiretap(frame);
      read(bytes_of(frame));
    }
  }
  for (int count = 0; count < guest.inputs_per_tick && guest.writes; ++count) {
    guest.session.add_input(guest.input, now);
    std::vector<std::uint8_t> packet;
    guest.session.write_packet(now, packet);
    inject(guest, {reinterpret_cast<const char*>(packet.data()), packet.size()});
  }
}

void Rig::inject(Guest& guest, std::string_view packet) {
  if (guest.udp) {
    guest.udp->send(bytes_of(packet), now);
  } else {
    guest.socket->incoming.emplace_back(packet);
  }
}

void Rig::send(const UdpPath& path, netcode::Bytes datagram) {
  for (Guest& guest : guests) {
    if (guest.address != path.peer) continue;
    if (std::exchange(guest.breaks_its_room, false)) throw std::runtime_error{"broken"};
    guest.down.send(datagram, now);
  }
}

}  // namespace sidestep::server
