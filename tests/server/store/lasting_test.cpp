#include "tests/server/journal/studio.hpp"
#include "tests/server/rooms/venue.hpp"
#include "tests/server/store/bazaar.hpp"
#include "tests/server/store/each_store.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A server that plays the bazaar, and can be started again.
class Lasting : public EachStore {
 protected:
  Lasting() { restart(); }

  /// Unless the rig was stopped, this is a crash.
  void restart(int edition = 0) {
    rig.reset();
    rig.emplace(bazaar_worlds(edition), settings, ++starts, &disk, Recovering::kAtOnce,
                database.connector());
  }

  /// With a name, the room is a vault.
  static JoinRequest as(const std::string& user_id, const std::string& room = "") {
    return {
        .world = room.empty() ? "market" : "vault", .room = room, .profile = {.user_id = user_id}};
  }

  Guest& join(const JoinRequest& request) {
    return rig->join(client::Transport::kWebSocket, request);
  }

  /// Nothing is committed meanwhile unless half a second is up.
  void act(Guest& guest, std::initializer_list<Deed> deeds) {
    for (const Deed& deed : deeds) send_deed(guest, deed);
    rig->run(3);
  }

  void leave(Guest& guest) {
    rig->router.lost(guest.connection, true, rig->now);
    guest.writes = false;
  }

  std::vector<std::string> saves() {
    return select("SELECT user_id, save ->> 'gold' FROM sidestep_saves ORDER BY user_id");
  }
  std::vector<std::string> stored_rooms() {
    return select("SELECT name, asleep FROM sidestep_rooms WHERE world = 'vault' ORDER BY name");
  }
  sim::Value room_data(const Guest& guest, std::string_view key) {
    return rig->room_of(guest).world().room_data().get(key);
  }
  sim::Value purse_of(const Guest& guest) {
    return rig->room_of(guest).world().data(rig->entity_of(guest).id).get("gold");
  }

  config::Settings settings = bazaar_settings();
  FakeDisk disk;
  std::uint64_t starts = 0;
  std::optional<Rig> rig;
};

TEST_P(Lasting, OneWhoLeavesAndJoinsAtOnceHasTheirLatestSave) {
  for (int visit = 0; visit < 10; ++visit) {
    Guest& ada = join(as("ada", visit % 2 == 0 ? "" : "den"));
    act(ada, {{"earn", 2}, {"draw"}});
    leave(ada);
  }
  rig->run(3);
  EXPECT_THAT(saves(), ElementsAre("ada 20"));
}

TEST_P(Lasting, ASecondJoinTakesOverFromOneThatPlaysOrHasDropped) {
  for (const bool drops : {false, true}) {
    Guest& first = join(as("ada"));
    act(first, {{"earn", 5}, {"draw", 2}});
    if (drops) rig->router.lost(first.connection, false, rig->now);
    Guest& second = join(as("ada", "den"));
    EXPECT_EQ(first.ending(), drops ? "" : "displaced");
    EXPECT_EQ(rig->try_join({.resume = first.resume}), "unknown_resume");
    EXPECT_EQ(rig->lobby.seats().size(), 1);
    act(second, {{"earn", 1}});
    leave(second);
    rig->run(90);
    EXPECT_THAT(saves(), ElementsAre(drops ? "ada 12" : "ada 6"));
  }
}

TEST_P(Lasting, ATradeIsInOneCommitWithinHalfASecond) {
  Guest& ada = join(as("ada"));
  join(as("bob"));
  act(ada, {{"earn", 9}});
  rig->run(16);
  std::set<std::vector<std::string>> seen{saves()};
  database.on_commit = [&] { seen.insert(saves()); };
  act(ada, {{"give", 4}});
  rig->run(15);
  database.on_commit = [] {};
  EXPECT_THAT(seen, ElementsAre(ElementsAre("ada 5", "bob 4"), ElementsAre("ada 9")));
}

TEST_P(Lasting, ARoomComesBackWhateverBecameOfItsJournalOrItsRules) {
  Guest& first = join(as("ada", "den"));
  const std::string resume = first.resume;
  act(first, {{"earn", 9}, {"draw", 4}});
  rig->run(16);
  act(first, {{"deposit"}});
  rig->run(16);
  const auto older = disk.files;
  const std::function<void()> mishaps[] = {
      [&] { disk.files.clear(); },
      [&] {
        for (auto& [name, file] : disk.files) file.bytes.resize(file.bytes.size() / 2);
      },
      [&] { disk.files = older; },
  };
  int earned = 5;
  for (const auto& mishap : mishaps) {
    mishap();
    restart(2 * static_cast<int>(starts));
    Guest& ada = join({.resume = resume});
    EXPECT_EQ(room_data(ada, "gold"), 4);
    EXPECT_EQ(rig->lobby.rooms().size(), 1);
    act(ada, {{"earn", 1}});
    rig->run(16);
    EXPECT_THAT(saves(), ElementsAre("ada " + std::to_string(++earned)));
  }
  EXPECT_EQ(select("SELECT id FROM sidestep_events").size(), 4);
}

TEST_P(Lasting, ACheckpointHasNoSavesAndYetTheRoomComesBackExactly) {
  const auto start = [&] {
    config::WorldSettings saving = field_settings("market");
    saving.saves = true;
    rig.reset();
    rig.emplace(std::vector{Venue::world_with(R"(on_join = function(room, player)
      player.save.dice = {}
      for at = 1, 5000 do player.save.dice[at] = math.random(1 << 30) end
    end)",
                                              saving)},
                settings, ++starts, nullptr, Recovering::kAtOnce, database.connector());
  };
  start();
  Guest& ada = join(as("ada"));
  ada.input.stick_x = 20;
  std::map<std::uint64_t, std::uint64_t> hashes;
  for (int count = 0; count < 80; ++count) {
    rig->run(1);
    hashes[rig->room_of(ada).tick()] = rig->room_of(ada).world().hash();
  }
  EXPECT_LT(database.direct().query_number("SELECT length(checkpoint) FROM sidestep_rooms"), 5000);
  start();
  const sim::WorldState& state = rig->recovered.at(0).saved.state;
  EXPECT_GT(state.ticks, 60);
  EXPECT_EQ(sim::hash_of(state), hashes[state.ticks]);

  database.direct().query("UPDATE sidestep_saves SET save = '7'");
  EXPECT_THAT(log_of(start), HasSubstr("the save of ada cannot be read"));
  rig->run(30);
  EXPECT_THAT(select("SELECT save FROM sidestep_saves"), ElementsAre("7"));
}

TEST_P(Lasting, ARoomFromBeforeItsWorldHadSavesKeepsItsOldScript) {
  rig.reset();
  config::WorldSettings plain = field_settings("market");
  rig.emplace(std::vector{Venue::world_with("", plain)}, settings, ++starts, &disk,
              Recovering::kAtOnce, database.connector());
  const std::string resume = join(as("ada")).resume;
  EXPECT_TRUE(rig->stop());
  EXPECT_THAT(log_of([&] { restart(); }), HasSubstr("opened without saves"));
  Guest& ada = join({.resume = resume});
  act(ada, {{"earn"}});
  EXPECT_EQ(rig->metrics.script_failures[script::Fault::kError].value(), 0);
  EXPECT_NE(join(as("bob")).room, ada.room);
}

TEST_P(Lasting, AJournalReplaysSavesAndTransfersWithNoStore) {
  act(join(as("ada")), {{"earn", 9}});
  Guest& ada = join(as("ada", "den"));
  act(ada, {{"draw", 3}, {.name = "travel", .world = "nowhere"}});
  act(ada, {{.name = "travel", .world = "market"}});
  rig->run(10);
  act(join({.resume = ada.resume}), {{"spend", 6}});
  rig->run(30);
  EXPECT_TRUE(rig->stop());
  EXPECT_THAT(saves(), ElementsAre("ada 0"));
  EXPECT_GE(disk.journals().size(), 2);
  for (const std::string& name : disk.journals()) {
    EXPECT_TRUE(verify_journal(JournalFile{disk.files.at(name).bytes}).verified()) << name;
  }
}

TEST_P(Lasting, ANamedRoomSleepsAndWakesAsItWasUntilItsScriptClosesIt) {
  Guest& ada = join(as("ada", "den"));
  act(ada, {{"earn", 9}, {"draw", 4}, {"deposit"}});
  const std::uint64_t seed = rig->room_of(ada).seed();
  leave(ada);
  rig->run(30);
  EXPECT_THAT(rig->lobby.rooms(), IsEmpty());
  EXPECT_THAT(stored_rooms(), ElementsAre("den 1"));

  restart();
  EXPECT_THAT(rig->lobby.rooms(), IsEmpty());
  Guest& bob = join(as("bob", "den"));
  EXPECT_EQ(room_data(bob, "gold"), 4);
  EXPECT_EQ(rig->room_of(bob).seed(), seed);
  rig->run(60);
  EXPECT_EQ(room_data(bob, "dividends"), 1) << "its timer goes on, and on_start does not run again";

  act(bob, {{"demolish"}});
  rig->run(10);
  EXPECT_THAT(stored_rooms(), IsEmpty());
  EXPECT_TRUE(room_data(join(as("bob", "den")), "gold").is_nil());
}

TEST_P(Lasting, NoMoreRoomsAreOpenedThanMaySleep) {
  rig->settings.limits.sleeping_rooms = 1;
  leave(join(as("ada", "den")));
  rig->run(30);
  EXPECT_EQ(rig->try_join(as("ada", "lair")), "too_many_rooms");
  leave(join(as("ada", "den")));
  rig->run(30);
  database.direct().query("DELETE FROM sidestep_rooms WHERE asleep = 1");
  EXPECT_EQ(rig->try_join(as("ada", "lair")), "granted");
}

TEST_P(Lasting, ARoomThatNobodyEnteredIsNotKeptButOneThatWokeForNobodyIs) {
  leave(join(as("ada", "den")));
  rig->run(30);
  for (const char* room : {"den", "typo"}) EXPECT_EQ(rig->try_join(as(room, room)), "granted");
  rig->run(100);
  EXPECT_THAT(stored_rooms(), ElementsAre("den 1"));
}

TEST_P(Lasting, MatchmakingNeverTakesTheNameOfARoomThatSleeps) {
  Guest& ada = join(as("ada", "vault-1"));
  act(ada, {{"earn", 9}, {"draw", 4}, {"deposit"}});
  leave(ada);
  rig->run(30);
  join({.world = "vault", .profile = {.user_id = "bob"}});
  EXPECT_EQ(room_data(join(as("ada", "vault-1")), "gold"), 4);
}

TEST_P(Lasting, ARoomThatCannotBeWokenIsLeftAsItIs) {
  leave(join(as("ada", "den")));
  rig->run(30);
  database.direct().query("UPDATE sidestep_rooms SET checkpoint = $1", {Blob{"rubbish"}});
  EXPECT_THAT(log_of([&] { EXPECT_EQ(rig->try_join(as("ada", "den")), "room_unavailable"); }),
              HasSubstr("room den cannot be woken"));
  EXPECT_THAT(select("SELECT checkpoint FROM sidestep_rooms"), ElementsAre("rubbish"));
}

TEST_P(Lasting, ATransferArrivesOnceWhereverTheServerCrashes) {
  bool was_on_its_way = false;
  for (int ticks = 0; ticks < 10; ++ticks) {
    const std::string user = "user" + std::to_string(ticks);
    Guest& before = join(as(user));
    const std::string resume = before.resume;
    act(before, {{"earn", 9}, {"draw", 4}});
    rig->run(16);
    send_deed(before, {.name = "travel", .world = "vault", .room = "den"});
    rig->run(ticks);
    was_on_its_way |= !select("SELECT 1 FROM sidestep_arrivals").empty();
    restart();
    rig->run(10);
    Guest& after = join({.resume = resume});
    EXPECT_EQ(purse_of(after), 4) << ticks;
    leave(after);
    rig->run(3);
    EXPECT_EQ(saves().back(), user + " 9");
  }
  EXPECT_TRUE(was_on_its_way);
  EXPECT_THAT(select("SELECT 1 FROM sidestep_arrivals"), IsEmpty());
}

TEST_P(Lasting, WhatIsSentAfterAClientThatNeverComesStillArrives) {
  Guest& ada = join(as("ada"));
  act(ada, {{"earn", 9}, {"draw", 4}, {.name = "travel", .world = "vault", .room = "den"}});
  rig->run(10);
  EXPECT_EQ(ada.ending(), "moved");
  EXPECT_THAT(saves(), ElementsAre("ada 5"));
  rig->run(70);
  EXPECT_THAT(saves(), ElementsAre("ada 9"));
}

TEST_P(Lasting, ItReachesAGuestsSaveBeforeTheirAccountTakesThat) {
  for (int ticks = 0; ticks < 10; ++ticks) {
    const std::string user = "user" + std::to_string(ticks);
    Guest& guest = join(as("guest:" + user));
    act(guest, {{"earn", 9}, {"draw", 4}});
    send_deed(guest, {.name = "travel", .world = "vault", .room = "den"});
    rig->run(ticks);
    JoinRequest account = as(user);
    account.former_user_id = "guest:" + user;
    leave(join(account));
    rig->run(3);
    EXPECT_EQ(saves().back(), user + " 9");
    EXPECT_EQ(saves().size(), ticks + 1);
  }
}

TEST_P(Lasting, OneWhoJoinsAfreshOnTheirWayKeepsBothThatSeatAndWhatTheyCarried) {
  bool was_waiting = false;
  for (int ticks = 0; ticks < 10; ++ticks) {
    const std::string user = "user" + std::to_string(ticks);
    Guest& first = join(as("guest:" + user));
    act(first, {{"earn", 9}, {"draw", 4}});
    send_deed(first, {.name = "travel", .world = "vault", .room = "den"});
    rig->run(ticks);
    const Guest& second = join(as("guest:" + user));
    rig->run(10);
    was_waiting |= !select("SELECT 1 FROM sidestep_arrivals").empty();
    EXPECT_EQ(rig->try_join({.resume = first.resume}), "unknown_resume");
    EXPECT_EQ(second.ending(), "");
    JoinRequest account = as(user);
    account.former_user_id = "guest:" + user;
    leave(join(account));
    rig->run(3);
    EXPECT_EQ(saves().back(), user + " 9");
  }
  EXPECT_TRUE(was_waiting);
}

TEST_P(Lasting, ATransferThatFindsNoSpaceArrivesOnceThereIsSome) {
  settings.limits.entities = 1;
  restart();
  Guest& bob = join(as("bob", "den"));
  Guest& ada = join(as("ada"));
  act(ada, {{"earn", 9}, {"draw", 4}, {.name = "travel", .world = "vault", .room = "den"}});
  rig->run(10);
  EXPECT_EQ(join({.resume = ada.resume}).ending(), "no_space");
  rig->run(200);
  EXPECT_THAT(saves(), ElementsAre("ada 5"));
  leave(bob);
  rig->run(120);
  EXPECT_THAT(saves(), testing::Contains("ada 9"));
  EXPECT_THAT(select("SELECT 1 FROM sidestep_arrivals"), IsEmpty());
}

TEST_P(Lasting, ATransferToAWorldThatHasGoneKeepsNoAccountOut) {
  Guest& guest = join(as("guest:ada"));
  act(guest, {{"earn", 9}, {.name = "travel", .world = "vault"}});
  rig->run(10);
  rig.reset();
  rig.emplace(std::vector{bazaar_worlds()[0]}, settings, ++starts, &disk, Recovering::kAtOnce,
              database.connector());
  JoinRequest account = as("ada");
  account.former_user_id = "guest:ada";
  EXPECT_EQ(rig->try_join(account), "granted");
  EXPECT_THAT(saves(), ElementsAre("ada 9"));
  EXPECT_EQ(select("SELECT 1 FROM sidestep_arrivals").size(), 1) << "the world may come back";
}

TEST_P(Lasting, OneWhomTheOtherRoomRefusesStays) {
  act(join(as("bob", "den")), {{"bar"}});
  Guest& ada = join(as("ada"));
  act(ada, {{"earn", 9}, {"draw", 4}, {.name = "travel", .world = "vault", .room = "den"}});
  rig->run(10);
  EXPECT_EQ(ada.ending(), "");
  EXPECT_THAT(Venue::customs(ada), ElementsAre("refused"));
  EXPECT_EQ(purse_of(ada), 4);
}

TEST_P(Lasting, InAnOutageRoomsPlayOnUntilWhatWaitsIsTooOld) {
  rig->settings.store.pause_seconds = 2;
  Guest& ada = join(as("ada"));
  Guest& idle = join(as("bob", "den"));
  rig->run(16);
  database.is_down = true;
  act(ada, {{"earn", 9}});
  EXPECT_EQ(rig->try_join(as("cy")), "store_unavailable");
  rig->run(45);
  EXPECT_FALSE(ada.session.paused());
  EXPECT_THAT(log_of([&] { rig->run(45); }), HasSubstr("is paused at tick"));

  const std::uint64_t tick = rig->room_of(ada).tick();
  rig->run(200);
  EXPECT_EQ(rig->room_of(ada).tick(), tick);
  EXPECT_TRUE(ada.session.paused());
  EXPECT_FALSE(idle.session.paused()) << "nothing waits to leave that room";
  EXPECT_EQ(rig->lobby.counts().paused_rooms, 1);

  database.is_down = false;
  rig->run(20);
  EXPECT_FALSE(ada.session.paused());
  EXPECT_GT(rig->room_of(ada).tick(), tick);
  EXPECT_THAT(saves(), ElementsAre("ada 9"));
}

TEST_P(Lasting, OrUntilThereIsTooMuchOfIt) {
  rig->settings.store.pause_bytes = 10'000;
  Guest& ada = join(as("ada"));
  rig->store_runs = false;
  int earned = 0;
  for (; earned < 200 && !ada.session.paused(); ++earned) act(ada, {{"earn"}});
  EXPECT_TRUE(ada.session.paused());
  rig->store_runs = true;
  rig->run(40);
  EXPECT_THAT(saves(), ElementsAre("ada " + std::to_string(earned)));
}

TEST_P(Lasting, RoomsThatCloseInAnOutageDoNotPileUp) {
  rig->settings.limits.rooms = 2;
  database.is_down = true;
  const JoinRequest watcher{.world = "market", .profile = {.spectator = true}};
  for (int room = 0; room < 3; ++room) {
    leave(join(watcher));
    rig->run(20);
  }
  EXPECT_EQ(rig->try_join(watcher), "store_unavailable");
  database.is_down = false;
  rig->run(2);
  EXPECT_EQ(rig->try_join(watcher), "granted");
}

TEST_P(Lasting, AJoinThatAStalledStoreOutlastsLeavesNoClaim) {
  rig->store_runs = false;
  EXPECT_EQ(rig->try_join(as("ada")), "store_unavailable");
  rig->store_runs = true;
  rig->run(3);
  EXPECT_THAT(select("SELECT user_id FROM sidestep_claims"), IsEmpty());
}

TEST_P(Lasting, ASaveThatCannotBeReadRefusesItsJoin) {
  database.direct().query("INSERT INTO sidestep_saves (user_id, save) VALUES ('ada', '7')");
  EXPECT_EQ(rig->try_join(as("ada")), "save_unreadable");
  rig->run(60);
  EXPECT_THAT(select("SELECT save FROM sidestep_saves"), ElementsAre("7"));
}

TEST_P(Lasting, ACommandIsAnsweredOnlyOnceItIsCommitted) {
  const RoomId room = join(as("ada", "den")).room;
  std::optional<CommandAnswer> answer;
  rig->store_runs = false;
  rig->lobby.command(room, {"grant", "1"}, [&](const auto& given) { answer = given; }, rig->now);
  rig->run(60);
  EXPECT_FALSE(answer);
  rig->store_runs = true;
  while (!answer) rig->run(1);
  EXPECT_EQ(std::get<std::string>(*answer), "true");
  EXPECT_EQ(gold_in_store(database.direct()), 1);
}

INSTANTIATE_FOR_EACH_STORE(Lasting);

}  // namespace
}  // namespace sidestep::server
