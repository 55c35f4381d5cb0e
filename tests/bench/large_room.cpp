// How long one room of 10,000 takes to capture, build and seal its snapshots, on one thread and on
// two. Its clients are real sessions in this process, and no datagram reaches the kernel.

#include <benchmark/benchmark.h>

#include <deque>

#include "client/bots/tactics.hpp"
#include "server/rooms/room.hpp"
#include "server/transport/udp/udp_transport.hpp"
#include "server/workers/helper_pool.hpp"
#include "tests/bench/arena_world.hpp"

namespace sidestep::server {
namespace {

constexpr netcode::Key kKey{1};

struct Player {
  Player(const protocol::WorldData& world, std::uint32_t number)
      : session{client::Transport::kUdp, world}, tactics{number, client::BotBehaviour::kWander} {
    session.skim(/*needs_origin=*/false);
  }

  client::Session session;
  client::Tactics tactics;
  netcode::Opener opener{kKey, 0};
  Member* member = nullptr;
};

/// Keeps one thread's datagrams, end to end, until they are delivered.
struct KeptDatagrams final : DatagramSink {
  void send(const UdpPath& path, netcode::Bytes datagram) override {
    index.emplace_back(path.peer.port(), datagram.size());
    bytes.insert(bytes.end(), datagram.begin(), datagram.end());
  }
  void flush() override {}

  void deliver(std::deque<Player>& players, Time now) {
    netcode::PacketBuffer plain;
    for (const std::uint8_t* next = bytes.data(); const auto& [number, size] : index) {
      const netcode::Opened opened =
          players[number].opener.open({std::exchange(next, next + size), size}, plain);
      const auto& packet = std::get<netcode::Packet>(opened);
      if (packet.type != netcode::PacketType::kPayload) continue;
      players[number].session.read_packet(packet.body, now);
    }
    index.clear();
    bytes.clear();
  }

  std::vector<std::pair<std::uint16_t, std::size_t>> index;
  std::vector<std::uint8_t> bytes;
};

class LargeRoom {
 public:
  explicit LargeRoom(std::uint16_t count) {
    const protocol::WorldData world = *protocol::decode_world(arena_.hosted->encoded);
    for (std::uint16_t number = 0; number < count; ++number) {
      auto link = make_udp_link({netcode::Address::v4({}, number)}, {kKey, 0}, services_.limits);
      link->open(own_);
      const Profile profile{PlayerId{number + 1U}, "bot-" + std::to_string(number + 1)};
      players_.emplace_back(world, number + 1).member =
          &room_.connect(profile, ConnectionId{number + 1U}, std::move(link));
    }
  }

  /// Gives how long the snapshots took, in seconds.
  double tick(bool has_helper) {
    now_ += std::chrono::nanoseconds{33'333'334};
    for (Player& player : players_) {
      player.session.add_input(player.tactics.next(player.session));
      player.session.write_packet(now_, packet_);
      room_.receive(*player.member, {reinterpret_cast<const char*>(packet_.data()), packet_.size()},
                    now_);
    }
    room_.simulate(now_);
    const Time start = Time::clock::now();
    room_.publish({own_, has_helper ? &helpers_ : nullptr}, now_);
    const Duration took = Time::clock::now() - start;
    for (const auto& kept : kept_) kept->deliver(players_, now_);
    return to_seconds(took);
  }

  [[nodiscard]] bool are_all_up_to_date() const {
    return std::ranges::all_of(players_, [&](const Player& player) {
      return !player.session.ending() && player.session.view().tick() == room_.tick();
    });
  }

 private:
  ArenaWorld arena_;
  Metrics metrics_;
  Mailbox<Report> reports_;
  WorkerServices services_{arena_.settings.limits, metrics_, reports_};
  std::array<std::shared_ptr<KeptDatagrams>, 2> kept_{std::make_shared<KeptDatagrams>(),
                                                      std::make_shared<KeptDatagrams>()};
  LinkOutputs own_{{kept_[0]}, &metrics_};
  HelperPool helpers_{1, [this](Metrics&) { return PacketPorts{kept_[1]}; }};
  Room room_{RoomId{1}, {"arena", false, 1, arena_.hosted}, Opening{}, {}, services_};
  std::deque<Player> players_;
  std::vector<std::uint8_t> packet_;
  Time now_{std::chrono::hours{1}};
};

// The two take turns, since the machine's speed drifts.
void large_room(benchmark::State& state) {
  LargeRoom room{static_cast<std::uint16_t>(state.range(0))};
  for (int warming = 0; warming < 60; ++warming) room.tick(/*has_helper=*/true);
  std::array<double, 2> seconds{};
  for ([[maybe_unused]] auto iteration : state) {
    for (const bool has_helper : {false, true}) seconds[has_helper] += room.tick(has_helper);
  }
  if (!room.are_all_up_to_date()) state.SkipWithError("a client was left behind");
  state.counters["one_thread_ms"] = {1000 * seconds[0], benchmark::Counter::kAvgIterations};
  state.counters["two_threads_ms"] = {1000 * seconds[1], benchmark::Counter::kAvgIterations};
}

BENCHMARK(large_room)->Arg(10'000)->Iterations(50);

}  // namespace
}  // namespace sidestep::server
