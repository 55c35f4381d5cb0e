#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/native/session.hpp"

namespace sidestep::test {

/// Speaks to a session in packets that the test writes out. The map is three tiles of 32 pixels in
/// a row, the middle one a wall on the first of two levels, and a tick is 50 ms.
struct ScriptedServer {
  explicit ScriptedServer(client::Transport transport) : session{transport, world} {}

  ScriptedServer(client::Transport transport, const sim::Game& other)
      : world{*protocol::decode_world(
            protocol::encode_world({std::make_shared<sim::Game>(other), 20, {640, 480}}))},
        session{transport, world} {}

  static v1::ServerPacket snapshot(std::uint32_t tick) {
    v1::ServerPacket packet;
    packet.mutable_snapshot()->set_tick(tick);
    return packet;
  }

  static v1::ServerPacket tile_change(std::uint32_t tick, int column, std::uint32_t kind) {
    v1::ServerPacket packet;
    v1::TileChanges& changes = *packet.add_messages()->mutable_tile_changes();
    changes.set_tick(tick);
    changes.add_columns(column);
    changes.add_rows(0);
    changes.add_kinds(kind);
    return packet;
  }

  client::Session::Read say(const v1::ServerPacket& packet) {
    const std::string bytes = packet.SerializeAsString();
    return session.read_packet(std::vector<std::uint8_t>{bytes.begin(), bytes.end()}, now);
  }

  v1::ClientPacket hear() {
    std::vector<std::uint8_t> bytes;
    session.write_packet(now, bytes);
    v1::ClientPacket packet;
    packet.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
    return packet;
  }

  static std::shared_ptr<sim::Game> game() {
    sim::TileMap map{.columns = 3, .rows = 1, .kinds = {{}, {.solid = true}}, .cells = {0, 1, 0}};
    sim::Game game = sim::game_of(std::make_shared<sim::TileMap>(map));
    map.cells = {0, 0, 0};
    game.levels.push_back({"open", std::make_shared<sim::TileMap>(map)});
    return std::make_shared<sim::Game>(game);
  }

  protocol::WorldData world{.game = game(), .tick_rate = 20};
  client::Session session;
  client::Time now;
};

}  // namespace sidestep::test
