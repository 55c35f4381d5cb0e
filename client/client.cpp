#include "client/client.hpp"

#include <utility>

#include "client/core/pacer.hpp"
#include "client/native/connection.hpp"
#include "client/native/transfer.hpp"

namespace sidestep::client {
namespace {

constexpr Duration kUpdateInterval = std::chrono::milliseconds{10};
constexpr Duration kLeaveTime = std::chrono::seconds{2};

void throw_error(const Error& error) { throw Error{error}; }

}  // namespace

struct Client::State {
  State(std::string_view url, Transport kind) : booking{std::string{url}}, transport{kind} {}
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
      follow_transfer(now);
      if (now >= deadline || (connection->closed() && !transfer) || done()) return;
      io.run_one(std::min(deadline, now + kUpdateInterval));
    }
  }

  std::unique_ptr<Connection> open(const Seat& seat, const protocol::WorldData& world) {
    auto opened = std::make_unique<Connection>(io, seat, transport, world);
    opened->session().predict();
    return opened;
  }

  void connect(Seat seat) {
    booking.seat = std::move(seat);
    std::optional<protocol::WorldData> world;
    lobbies.at(booking.url)
        .fetch_world(booking.seat.map_hash, [&](const auto& given) { world = given; }, throw_error);
    wait_for(world);
    connection = open(booking.seat, *world);
    run_until(Time::max(), [&] { return connection->joined(); });
    if (!connection->joined()) throw Error{ending()->code, ending()->message};
    connection->session().pacer().start(clock_now());
  }

  void follow_transfer(Time now) {
    const std::optional<Ending>& ended = connection->session().ending();
    if (!is_move(ended) || !follows_transfers || transfer_failure) return;
    if (!transfer) transfer.emplace(lobbies, booking, *ended, now);
    try {
      if (next) return settle(now);
      if (const auto world = transfer->poll(now)) next = open(transfer->booking().seat, *world);
    } catch (const Error& error) {
      abandon_transfer({error.code(), error.what()});
    }
  }

  void settle(Time now) {
    next->update(now);
    if (next->joined()) {
      // The game first has to take what the old room said.
      if (!connection->joined() || !connection->session().has_messages()) arrive(now);
    } else if (next->session().ending()) {
      transfer->retry(*next->session().ending(), now);
      next.reset();
    }
  }

  void arrive(Time now) {
    booking = transfer->booking();
    transfer.reset();
    connection = std::move(next);
    connection->session().pacer().start(now);
    ++moves;
    // The new room may have sent the player on already, which the game must not see as the end.
    const std::optional<Ending>& ended = connection->session().ending();
    if (is_move(ended)) transfer.emplace(lobbies, booking, *ended, now);
  }

  void abandon_transfer(Ending why) {
    if (!transfer) return;
    transfer.reset();
    next.reset();
    transfer_failure = std::move(why);
  }

  [[nodiscard]] const std::optional<Ending>& ending() const {
    return transfer || transfer_failure ? transfer_failure : connection->session().ending();
  }

  void leave() {
    if (!connection) return;
    const Time deadline = clock_now() + kLeaveTime;
    // Only a connection can give up the seat that waits in the next room.
    run_until(deadline, [&] {
      if (transfer) connection->session().take_messages();
      return !transfer && !connection->session().sending();
    });
    abandon_transfer({"left", "the player left"});
    connection->leave();
    run_until(deadline, [] { return false; });
    connection->drop();
  }

  Io io;
  Lobbies lobbies{io};
  Booking booking;
  Transport transport;
  std::unique_ptr<Connection> connection;

  bool follows_transfers = true;
  std::optional<Transfer> transfer;
  std::unique_ptr<Connection> next;  ///< To the transfer's room, until it takes over.
  std::optional<Ending> transfer_failure;
  int moves = 0;
};

Client Client::join(std::string_view url, const JoinOptions& options, Transport transport) {
  auto state = std::make_unique<State>(url, transport);
  std::optional<Seat> seat;
  state->lobbies.at(url).join(options, [&](const Seat& given) { seat = given; }, throw_error);
  state->wait_for(seat);
  state->connect(std::move(*seat));
  return Client{std::move(state)};
}

Client Client::connect(std::string_view url, Seat seat, Transport transport) {
  auto state = std::make_unique<State>(url, transport);
  state->connect(std::move(seat));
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
  if (moving()) return session().last_applied_input();
  const std::uint32_t sequence = state_->connection->session().add_input(input, now);
  state_->connection->flush(now);
  return sequence;
}

void Client::send(const v1::ClientMessage& message) {
  using protocol::reliable::Status;
  if (moving()) return;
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

void Client::set_follows_transfers(bool follows) {
  state_->follows_transfers = follows;
  if (!follows && moving()) state_->abandon_transfer(*session().ending());
}

void Client::leave() { state_->leave(); }

void Client::drop() {
  state_->abandon_transfer({"dropped", "the connection was dropped on purpose"});
  state_->connection->drop();
}

const Seat& Client::seat() const { return state_->booking.seat; }
bool Client::moving() const { return state_->transfer.has_value(); }
int Client::moves() const { return state_->moves; }
const std::optional<Ending>& Client::ending() const { return state_->ending(); }
const Session& Client::session() const { return state_->connection->session(); }

}  // namespace sidestep::client
