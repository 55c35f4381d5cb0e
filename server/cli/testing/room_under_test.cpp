#include "server/cli/testing/room_under_test.hpp"

#include <algorithm>
#include <deque>
#include <utility>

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
    world.script =
        std::make_shared<server::ScriptSource>(server::blank_script(world.settings.name));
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
                const script::RoomRequest& request, TestUsers& users)
      : settings_{&settings},
        users_{&users},
        facts_{std::move(facts)},
        public_world_{protocol::decode_world(facts_.world->encoded).value()},
        room_{server::RoomId{1}, facts_, opening_for_test(facts_, request), {}, services_} {
    room_.intervene([&](server::Simulation& game) {
      script_ = game.running_script();
      game.on_save_closed = [&users](const std::string& user_id, const sim::Table& save) {
        users.saves[user_id] = save;
      };
    });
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
      each.up.tick();
      each.down.tick();
      each.failures.tick();
      each.receive();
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

  std::variant<script::Entrant, Denial> join(const script::Applicant& applicant,
                                             const script::ClientRequest& client) override {
    if (client.save) check_given_save(applicant, *client.save);
    server::Profile profile{.name = applicant.name,
                            .spectator = applicant.spectator,
                            .user_id = applicant.user_id,
                            .data = json_or_nothing(applicant.data),
                            .options = json_or_nothing(applicant.options)};
    if (const std::optional<Denial> denial = hold_seat(profile)) return *denial;
    return enter(profile, client);
  }

  std::variant<script::Entrant, Denial> accept_transfer(Person person,
                                                        script::TestedRoom& target) override {
    TestClient& mover = transferring(person);
    auto& next = dynamic_cast<RoomUnderTest&>(target);
    check_destination(*mover.transfer, next);
    server::Profile profile{.name = mover.profile.name,
                            .user_id = mover.profile.user_id,
                            .data = mover.transfer->data,
                            .transferred = true};
    if (const std::optional<Denial> denial = next.hold_seat(profile)) {
      refuse_transfer(person, *denial);
      return *denial;
    }
    room_.move_out(mover.profile.id, {profile, next.facts_.world->settings.name, next.facts_.name});
    catch_up();
    unseat(mover, {"moved", "the game moved the player to another room"});
    catch_up();
    return next.enter(profile, {.delay_seconds = mover.delay_seconds});
  }

  void refuse_transfer(Person person, const Denial& why) override {
    TestClient& mover = transferring(person);
    mover.transfer.reset();
    room_.refuse_transfer(mover.profile.id, {why.code, why.message});
    catch_up();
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
    TestClient& reader = client_of(person);
    if (list == script::Received::kCorrections) {
      // Or a test that there were none would pass, whether or not there would be.
      if (!reader.delay_seconds) {
        throw std::runtime_error{reader.profile.name + " predicts nothing; join with a `delay`"};
      }
      reader.failures.hurry();
      reader.report_script_failures(*facts_.world->listener);
    }
    return reader.received[static_cast<std::size_t>(list)];
  }

  sim::Table events() override { return events_; }
  sim::Table transfers() override { return transfers_; }

  void clear() override {
    for (TestClient& each : clients_) each.received = {};
    events_ = {};
    transfers_ = {};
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

  TestClient& transferring(Person person) {
    TestClient& found = client_of(person);
    if (found.transfer) return found;
    throw std::runtime_error{found.profile.name + " has no transfer that waits for an answer"};
  }

  void check_destination(const server::TransferAsked& asked, const RoomUnderTest& next) const {
    const std::string& world = asked.world.empty() ? facts_.world->settings.name : asked.world;
    if (world != next.facts_.world->settings.name) {
      throw std::runtime_error{"the transfer is to the world " + world};
    }
    if (!asked.room.empty() && asked.room != next.facts_.name) {
      throw std::runtime_error{"the transfer is to the room " + asked.room};
    }
    if (&next == this) throw std::runtime_error{"the player is there already"};
  }

  void check_given_save(const script::Applicant& applicant, const sim::Table& save) const {
    const config::WorldSettings& world = facts_.world->settings;
    if (!world.has_saves()) {
      throw std::runtime_error{
          fmt::format("this world has no saves; set saves = true in [worlds.{}]", world.name)};
    }
    if (applicant.spectator) throw std::runtime_error{"only a player has a save"};
    if (const std::int64_t most = settings_->limits.script.save_bytes;
        std::cmp_greater(save.weight(), most)) {
      throw std::runtime_error{fmt::format("the save is larger than limits.save_bytes ({})", most)};
    }
  }

  /// Fills in what a lobby would, and says why they may not come, if they may not.
  std::optional<Denial> hold_seat(server::Profile& profile) {
    if (clients_.size() == kMostTestClients) {
      throw std::runtime_error{
          fmt::format("a test's room takes {} joins at most", clients_.size())};
    }
    profile.id = server::PlayerId{clients_.size() + 1};
    if (profile.name.empty()) profile.name = fmt::format("Player {}", number(profile.id));
    profile.holds_save = facts_.world->settings.has_saves() && !profile.spectator;
    if (profile.holds_save && profile.user_id.empty()) {
      profile.user_id = fmt::format("guest:{}", ++users_->guests);
    }
    std::optional<server::Refusal> refusal = find_lack_of_seats(profile);
    if (!refusal) refusal = room_.ask_to_join(profile);
    return refusal ? std::optional{denial_of(*refusal)} : std::nullopt;
  }

  std::variant<script::Entrant, Denial> enter(const server::Profile& profile,
                                              const script::ClientRequest& client) {
    std::function<void()>* displace =
        has_one_seat(profile) ? &users_->displacers[profile.user_id] : nullptr;
    if (displace != nullptr && *displace) (*displace)();

    TestClient& joiner = clients_.emplace_back();
    joiner.profile = profile;
    joiner.delay_seconds = client.delay_seconds;
    if (profile.holds_save)
      joiner.profile.save = client.save.value_or(users_->saves[profile.user_id]);
    if (displace != nullptr) {
      *displace = [this, &joiner] {
        if (joiner.has_seat) unseat(joiner, {"displaced", "the same user has joined again"});
        catch_up();
      };
    }
    connect(joiner);
    const script::Entrant entrant{server::person_in(*joiner.member), joiner.session->self_id()};
    catch_up();
    if (entrant.person == script::kNoPerson) return ending_of(joiner).value();
    by_person_[entrant.person] = &joiner;
    return entrant;
  }

  [[nodiscard]] bool has_one_seat(const server::Profile& profile) const {
    return facts_.world->settings.one_seat_per_user && !profile.spectator &&
           !profile.user_id.empty();
  }

  [[nodiscard]] std::optional<server::Refusal> find_lack_of_seats(
      const server::Profile& profile) const {
    const bool spectator = profile.spectator;
    const config::WorldSettings& world = facts_.world->settings;
    const int most = spectator ? world.max_spectators : world.max_players;
    const auto is_rival = [&](const TestClient& each) {
      const bool is_own = has_one_seat(profile) && each.profile.user_id == profile.user_id;
      return each.has_seat && each.profile.spectator == spectator && !is_own;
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
    // The welcome says who they are.
    each.down.hurry();
    each.receive();
  }

  void disconnect(TestClient& each, const Denial& why) {
    each.end(why);
    each.member = nullptr;
    each.lapses = now() + server::from_seconds(settings_->sessions.grace_seconds);
    room_.drop(each.profile.id);
  }

  /// If their connection has ended already, that reason stands.
  void unseat(TestClient& each, const Denial& why) {
    each.end(why);
    each.member = nullptr;
    each.has_seat = false;
    each.lapses.reset();
    each.transfer.reset();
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
    sender.up.add({reinterpret_cast<const char*>(packet_.data()), packet_.size()});
    sender.up.deliver(
        [&](std::string_view packet) { room_.receive(*sender.member, packet, now()); });
  }

  /// Follows every step: clients get what is due to them, and the room gets the lobby's answers.
  void catch_up() {
    for (room_.publish({}, now()); !reports_.empty(); room_.publish({}, now())) {
      for (const server::Report& report : reports_.take_all()) answer(report);
    }
    for (TestClient& each : clients_) {
      recorded_bytes_ += each.record_messages(*facts_.world->listener);
      each.report_script_failures(*facts_.world->listener);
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
    } else if (const auto* asked = std::get_if<server::TransferAsked>(&report)) {
      note_transfer(*asked);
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

  void note_transfer(const server::TransferAsked& asked) {
    TestClient& mover = clients_.at(number(asked.player) - 1);
    mover.transfer = asked;
    sim::Table record = script::to_table(
        {asked.world, asked.room, server::from_exact_json(asked.data).value_or(sim::Value{})});
    record.set("player", std::int64_t{mover.session->self_id()});
    recorded_bytes_ += record.weight();
    append_to(transfers_, std::move(record));
  }

  const config::Settings* settings_;
  TestUsers* users_;
  server::RoomFacts facts_;
  protocol::WorldData public_world_;
  server::Metrics metrics_;
  server::Mailbox<server::Report> reports_;
  server::WorkerServices services_{settings_->limits, metrics_, reports_};
  std::deque<TestClient> clients_;  ///< By their ids, from 1.
  std::map<Person, TestClient*> by_person_;
  sim::Table events_;
  sim::Table transfers_;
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
                                                         script::Host& listener, TestUsers& users) {
  return std::make_unique<RoomUnderTest>(settings, facts_for_test(world, request, listener),
                                         request, users);
}

}  // namespace sidestep::cli
