#include <gtest/gtest.h>

#include <optional>
#include <set>
#include <vector>

#include "protocol/netcode/client.hpp"
#include "protocol/netcode/gate.hpp"
#include "tests/support/lossy_link.hpp"

namespace sidestep::protocol::netcode {
namespace {

using namespace std::chrono_literals;

class NetcodeHandshake : public testing::Test {
 protected:
  using Datagram = std::vector<std::uint8_t>;

  static Address host(std::uint16_t port) { return Address::v4({127, 0, 0, 1}, port); }
  static Datagram copy(Bytes bytes) { return {bytes.begin(), bytes.end()}; }
  static Datagram request(const ConnectToken& token) { return copy(write_request(token.request)); }
  static Datagram response(const ConnectToken& token, Bytes challenge) {
    PacketBuffer out;
    return copy(seal_packet({PacketType::kResponse, 0, challenge}, token.terms.client_to_server,
                            kProtocolId, out));
  }

  [[nodiscard]] Gate make_gate(const GateSettings& settings = {}) const {
    return {settings, now, std::chrono::system_clock::time_point{1'700'000'000s}};
  }
  ConnectToken issue() { return *read_connect_token(gate.issue(invitation, now)); }

  std::optional<Drop> drop_of(const Address& from, Bytes datagram) {
    const Gate::Outcome outcome = gate.receive(from, datagram, now);
    return outcome.index() == 0 ? std::optional{std::get<Drop>(outcome)} : std::nullopt;
  }

  /// Its body is valid until the next call.
  Packet open_reply(const Gate::Outcome& outcome, const ConnectToken& token) {
    return std::get<Packet>(open_packet(std::get<Reply>(outcome).datagram,
                                        token.terms.server_to_client, kProtocolId, reply_body));
  }
  Datagram challenge(const Address& from, const ConnectToken& token) {
    return copy(open_reply(gate.receive(from, request(token), now), token).body);
  }
  Connection connect(const Address& from, const ConnectToken& token) {
    return std::get<Connection>(gate.receive(from, response(token, challenge(from, token)), now));
  }

  Time now{1h};
  Invitation invitation{.addresses = {host(7777)}, .user_data = {4, 2}, .timeout = 5s};
  Gate gate = make_gate();
  PacketBuffer reply_body{};
};

using NetcodeGate = NetcodeHandshake;

TEST_F(NetcodeGate, IssuesTokensThatShareNothing) {
  gate = make_gate({.max_pending = 1});
  const ConnectToken first = issue();
  const ConnectToken second = issue();
  EXPECT_EQ(first.created_at, 1'700'000'000U);
  EXPECT_EQ(first.request.expires_at, 1'700'000'030U);
  EXPECT_EQ(first.terms.timeout_seconds, 5);
  EXPECT_EQ(first.terms.addresses, invitation.addresses);
  EXPECT_NE(first.request.nonce, second.request.nonce);
  EXPECT_EQ((std::set{first.terms.client_to_server, first.terms.server_to_client,
                      second.terms.client_to_server, second.terms.server_to_client})
                .size(),
            4U);
  const Connection connection = connect(host(1), first);
  EXPECT_EQ(connection.user_data, invitation.user_data);
  EXPECT_NE(connection.client_id, connect(host(2), second).client_id);
  EXPECT_EQ(drop_of(host(3), request(issue())), std::nullopt) << "no handshake is still pending";
}

TEST_F(NetcodeGate, RepliesAreSmallerThanRequestsAndNeverRepeatANonce) {
  gate = make_gate({.max_pending = 2});
  const ConnectToken token = issue();
  for (std::uint8_t i = 0; i < 3; ++i) {
    const Gate::Outcome outcome = gate.receive(host(1), request(token), now);
    EXPECT_EQ(std::get<Reply>(outcome).datagram.size(), 333U);
    const Packet packet = open_reply(outcome, token);
    EXPECT_EQ(packet.type, PacketType::kChallenge);
    EXPECT_EQ(packet.sequence, (std::uint64_t{1} << 63) + i);
    EXPECT_EQ(packet.body[0], i);
  }
  // The three have taken one of the two places.
  EXPECT_EQ(drop_of(Address::v4({192, 0, 2, 1}, 1), request(issue())), std::nullopt);
  EXPECT_EQ(drop_of(Address::v4({192, 0, 2, 2}, 1), request(issue())), Drop::kTooManyHandshakes);
}

TEST_F(NetcodeGate, DropsAlteredRequestsAndRemembersNothing) {
  gate = make_gate({.max_pending = 1, .max_history = 1});
  const std::pair<std::size_t, Drop> rows[] = {
      {0, Drop::kMalformed},     {12, Drop::kWrongVersion}, {14, Drop::kWrongProtocol},
      {29, Drop::kTokenInvalid}, {30, Drop::kTokenInvalid}, {1077, Drop::kTokenInvalid}};
  for (const auto& [offset, drop] : rows) {
    Datagram altered = request(issue());
    altered[offset] ^= 0x10;
    EXPECT_EQ(drop_of(host(1), altered), drop) << offset;
  }
  for (const std::size_t size : {0, 1077, 1079}) {
    Datagram resized = request(issue());
    resized.resize(size);
    EXPECT_EQ(drop_of(host(1), resized), Drop::kMalformed) << size;
  }
  EXPECT_EQ(drop_of(host(2), request(issue())), std::nullopt) << "both places are still free";
}

TEST_F(NetcodeGate, RefusesTokensFromBeforeARestart) {
  const ConnectToken token = issue();
  gate = make_gate();
  EXPECT_EQ(drop_of(host(1), request(token)), Drop::kTokenInvalid);
}

TEST_F(NetcodeGate, ATokenBelongsToItsFirstAddressAndConnectsOnce) {
  gate = make_gate({.max_history = 1});
  const ConnectToken token = issue();
  const Datagram answer = response(token, challenge(host(1), token));
  EXPECT_EQ(drop_of(host(2), request(token)), Drop::kTokenReused);
  EXPECT_EQ(drop_of(host(2), answer), Drop::kUnknownSender);
  EXPECT_TRUE(std::holds_alternative<Connection>(gate.receive(host(1), answer, now)));
  EXPECT_EQ(drop_of(host(1), answer), Drop::kUnknownSender);

  now += 30s - 1ns;
  EXPECT_EQ(drop_of(host(1), request(token)), Drop::kTokenReused);
  now += 1ns;
  EXPECT_EQ(drop_of(host(1), request(token)), Drop::kTokenExpired);
  EXPECT_EQ(drop_of(host(1), request(issue())), std::nullopt) << "it has left the history";
}

TEST_F(NetcodeGate, AResponseMustEchoItsOwnChallenge) {
  const ConnectToken ours = issue();
  const ConnectToken theirs = issue();
  Datagram echo = challenge(host(1), ours);
  EXPECT_EQ(drop_of(host(1), response(ours, challenge(host(2), theirs))), Drop::kBadChallenge);
  EXPECT_EQ(drop_of(host(1), response(theirs, echo)), Drop::kForged);
  echo[0] ^= 1;
  EXPECT_EQ(drop_of(host(1), response(ours, echo)), Drop::kBadChallenge);

  PacketBuffer out;
  Sealer sealer{ours.terms.client_to_server, kProtocolId};
  EXPECT_EQ(drop_of(host(1), sealer.seal_payload(echo, out)), Drop::kUnexpectedType);
}

TEST_F(NetcodeGate, BoundsHandshakesAndLetsThemLapse) {
  gate = make_gate({.max_pending = 1});
  const ConnectToken first = issue();
  const ConnectToken second = issue();
  const Datagram answer = response(first, challenge(host(1), first));
  EXPECT_EQ(drop_of(host(2), request(second)), Drop::kTooManyHandshakes);
  EXPECT_EQ(drop_of(host(1), request(first)), std::nullopt);
  now += 5s;
  EXPECT_EQ(drop_of(host(1), answer), Drop::kUnknownSender);
  EXPECT_EQ(drop_of(host(2), request(second)), std::nullopt);
}

TEST_F(NetcodeGate, OneAddressHasAnEighthOfTheHandshakes) {
  const auto at = [](const char* ip, std::uint16_t port) { return *Address::parse(ip, port); };
  for (const auto& [first, second, other] :
       {std::array{"192.0.2.1", "192.0.2.1", "192.0.2.2"},
        std::array{"2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"}}) {
    gate = make_gate({.max_pending = 16});
    const ConnectToken finishing = issue();
    const Datagram answer = response(finishing, challenge(at(first, 1), finishing));
    EXPECT_EQ(drop_of(at(second, 2), request(issue())), std::nullopt);
    EXPECT_EQ(drop_of(at(second, 3), request(issue())), Drop::kTooManyHandshakes);
    EXPECT_EQ(drop_of(at(first, 1), request(finishing)), std::nullopt) << "a repeat is not new";
    EXPECT_EQ(drop_of(at(other, 1), request(issue())), std::nullopt);

    // One that finishes makes way, and so do those that lapse.
    EXPECT_EQ(drop_of(at(first, 1), answer), std::nullopt);
    EXPECT_EQ(drop_of(at(second, 4), request(issue())), std::nullopt);
    EXPECT_EQ(drop_of(at(second, 5), request(issue())), Drop::kTooManyHandshakes);
    now += 5s;
    EXPECT_EQ(drop_of(at(second, 6), request(issue())), std::nullopt);
    EXPECT_EQ(drop_of(at(second, 7), request(issue())), std::nullopt);
  }
}

TEST_F(NetcodeGate, AFullHistoryRefusesNewTokensAndEvictsNone) {
  gate = make_gate({.max_history = 1});
  const ConnectToken first = issue();
  connect(host(1), first);
  now += 29s;
  const ConnectToken second = issue();
  EXPECT_EQ(drop_of(host(2), request(second)), Drop::kHistoryFull);
  EXPECT_EQ(drop_of(host(1), request(first)), Drop::kTokenReused);
  now += 1s;
  EXPECT_EQ(drop_of(host(2), request(second)), std::nullopt);
}

TEST_F(NetcodeGate, RepeatsADenial) {
  const ConnectToken token = issue();
  const Datagram answer = response(token, challenge(host(1), token));
  const Gate::Admit refuse = [](std::uint64_t, const UserData& data) { return data[0] != 4; };
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(open_reply(gate.receive(host(1), answer, now, refuse), token).type,
              PacketType::kDenied);
  }
}

/// A client, and a server of one connection at port 7777, with a link each way.
class NetcodeClient : public NetcodeHandshake {
 protected:
  void start(Bytes token) {
    connection.reset();
    client.emplace(token, now, [this](const Address& to, Bytes datagram) {
      ++datagrams_sent;
      if (to == host(7777)) up.send(datagram, now);
    });
  }
  void start() { start(gate.issue(invitation, now)); }

  void run_for(Duration duration) {
    PacketBuffer buffer;
    for (const Time end = now + duration; now < end; now += 10ms) {
      client->update(now);
      for (const Datagram& datagram : up.receive(now)) serve(datagram);
      if (connection && keeping_alive) {
        down.send(connection->sealer.seal_keep_alive(0, 1, buffer), now);
      }
      for (const Datagram& datagram : down.receive(now)) {
        client->receive(host(7777), datagram, now, buffer);
      }
    }
  }

  void serve(const Datagram& datagram) {
    if (connection) {
      PacketBuffer body;
      const Opened opened = connection->opener.open(datagram, body);
      if (const Packet* packet = std::get_if<Packet>(&opened)) heard.push_back(packet->type);
      return;
    }
    Gate::Outcome outcome = gate.receive(host(1), datagram, now, admit);
    if (const Reply* reply = std::get_if<Reply>(&outcome)) down.send(reply->datagram, now);
    if (auto* accepted = std::get_if<Connection>(&outcome)) connection = std::move(*accepted);
  }

  test::LossyLink up{1, {}};
  test::LossyLink down{2, {}};
  std::optional<Client> client;
  std::optional<Connection> connection;
  Gate::Admit admit;
  bool keeping_alive = true;
  int datagrams_sent = 0;
  std::vector<PacketType> heard;
};

TEST_F(NetcodeClient, ConnectsOverABadLinkAndOutlivesItsToken) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    up = {seed, test::kBadLink};
    down = {~seed, test::kBadLink};
    start();
    run_for(seed == 0 ? 40s : 4s);
    EXPECT_EQ(client->state(), ClientState::kConnected) << "seed " << seed;
  }
}

TEST_F(NetcodeClient, CarriesPayloadsOnlyWhenConnectedAndOnlyFromItsServer) {
  start();
  client->send(Datagram{1}, now);
  EXPECT_EQ(datagrams_sent, 0);

  PacketBuffer out;
  PacketBuffer body;
  keeping_alive = false;
  run_for(50ms);
  EXPECT_EQ(client->state(), ClientState::kResponding);
  const Datagram early = copy(connection->sealer.seal_payload(Datagram{7}, out));
  EXPECT_TRUE(client->receive(host(7777), early, now, body).empty());

  keeping_alive = true;
  run_for(50ms);
  const Bytes datagram = connection->sealer.seal_payload(Datagram{8}, out);
  EXPECT_TRUE(client->receive(host(7778), datagram, now, body).empty());
  EXPECT_EQ(copy(client->receive(host(7777), datagram, now, body)), Datagram{8});
  EXPECT_TRUE(client->receive(host(7777), datagram, now, body).empty());
}

TEST_F(NetcodeClient, SendsKeepAlivesOnlyWhenIdleAndTenDisconnects) {
  start();
  run_for(1s);
  heard.clear();
  run_for(1s);
  EXPECT_EQ(heard, std::vector(10, PacketType::kKeepAlive));

  heard.clear();
  for (int i = 0; i < 20; ++i) {
    client->send(Datagram{1}, now);
    run_for(50ms);
  }
  EXPECT_EQ(heard, std::vector(20, PacketType::kPayload));

  heard.clear();
  client->disconnect();
  run_for(1s);
  EXPECT_EQ(heard, std::vector(10, PacketType::kDisconnect));
  EXPECT_EQ(client->state(), ClientState::kDisconnected);
}

TEST_F(NetcodeClient, EndsWhenTheServerSaysSoOrFallsSilent) {
  start();
  run_for(1s);
  PacketBuffer out;
  down.send(connection->sealer.seal_disconnect(out), now);
  run_for(10ms);
  EXPECT_EQ(client->state(), ClientState::kDisconnected);

  start();
  run_for(1s);
  keeping_alive = false;
  run_for(4900ms);
  EXPECT_EQ(client->state(), ClientState::kConnected);
  run_for(200ms);
  EXPECT_EQ(client->state(), ClientState::kTimedOut);
}

TEST_F(NetcodeClient, NamesEachWayThatAHandshakeFails) {
  const auto outcome = [&] {
    start();
    run_for(6s);
    return client->state();
  };
  keeping_alive = false;
  EXPECT_EQ(outcome(), ClientState::kResponseTimedOut);
  admit = [](std::uint64_t, const UserData&) { return false; };
  EXPECT_EQ(outcome(), ClientState::kDenied);
  invitation.addresses = {host(9)};
  datagrams_sent = 0;
  EXPECT_EQ(outcome(), ClientState::kRequestTimedOut);
  EXPECT_EQ(datagrams_sent, 50);
  invitation.lifetime = 3s;
  EXPECT_EQ(outcome(), ClientState::kTokenExpired);

  datagrams_sent = 0;
  start(TokenBytes{});
  run_for(1s);
  EXPECT_EQ(client->state(), ClientState::kInvalidToken);
  EXPECT_EQ(datagrams_sent, 0);
}

TEST_F(NetcodeClient, TriesEachAddressInTurn) {
  invitation.addresses = {host(8), host(9), host(7777)};
  start();
  client->skip_address(now);
  EXPECT_EQ(client->server(), host(9));
  run_for(5100ms);
  EXPECT_EQ(client->state(), ClientState::kConnected);
  client->skip_address(now);
  EXPECT_EQ(client->state(), ClientState::kConnected);
}

}  // namespace
}  // namespace sidestep::protocol::netcode
