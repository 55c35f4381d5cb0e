// As sim_calls.cpp, for the client.

#include <tuple>

#include "client/client.hpp"
#include "protocol/netcode/client.hpp"

namespace released {

using namespace sidestep;
using namespace sidestep::client;

auto play(const std::string& url, const Error& error) {
  const JoinOptions options{
      .world = "", .room = "", .name = "", .resume = "", .spectator = false, .join_key = ""};
  Client::join(url, options, Transport::kWebSocket).drop();
  Client client = Client::connect(url, read_seat(""), Transport::kUdp);
  client.send_input({.stick_x = 1, .stick_y = 1, .buttons = 1, .aim = 1, .shown_tick = 1});
  client.send("buy", sim::Table{});
  client.send(v1::ClientMessage{});
  std::ignore = protocol::read_value(client.poll().front().custom().value());
  client.leave();
  return std::tuple{client.seat().resume, client.ending()->code, client.ending()->message,
                    std::string{error.code()}};
}

auto draw(const Client& client, const protocol::EntityState& entity) {
  const protocol::View& view = client.view();
  return std::tuple{
      std::tuple{view.tick(), view.level(), view.origin(), view.elevation(), view.slots(),
                 view.changed(), view.find(1), client.world().game, client.map().bounds()},
      std::tuple{entity.place.corner, entity.place.facing, entity.stance.elevation,
                 entity.stance.aim, entity.status.health, entity.status.stage, entity.traits.size,
                 entity.traits.kind, entity.traits.name, entity.traits.properties},
      std::tuple{client.pose(entity.id), client.session().move_state(entity),
                 client.session().action_state(entity), client.session().planes({})}};
}

void bring_a_socket(const Seat& seat, const protocol::WorldData& world, Time now) {
  namespace netcode = protocol::netcode;
  Session session{Transport::kUdp, world};
  session.predict();
  session.add_input({}, now + session.input_interval());
  std::vector<std::uint8_t> packet;
  if (session.has_news(now)) session.write_packet(now, packet);

  netcode::Client link{seat.connect_token, now, [](const netcode::Address&, netcode::Bytes) {}};
  netcode::PacketBuffer buffer;
  link.update(now);
  if (link.state() == netcode::ClientState::kConnected) link.send(packet, now);
  session.read_packet(link.receive(link.server(), packet, now, buffer), now);
  if (session.take_messages().empty() && !link.ended()) link.disconnect();
}

}  // namespace released
