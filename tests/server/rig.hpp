#pragma once

#include <deque>
#include <list>

#include "client/bots/referee.hpp"
#include "client/native/session.hpp"
#include "protocol/netcode/client.hpp"
#include "server/journal/recovery.hpp"
#include "server/transport/udp/udp_transport.hpp"
#include "server/transport/websocket/websocket_transport.hpp"
#include "server/workers/helper_pool.hpp"
#include "server/workers/worker.hpp"
#include "tests/server/fake_threads.hpp"
#include "tests/support/lossy_link.hpp"

namespace sidestep::server {

/// 32-pixel tiles with nothing on them. Kind 1 is a wall. Players start at `spawn`, if there is
/// one.
std::shared_ptr<sim::TileMap> open_field(int columns, int rows,
                                         std::optional<sim::Point> spawn = {});

/// 24-pixel players at 4 pixels a tick, who see 320 by 320 pixels.
config::WorldSettings field_settings(const std::string& name = "field");

/// A game of one level, with the player that the settings describe.
HostedWorld host_world(const config::WorldSettings& settings,
                       std::shared_ptr<const sim::TileMap> map);

/// The same world, with this Lua script.
HostedWorld with_script(const HostedWorld& plain, const std::string& text);

/// A slow machine does not make a script fail under these.
inline config::Settings patient_settings() { return {.limits = {.script = {.seconds = 600}}}; }

/// A new SQLite database, which lasts while the connector or a copy of it does.
Connector database_in_memory();

/// A WebSocket whose peer is the test.
struct FakeSocket final : WebSocket {
  void send(std::string_view frame, WebSocketBatch*) override {
    if (close_code == 0) frames.emplace_back(frame);
  }
  void fetch(WebSocketBatch*) override { is_fetched = true; }
  bool read(const Take& take) override;
  [[nodiscard]] std::size_t queued_bytes() const override;
  void close(std::uint16_t code, std::string_view, std::string_view last_message) override {
    send(last_message, nullptr);
    close_code = code;
  }
  void attend() override {}

  std::deque<std::string> frames;
  std::deque<std::string> incoming;
  bool is_fetched = false;
  int close_code = 0;
};

/// A real client session, on the far side of a pretend network.
struct Guest {
  Guest(client::Transport transport, const Grant& grant, const test::LinkConditions& conditions,
        std::uint64_t seed);

  [[nodiscard]] sim::Point corner() const { return session.self()->place.corner; }
  [[nodiscard]] std::string ending() const {
    return session.ending() ? session.ending()->code : "";
  }
  /// The text of each chat line, and the code of each refusal, heard so far.
  [[nodiscard]] std::vector<std::string> chats() const;
  [[nodiscard]] std::vector<std::string> refusals() const;
  /// Each custom message, as "NAME JSON".
  [[nodiscard]] std::vector<std::string> customs() const;
  void say(const std::string& text);
  /// Sends a custom message to the script.
  void tell_script(const std::string& name);
  /// The frames that it finishes reading in one tick.
  std::vector<std::string> take_frames();

  PlayerId player;
  RoomId room;
  std::string resume;
  client::Session session;
  std::vector<v1::ServerMessage> messages;
  int malformed = 0;
  std::optional<client::Referee> referee;  ///< If there is one, it is shown each packet.

  /// Is given each ServerPacket that arrives, even a datagram that is not then read.
  std::function<void(std::string_view)> wiretap;

  client::Input input;
  int inputs_per_tick = 1;
  bool reads = true;
  std::size_t read_bytes_per_tick = 0;  ///< Over WebSocket; 0 is no limit.
  std::size_t bytes_of_frame_read = 0;
  bool writes = true;
  bool breaks_its_room = false;  ///< The next datagram that is sent to it throws.

  netcode::Address address;
  std::optional<netcode::Client> udp;
  test::LossyLink up;
  test::LossyLink down;
  std::shared_ptr<FakeSocket> socket;
  ConnectionId connection{};
};

struct RecoveredRoom {
  RoomFacts facts;
  SavedRoom saved;
};

enum class Recovering { kAtOnce, kByHand };

/// The whole server but for its sockets, threads and clock, with one worker.
class Rig final : DatagramSink {
 public:
  /// With a database or a disk, it recovers the rooms that are there, and keeps all its rooms. With
  /// only a disk, its store is a new one.
  explicit Rig(std::vector<HostedWorld> worlds, config::Settings settings = {},
               std::uint64_t seed = 1, Disk* disk = nullptr,
               Recovering recovering = Recovering::kAtOnce, Connector database = {});
  /// One world, on a field of 64 by 64 tiles.
  explicit Rig(const config::Settings& settings = {});

  /// Runs for as long as the room's script takes to answer.
  JoinAnswer ask(const JoinRequest& request = {});
  /// Throws if the lobby refuses.
  Grant reserve(const JoinRequest& request = {});
  /// The refusal's code, or "granted".
  std::string try_join(const JoinRequest& request = {});
  /// Starts to connect.
  Guest& dial(const Grant& grant, client::Transport transport,
              const test::LinkConditions& conditions = {});
  /// Reserves, dials, and runs until the guest has its first snapshot.
  Guest& join(client::Transport transport = client::Transport::kUdp,
              const JoinRequest& request = {}, const test::LinkConditions& conditions = {});

  /// Runs everything for so many thirtieths of a second.
  void run(int ticks);
  /// Gives the rooms that are being recovered so many turns between them, of one step each.
  void recover(int turns);
  /// The name and the data of each event that has been committed to the store, in order. The
  /// settings must have a webhook.
  [[nodiscard]] std::vector<std::string> stored_events();
  /// As at the end of a drain. False if a room was not saved.
  bool stop();
  /// Time passes, and nobody notices.
  void stall(Duration length) { now += length; }
  /// As if it had come from that address.
  void receive_datagram(const netcode::Address& from, netcode::Bytes datagram) {
    udp.receive({from}, datagram, now, *this);
  }
  /// Sends bytes as a packet of this guest's.
  void inject(Guest& guest, std::string_view packet);

  [[nodiscard]] const Room& room_of(const Guest& guest) const { return *worker_.find(guest.room); }
  /// For setting a scene between ticks, in ways that no script may.
  [[nodiscard]] sim::World& world_of(const Guest& guest) {
    return const_cast<sim::World&>(room_of(guest).world());
  }
  /// The guest's entity, as the server has it.
  [[nodiscard]] const sim::Entity& entity_of(const Guest& guest) const;
  [[nodiscard]] const Room* find(RoomId room) const { return worker_.find(room); }

  Metrics metrics;
  config::Settings settings;
  Time now{std::chrono::hours{1}};
  PacketPorts ports{std::shared_ptr<DatagramSink>{static_cast<DatagramSink*>(this), [](auto*) {}}};
  FakeThreads threads{now, ports};
  /// Real threads. Null unless `server.room_threads` asks for some.
  std::unique_ptr<HelperPool> helpers =
      settings.server.room_threads > 1
          ? std::make_unique<HelperPool>(settings.server.room_threads - 1,
                                         [this](Metrics&) { return ports; })
          : nullptr;
  std::optional<Store> store;
  bool store_runs = true;
  // Whether `run` has the I/O thread read their reports.
  bool hears_store = true;
  bool hears_worker = true;
  std::optional<JournalWriter> writer;
  bool writer_runs = true;
  std::optional<Recovery> recovery;
  std::vector<RecoveredRoom> recovered;

 private:
  void send(const UdpPath& path, netcode::Bytes datagram) override;
  void flush() override {}
  void run_worker();
  void run_store();
  void run_guest(Guest& guest);

  std::uint64_t seed_;
  std::uint16_t dialled_ = 0;
  WorkerChannel channel_;
  Worker worker_;

 public:
  Lobby lobby;
  ConnectionRouter router;
  UdpTransport udp{{settings, router, metrics}, now};
  WebSocketTransport websockets{{settings, router, metrics}};
  std::list<Guest> guests;
};

}  // namespace sidestep::server
