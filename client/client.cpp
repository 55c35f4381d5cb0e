#include "client/client.hpp"

#include "client/core/pacer.hpp"
#include "client/native/connection.hpp"
#include "client/native/lobby.hpp"

namespace sidestep::client {
namespace {

constexpr Duration kUpdateInterval = std::chrono::milliseconds{10};
constexpr Duration kLeaveTime = std::chrono::seconds{2};

void throw_error(const Error& error) { throw Error{error}; }

}  // namespace

struct Client::State {
  explicit State(std::string_view url) : lobby{io, url} {}
  ~State() { leave(); }

  template <class Value>
  void wait_for(const std::optional<Value>& answer) {
    while (!answer) io.run_one(clock_now() + kUpdateInterval);
  }

  template <class Done>
  void run_until(Time deadline, Done done) {
    while (true) {
      io.run_ready(clock_now() + kUpdateInterval);
      const Time now = clock_now();
      connection->update(now);
      if (now >= deadline || connection->closed() || done()) return;
      io.run_one(std::min(deadline, now + kUpdateInterval));
    }
  }

  void connect(Transport transport) {
    wait_for(seat);
    std::optional<protocol::WorldData> world;
    lobby.fetch_world(seat->map_hash, [&](const auto& given) { world = given; }, throw_error);
    wait_for(world);
    connection.emplace(io, *seat, transport, *world);
    connection->session().predict();
    run_until(Time::max(), [&] { return connection->joined(); });
    if (!connection->joined()) {
      const Ending& ending = *connection->session().ending();
      throw Error{ending.code, ending.message};
    }
    connection->session().pacer().start(clock_now());
  }

  void leave() {
    if (!connection) return;
    const Time deadline = clock_now() + kLeaveTime;
    run_until(deadline, [&] { return !connection->session().sending(); });
    connection->leave();
    run_until(deadline, [] { return false; });
    connection->drop();
  }

  Io io;
  Lobby lobby;
  std::optional<Seat> seat;
  std::optional<Connection> connection;
};

Client Client::join(std::string_view url, const JoinOptions& options, Transport transport) {
  auto state = std::make_unique<State>(url);
  state->lobby.join(options, [&](const Seat& seat) { state->seat = seat; }, throw_error);
  state->connect(transport);
  return Client{std::move(state)};
}

Client Client::connect(std::string_view url, Seat seat, Transport transport) {
  auto state = std::make_unique<State>(url);
  state->seat = std::move(seat);
  state->connect(transport);
  return Client{std::move(state)};
}

Client::Client(std::unique_ptr<State> state) : state_{std::move(state)} {}
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;
Client::~Client() = default;

std::vector<v1::ServerMessage> Client::poll(Duration wait) {
  const std::uint32_t tick = view().tick();
  state_->run_until(clock_now() + wait,
                    [&] { return session().has_messages() || view().tick() != tick; });
  return state_->connection->session().take_messages();
}

Time Client::next_input_at() const { return state_->connection->session().pacer().due(); }

std::uint32_t Client::send_input(const Input& input) {
  const Time now = clock_now();
  state_->connection->session().pacer().advance(now);
  const std::uint32_t sequence = state_->connection->session().add_input(input, now);
  state_->connection->flush(now);
  return sequence;
}

void Client::send(const v1::ClientMessage& message) {
  using protocol::reliable::Status;
  const Status status = state_->connection->session().send(message);
  if (status == Status::kTooLarge) {
    throw Error{"message_too_large", "a message may hold at most 64 KiB"};
  }
  if (status == Status::kQueueFull) {
    throw Error{"queue_full", "256 KiB of messages are still waiting to reach the server"};
  }
}

void Client::send(const std::string& name, const sim::Value& value) {
  if (const std::optional<std::string> fault = protocol::find_message_fault(name, value)) {
    throw Error{"bad_message", *fault};
  }
  v1::ClientMessage message;
  message.mutable_custom()->set_name(name);
  protocol::write_value(value, *message.mutable_custom()->mutable_value());
  send(message);
}

std::optional<sim::Pose> Client::pose(std::uint32_t entity) const {
  return session().pose(entity, clock_now());
}

void Client::say(const std::string& text) {
  v1::ClientMessage message;
  message.mutable_chat()->set_text(text);
  send(message);
}

void Client::follow(std::uint32_t entity) {
  v1::ClientMessage message;
  message.mutable_follow()->set_entity(entity);
  send(message);
}

void Client::leave() { state_->leave(); }
void Client::drop() { state_->connection->drop(); }
const Seat& Client::seat() const { return *state_->seat; }
const Session& Client::session() const { return state_->connection->session(); }

}  // namespace sidestep::client
