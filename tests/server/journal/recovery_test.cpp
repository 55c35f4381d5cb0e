#include "tests/server/journal/studio.hpp"

namespace sidestep::server {
namespace {

TEST(Recovery, ACrashCostsUnderASecondAndPlayersResumeTheirOwnEntities) {
  Studio studio;
  studio.join();
  Guest& before = studio.join({.profile = {.name = "ada", .user_id = "u7"}});
  before.tell_script("ready");
  std::map<std::uint64_t, std::uint64_t> hashes;
  for (int tick = 0; tick < 400; ++tick) {
    studio.rig->run(1);
    const sim::World& world = studio.rig->room_of(before).world();
    hashes[world.ticks()] = world.hash();
  }
  const auto [resume, player, entity] =
      std::tuple{before.resume, before.player, before.session.self()->id};

  studio.restart();
  EXPECT_GT(studio.recovered().ticks + 20, hashes.rbegin()->first);
  EXPECT_EQ(sim::hash_of(studio.recovered()), hashes[studio.recovered().ticks]);
  const Guest& after = studio.join({.resume = resume});
  EXPECT_EQ(after.player, player);
  EXPECT_EQ(after.session.self()->id, entity);
  EXPECT_EQ(after.session.self()->traits.name, "ada");
  EXPECT_GT(after.session.view().tick(), studio.recovered().ticks);
  EXPECT_EQ(studio.rig->lobby.seats().at(player).profile.user_id, "u7");
  const sim::Table& data = studio.rig->room_of(after).world().room_data();
  EXPECT_EQ(tally_of(data, "joins"), 2);
  EXPECT_EQ(tally_of(data, "messages"), 1);
  EXPECT_EQ(tally_of(data, "reloads"), 0);

  const Guest& newcomer = studio.join();
  EXPECT_EQ(newcomer.room, after.room);
  EXPECT_GT(newcomer.player, player);
  studio.rig->run(30 * 30);
  EXPECT_EQ(tally_of(data, "leaves"), 1);
  studio.expect_all_verified();
}

TEST(Recovery, ADrainSavesExactlyAndTellsPlayersToComeBack) {
  Studio studio;
  Guest& guest = studio.join({.room = "den"});
  const std::string watcher = studio.join({.room = "den", .profile = {.spectator = true}}).resume;
  studio.rig->run(7);
  const sim::WorldState state = studio.rig->room_of(guest).world().save();
  EXPECT_TRUE(studio.rig->stop());
  EXPECT_EQ(guest.ending(), "room_saved");
  EXPECT_EQ(studio.rig->try_join({.resume = guest.resume}), "draining");

  studio.restart();
  EXPECT_EQ(studio.recovered(), state);
  EXPECT_EQ(studio.join({.resume = watcher}).session.self(), nullptr);
  EXPECT_NE(studio.rig->reserve().seat->room->name, "den");
}

TEST(Recovery, AMessageThatCameJustBeforeTheDrainEndedIsHeard) {
  Studio studio;
  studio.join().tell_script("last");
  studio.rig->run(1);
  studio.rig->stop();
  studio.restart();
  EXPECT_EQ(tally_of(studio.recovered().room_data, "messages"), 1);
}

TEST(Recovery, ARoomThatClosedStaysClosed) {
  Studio studio;
  studio.rig->lobby.close_room(studio.join().room, {}, studio.rig->now);
  studio.rig->run(1);
  studio.restart();
  EXPECT_TRUE(studio.rig->lobby.rooms().empty());
}

TEST(Recovery, ARoomTakesTheNewScriptAndKeepsItsMap) {
  Studio studio;
  const std::string resume = studio.join().resume;
  studio.rig->run(40);
  studio.world = tally_world(R"(return {
    on_reload = function(room) room.data.heard = room.data.joins end,
    timers = { ring = function() end } })",
                             50);
  studio.restart();
  const Guest& guest = studio.join({.resume = resume});
  EXPECT_EQ(guest.session.map().columns, 24);
  EXPECT_EQ(tally_of(studio.rig->room_of(guest).world().room_data(), "heard"), 1);
  EXPECT_EQ(studio.join().session.map().columns, 50);
  studio.expect_all_verified();
}

TEST(Recovery, ARoomOutlivesItsWorldAndANewScriptThatDoesNotSuitIt) {
  HostedWorld other = host_world(field_settings("other"), open_field(9, 9));
  for (const HostedWorld& next : {other, tally_world("return { tiles = { lava = {} } }")}) {
    Studio studio;
    const std::string resume = studio.join().resume;
    studio.world = next;
    studio.restart();
    const Guest& guest = studio.join({.resume = resume});
    studio.rig->run(40);
    EXPECT_EQ(tally_of(studio.rig->room_of(guest).world().room_data(), "rings"), 1);
  }
}

TEST(Recovery, ATailTornAtAnyByteIsCutOff) {
  Studio studio;
  studio.join();
  const std::size_t shortest = studio.file().size();
  studio.rig->run(35);
  const FakeDisk whole = studio.disk;
  for (std::size_t size = shortest; size < whole.total_bytes(); ++size) {
    studio.disk = whole;
    studio.file().resize(size);
    studio.restart();
    studio.rig->run(1);
    ASSERT_EQ(studio.rig->lobby.seats().size(), 1) << size;
    const JournalFile first{studio.file()};
    ASSERT_TRUE(first.is_finished() && first.torn_bytes() == 0) << size;
  }
}

TEST(Recovery, ACrashAtAnyMomentOfTheRestartLosesNothing) {
  Studio studio;
  studio.join();
  studio.rig->stop();
  const FakeDisk saved = studio.disk;
  bool crashed = true;
  for (std::size_t moments = 0; crashed;
       moments += studio.disk.files.contains("next.tmp") ? 97 : 1) {
    studio.disk = saved;
    studio.disk.moments_until_crash = moments;
    try {
      studio.restart();
      studio.rig->run(1);
      crashed = false;
    } catch (const FakeDisk::Crash&) {
      Studio next;
      next.disk = studio.disk;
      next.restart();
      ASSERT_EQ(next.rig->lobby.rooms().size(), 1) << moments;
      ASSERT_EQ(next.rig->lobby.seats().size(), 1) << moments;
    }
  }
}

TEST(Recovery, AFileThatCannotBeTrustedIsSetAsideUnchangedAndOthersComeBack) {
  using Spoil = void (*)(std::string&);
  for (const Spoil spoil : std::initializer_list<Spoil>{
           [](std::string& file) {
             const JournalFile whole{file};
             file[whole.records()[whole.checkpoints().front()].offset + 20] ^= 1;  // Its only one.
           },
           [](std::string& file) { file[17] = journal::kFormatVersion + 1; },
           [](std::string& file) { file.clear(); },
           [](std::string& file) { file = "not a journal"; },
           [](std::string& file) { file.resize(200); },
           [](std::string& file) {
             file = forged<stored::Script>(file, journal::RecordKind::kScript,
                                           [](auto& script) { script.set_text("return ("); });
           }}) {
    Studio studio;
    studio.join({.room = "bad"});
    studio.join({.room = "good"});
    spoil(studio.file());
    const std::string name = studio.disk.journals().front();
    const std::string bytes = studio.file();
    studio.disk.files[name + ".set-aside"] = {"an earlier one"};
    studio.settings.journal.keep_bytes = 0;
    studio.restart();
    studio.rig->run(5);
    ASSERT_EQ(studio.rig->lobby.rooms().size(), 1);
    EXPECT_EQ(studio.rig->lobby.rooms().begin()->second.name, "good");
    EXPECT_EQ(studio.disk.files[name + ".set-aside"].bytes, "an earlier one");
    EXPECT_EQ(studio.disk.files.at(name + ".set-aside-2").bytes, bytes);
    EXPECT_EQ(studio.rig->writer->metrics().journals_set_aside.value(), 1);
  }
}

/// Three rooms with 600 steps to play again, and then one with a few. Gives each one's secret.
std::vector<std::string> crash_with_heavy_rooms(Studio& studio) {
  std::vector<std::string> secrets;
  for (const char* room : {"", "heavy", "heavier"}) {
    secrets.push_back(studio.join({.room = room}).resume);
  }
  studio.rig->run(600);
  studio.disk.clock += std::chrono::seconds{20};
  secrets.push_back(studio.join({.room = "light"}).resume);
  studio.restart(Recovering::kByHand);
  return secrets;
}

TEST(Recovery, HeavyRoomsHoldUpNeitherALightOneNorNewPlayers) {
  Studio studio{journal_settings({.checkpoint_seconds = 600})};
  const std::vector<std::string> secrets = crash_with_heavy_rooms(studio);
  Rig& rig = *studio.rig;
  const Guest& newcomer = studio.join();
  EXPECT_EQ(newcomer.player, PlayerId{5});
  EXPECT_EQ(rig.room_of(newcomer).name(), "field-2");

  rig.recover(100);
  EXPECT_EQ(rig.lobby.rooms_awaited(), 3);
  EXPECT_EQ(studio.join({.resume = secrets[3]}).player, PlayerId{4});
  EXPECT_EQ(rig.try_join({.resume = secrets[1]}), "draining");
  EXPECT_EQ(rig.try_join({.room = "heavy"}), "draining");
  EXPECT_EQ(rig.try_join({.resume = "nobody's"}), "unknown_resume");

  // The grace starts only once the room is back.
  rig.stall(std::chrono::minutes{5});
  rig.recover(10'000);
  rig.run(30);
  const Guest& back = studio.join({.resume = secrets[1]});
  EXPECT_EQ(back.player, PlayerId{2});
  EXPECT_GT(back.session.view().tick(), 600);
  EXPECT_EQ(studio.join({.room = "heavy"}).room, back.room);
}

TEST(Recovery, StoppingInTheMiddleOfItLosesNothing) {
  Studio studio{journal_settings({.checkpoint_seconds = 600})};
  const std::vector<std::string> secrets = crash_with_heavy_rooms(studio);
  studio.rig->recover(100);
  studio.rig->run(2);
  EXPECT_TRUE(studio.rig->stop());
  studio.rig->recover(10'000);
  EXPECT_TRUE(studio.rig->lobby.rooms().empty());
  studio.restart();
  for (const std::string& secret : secrets) {
    EXPECT_EQ(studio.rig->try_join({.resume = secret}), "granted");
  }
}

TEST(Recovery, ARoomThatTurnsOutToBeLostIsNoLongerWaitedFor) {
  Studio studio;
  const std::string secret = studio.join({.room = "den"}).resume;
  studio.file() = forged<stored::Script>(studio.file(), journal::RecordKind::kScript,
                                         [](auto& script) { script.set_text("return ("); });
  studio.restart(Recovering::kByHand);
  EXPECT_EQ(studio.rig->try_join({.resume = secret}), "draining");
  studio.rig->recover(1);
  EXPECT_EQ(studio.rig->try_join({.resume = secret}), "unknown_resume");
  EXPECT_EQ(studio.rig->try_join({.room = "den"}), "granted");
}

TEST(Recovery, JournalsOfTwoServersShareAFolderWithoutSharingPlayers) {
  Studio one;
  Studio other;
  other.restart();
  const std::string first = one.join({.room = "a"}).resume;
  const std::string second = other.join({.room = "b"}).resume;
  one.disk.files["copied.journal"] = one.disk.files["copied again.journal"] = {other.file()};
  one.starts = 5;
  one.restart();
  EXPECT_EQ(one.rig->lobby.rooms().size(), 2);
  EXPECT_NE(one.join({.resume = first}).player, one.join({.resume = second}).player);
}

}  // namespace
}  // namespace sidestep::server
