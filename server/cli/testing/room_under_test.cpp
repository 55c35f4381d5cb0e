#include "server/cli/testing/room_under_test.hpp"

#include <algorithm>
#include <deque>

#include "server/cli/testing/test_client.hpp"
#include "server/rooms/room.hpp"
#include "server/scripts/json.hpp"

namespace sidestep::cli {
namespace {

using script::Denial;
using script::Person;

constexpr std::size_t kMostTestClients = 2000;
constexpr std::size_t kMostRecordedBytes = 256 << 20;

std::string json_or_nothing(const sim::Value& value) {
  return value.is_nil() ? "" : server::to_json(value);
}

Denial denial_of(const server::Refusal& refusal) {
  return {std::string{code_of(refusal.cause)}, refusal.message};
}

Denial denial_of(const server::DisconnectNotice& notice) {
  return {server::code_of(notice.reason), notice.message};
}

server::RoomFacts facts_for_test(server::HostedWorld world, const script::RoomRequest& request,
                                 script::Host& listener) {
  world.listener = &listener;
  // A test reaches the API through the script's state.
  if (!world.script) {
    world.script = std::make_shared<server::ScriptSource>(
        server::ScriptSource{.file = world.settings.name, .text = "return {}"});
  }
  return {.name = request.name.empty() ? world.settings.name + "-1" : request.name,
          .named = !request.name.empty(),
          .seed = request.seed,
          .world = std::make_shared<server::HostedWorld>(std::move(world))};
}

server::Opening opening_for_test(const server::RoomFacts& facts,
                                 const script::RoomRequest& request) {
  return {.status = {.listed_at_first = !facts.named || facts.world->settings.list_named_rooms,
                     .metadata = request.match},
          .options = json_or_nothing(request.options)};
}

class RoomUnderTest final : public script::TestedRoom {
 public:
  RoomUnderTest(const config::Settings& settings, server::RoomFacts facts,
                const script::RoomRequest& request)
      : settings_{&settings},
        facts_{std::move(facts)},
        public_world_{protocol::decode_world(facts_.world->encoded).value()},
        room_{server::RoomId{1}, facts_, opening_for_test(facts_, request), {}, services_} {
    room_.intervene([&](server::Simulation& game) { script_ = game.running_script(); });
    catch_up();
  }

  script::Script& script() override { return *script_; }
  [[nodiscard]] int tick_rate() const override { return public_world_.tick_rate; }

  void end_step() override {
    room_.intervene([&](server::Simulation&) { script_->end_step(); });
    catch_up();
  }

  void tick() override {
    ++ticks_;
    for (TestClient& each : clients_) {
      if (each.lapses && *each.lapses <= now()) unseat(each, {});
      if (each.member == nullptr) continue;
      each.session->add_input(each.held.take());
      send_packet(each);
    }
    room_.simulate(now());
    catch_up();
  }

  std::variant<sim::Value, Denial> command(const std::string& name, const sim::Value& value,
                                           const std::string& key) override {
    const server::CommandAnswer answer = room_.command({name, json_or_nothing(value), key});
    catch_up();
    if (const auto* refusal = std::get_if<server::Refusal>(&answer)) return denial_of(*refusal);
    return server::from_json(std::get<std::string>(answer));
  }

  std::variant<script::Entrant, Denial> join(const script::Applicant& applicant) override {
    const server::Profile profile = profile_of(applicant);
    std::optional<server::Refusal> refusal = find_lack_of_seats(profile.spectator);
    if (!refusal) refusal = room_.ask_to_join(profile);
    if (refusal) return denial_of(*refusal);

    TestClient& joiner = clients_.emplace_back();
    joiner.profile = profile;
    connect(joiner);
    const script::Entrant entrant{server::person_in(*joiner.member), joiner.session->self_id()};
    catch_up();
    if (entrant.person == script::kNoPerson) return ending_of(joiner).value();
    by_person_[entrant.person] = &joiner;
    return entrant;
  }

  void drop(Person person) override {
    disconnect(connected(person), {"dropped", "the test dropped the connection"});
    catch_up();
  }

  std::optional<Denial> resume(Person person) override {
    TestClient& returner = client_of(person);
    if (!returner.has_seat) return denial_of({server::Cause::kUnknownResume, "that seat is gone"});
    room_.drop(returner.profile.id);  // Its link must go before the session that it leads to.
    connect(returner);
    catch_up();
    return std::nullopt;
  }

  void leave(Person person) override {
    TestClient& leaver = client_of(person);
    if (!leaver.has_seat) throw std::runtime_error{leaver.profile.name + " has gone already"};
    unseat(leaver, {"left", "the player left"});
    catch_up();
  }

  void hold(Person person, const sim::Intent& intent) override {
    TestClient& holder = connected(person);
    holder.input = {intent.stick.x, intent.stick.y, intent.buttons,
                    static_cast<std::uint16_t>(intent.aim)};
    holder.held.set(holder.input);
  }

  void press(Person person, std::uint32_t button) override {
    TestClient& presser = connected(person);
    client::Input input = presser.input;
    for (const std::uint32_t buttons : {input.buttons & ~button, input.buttons | button}) {
      input.buttons = buttons;
      presser.held.set(input);
    }
    presser.held.set(presser.input);
  }

  void send(Person person, const std::string& name, const sim::Value& value) override {
    v1::ClientMessage message;
    message.mutable_custom()->set_name(name);
    protocol::write_value(value, *message.mutable_custom()->mutable_value());
    send_message(person, message);
  }

  void say(Person person, const std::string& text) override {
    v1::ClientMessage message;
    message.mutable_chat()->set_text(text);
    send_message(person, message);
  }

  void follow(Person person, std::uint32_t entity) override {
    v1::ClientMessage message;
    message.mutable_follow()->set_entity(entity);
    send_message(person, message);
  }

  sim::Table received(Person person, script::Received list) override {
    return client_of(person).received[static_cast<std::size_t>(list)];
  }

  sim::Table events() override { return events_; }

  void clear() override {
    for (TestClient& each : clients_) each.received = {};
    events_ = {};
    recorded_bytes_ = 0;
  }

  sim::Table view(Person person) override { return client_of(person).view(); }

  sim::Value seen(Person person, std::uint32_t entity) override {
    const TestClient& viewer = client_of(person);
    // Or a test that something is hidden would pass, whether or not it is.
    if (viewer.session->view().tick() == 0) {
      throw std::runtime_error{viewer.profile.name + " has had no snapshot yet; let time pass"};
    }
    const protocol::EntityState* found = viewer.session->view().find(entity);
    return found != nullptr ? viewer.describe(*found) : sim::Value{};
  }

  std::optional<Denial> ending(Person person) override { return ending_of(client_of(person)); }

 private:
  [[nodiscard]] server::Time now() const {
    return server::Time{std::chrono::hours{1}} +
           server::Duration{std::chrono::seconds{ticks_}} / public_world_.tick_rate;
  }

  static std::optional<Denial> ending_of(const TestClient& each) {
    const std::optional<client::Ending>& ended = each.session->ending();
    return ended ? std::optional{Denial{ended->code, ended->message}} : std::nullopt;
  }

  TestClient& client_of(Person person) {
    const auto found = by_person_.find(person);
    if (found == by_person_.end()) throw std::runtime_error{"that entity is not a player"};
    return *found->second;
  }

  TestClient& connected(Person person) {
    TestClient& found = client_of(person);
    if (const std::optional<Denial> why = ending_of(found)) {
      throw std::runtime_error{
          fmt::format("{} is not connected ({}: {})", found.profile.name, why->code, why->message)};
    }
    return found;
  }

  [[nodiscard]] server::Profile profile_of(const script::Applicant& applicant) const {
    if (clients_.size() == kMostTestClients) {
      throw std::runtime_error{
          fmt::format("a test's room takes {} joins at most", clients_.size())};
    }
    const std::size_t id = clients_.size() + 1;
    return {.id = server::PlayerId{id},
            .name = applicant.name.empty() ? fmt::format("Player {}", id) : applicant.name,
            .spectator = applicant.spectator,
            .user_id = applicant.user_id,
            .data = json_or_nothing(applicant.data),
            .options = json_or_nothing(applicant.options)};
  }

  [[nodiscard]] std::optional<server::Refusal> find_lack_of_seats(bool spectator) const {
    const config::WorldSettings& world = facts_.world->settings;
    const int most = spectator ? world.max_spectators : world.max_players;
    const auto is_rival = [&](const TestClient& each) {
      return each.has_seat && each.profile.spectator == spectator;
    };
    if (std::ranges::count_if(clients_, is_rival) < most) return std::nullopt;
    return server::Refusal{server::Cause::kRoomFull,
                           fmt::format("the room has reached worlds.{}.{} ({})", world.name,
                                       spectator ? "max_spectators" : "max_players", most)};
  }

  void connect(TestClient& each) {
    each.connection = server::ConnectionId{++connections_};
    each.member =
        &room_.connect(each.profile, each.connection, each.dial(public_world_, settings_->limits));
  }

  void disconnect(TestClient& each, const Denial& why) {
    each.session->end({why.code, why.message});
    each.member = nullptr;
    each.lapses = now() + server::from_seconds(settings_->sessions.grace_seconds);
    room_.drop(each.profile.id);
  }

  /// If their connection has ended already, that reason stands.
  void unseat(TestClient& each, const Denial& why) {
    each.session->end({why.code, why.message});
    each.member = nullptr;
    each.has_seat = false;
    each.lapses.reset();
    room_.remove(each.profile.id, why.code, now());
  }

  void send_message(Person person, const v1::ClientMessage& message) {
    TestClient& sender = connected(person);
    if (sender.session->send(message) != protocol::reliable::Status::kOk) {
      throw std::runtime_error{"the message is too large for a client to send"};
    }
    send_packet(sender);
    catch_up();
  }

  void send_packet(TestClient& sender) {
    sender.session->write_packet(now(), packet_);
    room_.receive(*sender.member, {reinterpret_cast<const char*>(packet_.data()), packet_.size()},
                  now());
  }

  /// Follows every step: clients get what is due to them, and the room gets the lobby's answers.
  void catch_up() {
    for (room_.publish(now()); !reports_.empty(); room_.publish(now())) {
      for (const server::Report& report : reports_.take_all()) answer(report);
    }
    for (TestClient& each : clients_) {
      recorded_bytes_ += each.record_messages(*facts_.world->listener);
    }
    if (recorded_bytes_ <= kMostRecordedBytes) return;
    clear();
    throw std::runtime_error{
        fmt::format("what was sent and emitted has passed {} MiB; call t:clear() now and then",
                    kMostRecordedBytes >> 20)};
  }

  void answer(const server::Report& report) {
    if (const auto* event = std::get_if<server::Event>(&report)) {
      sim::Table record =
          record_of({{"name", event->name}, {"value", server::from_json(event->data)}});
      recorded_bytes_ += record.weight();
      append_to(events_, std::move(record));
    } else if (const auto* kick = std::get_if<server::PlayerKicked>(&report)) {
      unseat(clients_.at(number(kick->player) - 1),
             denial_of({server::DisconnectReason::REASON_KICKED, kick->reason}));
    } else if (const auto* closed = std::get_if<server::RoomClosed>(&report)) {
      const Denial why = denial_of({server::DisconnectReason::REASON_ROOM_CLOSED, closed->reason});
      for (TestClient& each : clients_) unseat(each, why);
    } else if (const auto* cut = std::get_if<server::DropConnection>(&report)) {
      const bool has_no_space = cut->notice.reason == server::DisconnectReason::REASON_NO_SPACE;
      for (TestClient& each : clients_) {
        if (each.connection != cut->connection || each.member == nullptr) continue;
        has_no_space ? unseat(each, denial_of(cut->notice))
                     : disconnect(each, denial_of(cut->notice));
      }
    }
  }

  const config::Settings* settings_;
  server::RoomFacts facts_;
  protocol::WorldData public_world_;
  server::Metrics metrics_;
  server::Mailbox<server::Report> reports_;
  server::WorkerServices services_{settings_->limits, metrics_, reports_};
  std::deque<TestClient> clients_;  ///< By their ids, from 1.
  std::map<Person, TestClient*> by_person_;
  sim::Table events_;
  std::size_t recorded_bytes_ = 0;
  std::int64_t ticks_ = 0;
  std::uint64_t connections_ = 0;
  std::vector<std::uint8_t> packet_;  ///< Kept for its memory.
  script::Script* script_ = nullptr;
  server::Room room_;  ///< Last, since it refers to the rest.
};

}  // namespace

std::unique_ptr<script::TestedRoom> open_room_under_test(const config::Settings& settings,
                                                         const server::HostedWorld& world,
                                                         const script::RoomRequest& request,
                                                         script::Host& listener) {
  return std::make_unique<RoomUnderTest>(settings, facts_for_test(world, request, listener),
                                         request);
}

}  // namespace sidestep::cli
