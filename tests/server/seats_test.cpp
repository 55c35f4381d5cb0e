#include <gtest/gtest.h>

#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

HostedWorld small_rooms(const std::string& name, int players, int spectators = 1) {
  config::WorldSettings settings = field_settings(name);
  settings.max_players = players;
  settings.max_spectators = spectators;
  return host_world(settings, open_field(16, 16));
}

TEST(Seats, RoomsFillBeforeAnotherOpens) {
  Rig rig{{small_rooms("a", 2), small_rooms("b", 2)}};
  std::string rooms;
  for (int count = 0; count < 5; ++count) rooms += rig.reserve().seat->room->name + ' ';
  EXPECT_EQ(rooms, "a-1 a-1 a-2 a-2 a-3 ");
  EXPECT_EQ(rig.reserve({.world = "b"}).seat->room->name, "b-1");
  EXPECT_EQ(rig.try_join({.world = "c"}), "unknown_world");
}

TEST(Seats, ARoomWithNoSpaceIsPassedOverUntilAPlayerLeaves) {
  Rig rig{{host_world(field_settings(), open_field(1, 1))}};
  const Guest& first = rig.join();
  EXPECT_EQ(rig.join().ending(), "no_space");
  const Guest& third = rig.join();
  EXPECT_EQ(third.ending(), "");
  EXPECT_NE(third.room, first.room);
  rig.lobby.kick(first.player, {}, rig.now);
  rig.lobby.close_room(third.room, {}, rig.now);
  EXPECT_EQ(rig.join().room, first.room);
}

TEST(Seats, ANamedRoomIsFoundInAnyWorldAndTakesNoStrangers) {
  Rig rig{{small_rooms("a", 2), small_rooms("b", 2)}};
  const RoomEntry* den = rig.reserve({.world = "b", .room = "den"}).seat->room;
  EXPECT_NE(rig.reserve({.world = "b"}).seat->room, den);
  EXPECT_NE(rig.reserve({.world = "a", .room = "den"}).seat->room, den);
  EXPECT_EQ(rig.reserve({.room = "den"}).seat->room, den);
  EXPECT_EQ(rig.try_join({.world = "b", .room = "den"}), "room_full");
}

TEST(Seats, SpectatorsHaveSeatsOfTheirOwn) {
  Rig rig{{small_rooms("a", 1), small_rooms("private", 1, 0)}};
  const JoinRequest watch{.room = "den", .profile = {.spectator = true}};
  EXPECT_EQ(rig.try_join({.room = "den"}), "granted");
  EXPECT_EQ(rig.try_join(watch), "granted");
  EXPECT_EQ(rig.try_join(watch), "room_full");
  EXPECT_EQ(rig.try_join({.world = "private", .profile = {.spectator = true}}), "room_full");
}

JoinRequest join_from(const char* address, const std::string& room = "") {
  return {.room = room, .origin = protocol::parse_ip_address(address)};
}

TEST(Seats, OneAddressCannotTakeAllTheRooms) {
  for (const auto& [rooms, share] : {std::pair{1000, 64}, {9, 4}, {2, 1}, {1, 1}}) {
    Rig rig{{small_rooms("a", 2)}, {.limits = {.rooms = rooms}}};
    int opened = 0;
    while (rig.try_join(join_from("192.0.2.1", std::to_string(opened))) == "granted") ++opened;
    EXPECT_EQ(opened, share);
    if (rooms == 1) continue;
    EXPECT_EQ(rig.try_join(join_from("192.0.2.1")), "too_many_rooms_for_address");
    EXPECT_EQ(rig.try_join(join_from("192.0.2.2", "theirs")), "granted");
    EXPECT_EQ(rig.try_join(join_from("192.0.2.1", "theirs")), "granted");
  }
}

TEST(Seats, AnEmptyRoomCountsForItsAddressUntilItCloses) {
  Rig rig{{small_rooms("a", 2)},
          {.sessions = {.empty_room_seconds = 1}, .limits = {.rooms_per_address = 1}}};
  rig.lobby.left(rig.reserve(join_from("2001:db8::1", "den")).seat->profile.id, rig.now);
  rig.run(25);
  EXPECT_EQ(rig.try_join(join_from("2001:db8::2", "lair")), "too_many_rooms_for_address");
  EXPECT_EQ(rig.try_join(join_from("2001:db8:0:1::1", "nest")), "granted");
  rig.run(10);
  EXPECT_EQ(rig.try_join(join_from("2001:db8::2", "lair")), "granted");
}

TEST(Seats, ARoomPassesToThoseWhoStayInIt) {
  Rig rig{{small_rooms("a", 2)}, {.limits = {.rooms_per_address = 1}}};
  const PlayerId opener = rig.reserve(join_from("192.0.2.1")).seat->profile.id;
  rig.reserve(join_from("192.0.2.2"));
  rig.lobby.left(opener, rig.now);
  EXPECT_EQ(rig.try_join(join_from("192.0.2.2", "den")), "too_many_rooms_for_address");
  EXPECT_EQ(rig.try_join(join_from("192.0.2.1", "den")), "granted");
}

TEST(Seats, OneAddressCannotTakeAllTheSeatsInAnyState) {
  Rig rig{{small_rooms("a", 10)}, {.limits = {.players = 7}}};
  JoinRequest request = join_from("192.0.2.1");
  const PlayerId reserved = rig.reserve(request).seat->profile.id;
  const Guest& dropped = rig.join(client::Transport::kWebSocket, request);
  rig.router.lost(dropped.connection, false, rig.now);
  rig.reserve({.profile = {.spectator = true}, .origin = request.origin});
  EXPECT_EQ(rig.try_join(request), "too_many_seats_for_address");
  EXPECT_EQ(rig.try_join({.resume = dropped.resume, .origin = request.origin}), "granted");
  rig.lobby.kick(reserved, {}, rig.now);
  EXPECT_EQ(rig.try_join(request), "granted");
  for (int count = 0; count < 4; ++count) EXPECT_EQ(rig.try_join(), "granted") << "it is exempt";
}

TEST(Seats, AnUnusedSeatLapsesAndThenItsRoomCloses) {
  Rig rig{{small_rooms("a", 1)}, {.sessions = {.seat_seconds = 2, .empty_room_seconds = 1}}};
  const Grant grant = rig.reserve({.room = "den"});
  const RoomId room = grant.seat->room->id;
  rig.run(59);
  EXPECT_EQ(rig.try_join({.room = "den"}), "room_full");
  rig.run(2);
  EXPECT_EQ(rig.metrics.seats_lapsed.value(), 1);
  EXPECT_EQ(rig.lobby.find_ticket(grant.ticket, rig.now), nullptr);
  EXPECT_EQ(rig.try_join({.resume = grant.resume}), "unknown_resume");
  EXPECT_NE(rig.find(room), nullptr);
  rig.run(32);
  EXPECT_EQ(rig.find(room), nullptr);
  EXPECT_TRUE(rig.lobby.rooms().empty());
}

TEST(Seats, ATicketLetsOneConnectionIn) {
  Rig rig;
  const Grant grant = rig.reserve();
  rig.dial(grant, client::Transport::kWebSocket);
  const Guest& second = rig.dial(grant, client::Transport::kUdp);
  rig.run(10);
  EXPECT_EQ(second.udp->state(), netcode::ClientState::kDenied);
  EXPECT_FALSE(rig.websockets.open(grant.ticket, std::make_shared<FakeSocket>(), rig.now));
  EXPECT_EQ(rig.lobby.counts().players, 1);
}

TEST(Seats, LeavingFreesTheSeatAndTheEntityAtOnce) {
  Rig rig;
  Guest& guest = rig.join();
  guest.udp->disconnect();
  rig.run(2);
  EXPECT_TRUE(rig.lobby.seats().empty());
  EXPECT_EQ(rig.room_of(guest).world().entities().size(), 0);
  EXPECT_EQ(rig.try_join({.resume = guest.resume}), "unknown_resume");
}

TEST(Seats, ADroppedPlayerIsKeptForTheGracePeriodOnly) {
  Rig rig{{.sessions = {.timeout_seconds = 1, .grace_seconds = 2}}};
  Guest& guest = rig.join();
  guest.writes = false;
  rig.run(35);
  EXPECT_EQ(guest.ending(), "timed_out");
  EXPECT_EQ(rig.lobby.counts().waiting, 1);
  rig.run(50);
  EXPECT_EQ(rig.room_of(guest).world().entities().size(), 1);
  rig.run(10);
  EXPECT_EQ(rig.room_of(guest).world().entities().size(), 0);
  EXPECT_EQ(rig.try_join({.resume = guest.resume}), "unknown_resume");
}

TEST(Seats, APlayerResumesOnEitherTransportAndDisplacesTheOldSession) {
  Rig rig;
  Guest* guest = &rig.join(client::Transport::kUdp, {.profile = {.name = "walker"}});
  const std::uint32_t entity = guest->session.self()->id;
  for (const auto transport : {client::Transport::kUdp, client::Transport::kWebSocket,
                               client::Transport::kWebSocket, client::Transport::kUdp}) {
    const sim::Point from = guest->corner();
    Guest& again = rig.join(transport, {.resume = guest->resume});
    EXPECT_EQ(guest->ending(), "displaced");
    ASSERT_NE(again.session.self(), nullptr);
    EXPECT_EQ(again.session.self()->id, entity);
    EXPECT_EQ(again.session.self()->traits.name, "walker");
    EXPECT_EQ(again.corner(), from);
    // Its inputs count from 1 again, and still move it.
    again.input = {.stick_y = 127};
    rig.run(5);
    again.input = {};
    rig.run(5);
    EXPECT_EQ(again.corner().y, from.y + 20);
    guest = &again;
  }
  EXPECT_EQ(rig.lobby.seats().size(), 1);
}

TEST(Seats, ADrainTellsPlayersAndAdmitsOnlyThoseWhoResume) {
  Rig rig;
  const Guest& guest = rig.join();
  const Grant unused = rig.reserve();
  rig.lobby.drain(rig.now + std::chrono::seconds{20}, rig.now);
  rig.run(2);
  ASSERT_TRUE(guest.messages.back().has_draining());
  EXPECT_EQ(guest.messages.back().draining().seconds_left(), 20);
  EXPECT_EQ(rig.try_join(), "draining");
  EXPECT_EQ(rig.lobby.find_ticket(unused.ticket, rig.now), nullptr);
  const Guest& again = rig.join(client::Transport::kWebSocket, {.resume = guest.resume});
  EXPECT_TRUE(again.messages.back().has_draining());
}

TEST(Seats, AfterAReloadNewPlayersGetTheNewWorld) {
  Rig rig;
  const Guest& old_hand = rig.join();
  rig.lobby.replace_worlds(
      {std::make_shared<HostedWorld>(host_world(field_settings(), open_field(9, 9)))});
  const Guest& newcomer = rig.join();
  EXPECT_EQ(rig.room_of(newcomer).world().map().columns, 9);
  EXPECT_EQ(rig.room_of(old_hand).world().map().columns, 64);
  EXPECT_EQ(old_hand.ending(), "");
}

TEST(Seats, AfterAReloadOnlyRoomsOfAnUnchangedWorldGoOnFilling) {
  Rig rig{{small_rooms("a", 5)}};
  const RoomEntry* first = rig.reserve().seat->room;
  rig.lobby.replace_worlds({std::make_shared<HostedWorld>(small_rooms("a", 5))});
  EXPECT_EQ(rig.reserve().seat->room, first);
  rig.lobby.replace_worlds({std::make_shared<HostedWorld>(small_rooms("a", 2))});
  EXPECT_NE(rig.reserve().seat->room, first);
}

TEST(Seats, AChangeThatClientsAreNotSentStillMakesANewWorld) {
  const HostedWorld before = small_rooms("a", 5);
  Rig rig{{before}};
  const RoomEntry* first = rig.reserve().seat->room;
  sim::Game game = *before.data.game;
  game.landmarks.push_back({.name = "well", .box = {0, 0, 8, 8}});
  const auto after = std::make_shared<HostedWorld>(host_game(before.settings, game));
  ASSERT_EQ(after->hash, before.hash);
  rig.lobby.replace_worlds({after});
  EXPECT_NE(rig.reserve().seat->room, first);
}

TEST(Seats, RoomsGoToTheWorkerWithLeastToDo) {
  const config::Settings settings;
  Metrics metrics;
  WorkerChannel first;
  WorkerChannel second;
  Lobby lobby{settings, {std::make_shared<HostedWorld>(small_rooms("a", 9))}, metrics, 1, {}};
  lobby.add_worker(first);
  lobby.add_worker(second);
  const auto channel_of = [&](const char* room) {
    return std::get<Grant>(lobby.join({.room = room}, {})).seat->room->channel;
  };
  for (int count = 0; count < 4; ++count) EXPECT_EQ(channel_of("busy"), &first);
  for (const char* room : {"x", "y", "z"}) EXPECT_EQ(channel_of(room), &second);
  EXPECT_EQ(channel_of("w"), &first);
}

}  // namespace
}  // namespace sidestep::server
