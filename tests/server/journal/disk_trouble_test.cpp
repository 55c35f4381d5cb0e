#include "tests/server/journal/studio.hpp"

namespace sidestep::server {
namespace {

/// Leaves a finished journal.
void play_and_close(Studio& studio, const std::string& room) {
  const RoomId id = studio.join({.room = room}).room;
  studio.rig->run(60);
  studio.rig->lobby.close_room(id, {}, studio.rig->now);
  studio.rig->run(1);
  studio.disk.clock += std::chrono::minutes{1};
}

TEST(FullDisk, TheOldestFinishedJournalsMakeWayAndNoMoreThanMust) {
  Studio studio;
  for (const char* room : {"oldest", "older", "newest"}) play_and_close(studio, room);
  const Guest& guest = studio.join({.room = "live"});
  studio.disk.files["kept.journal.set-aside"] = {std::string(9000, 'x')};
  studio.disk.free_bytes = 7;
  EXPECT_THAT(log_of([&] { studio.rig->run(60); }),
              testing::ContainsRegex("disk is full, so the finished journal .*oldest"));
  using testing::HasSubstr;
  EXPECT_THAT(studio.disk.journals(),
              testing::ElementsAre(HasSubstr("older"), HasSubstr("newest"), HasSubstr("live")));
  EXPECT_EQ(studio.disk.files.size(), 6) << "with two marks of closing, and the one set aside";
  EXPECT_EQ(studio.rig->writer->metrics().journal_failures[JournalFailure::kDisk].value(), 0);
  studio.expect_all_verified();

  studio.disk.free_bytes = 0;
  EXPECT_TRUE(studio.rig->stop());
  EXPECT_EQ(guest.ending(), "room_saved");
}

TEST(FullDisk, ARoomThatClosesOnItStaysClosedAndMakesWayToo) {
  Studio studio;
  const RoomId id = studio.join({.room = "over"}).room;
  studio.disk.free_bytes = 0;
  studio.rig->lobby.close_room(id, {}, studio.rig->now);
  studio.rig->run(1);
  studio.restart();
  EXPECT_TRUE(studio.rig->lobby.rooms().empty());
  studio.disk.free_bytes = 1000;
  studio.join({.room = "next"});
  EXPECT_THAT(studio.disk.journals(), testing::ElementsAre(testing::HasSubstr("next")));
}

TEST(FullDisk, SoDoAnOpenRoomsOldSteps) {
  Studio studio;
  Guest& guest = studio.join();
  const std::size_t space = 6 * studio.file().size();
  studio.disk.free_bytes = space;
  sim::Random random{1};
  const Metrics& metrics = studio.rig->writer->metrics();
  while (metrics.journal_bytes.value() < 5 * space) {
    guest.say(std::to_string(random.next()));
    studio.rig->run(4);
    ASSERT_EQ(metrics.journal_failures[JournalFailure::kDisk].value(), 0);
  }
  EXPECT_TRUE(studio.rig->stop());
}

TEST(DiskFault, DeletesNothingAndRecordingResumesWithTheDisk) {
  Studio studio;
  play_and_close(studio, "over");
  const Guest& guest = studio.join();
  studio.disk.writes_fail = true;
  studio.rig->run(90);
  EXPECT_EQ(studio.rig->writer->metrics().journal_failures[JournalFailure::kDisk].value(), 1)
      << "the room is asked for no checkpoint that could not be written";
  studio.disk.writes_fail = false;
  studio.rig->run(2);
  const std::uint64_t tick = studio.rig->room_of(guest).tick();
  EXPECT_EQ(studio.disk.journals().size(), 3);
  studio.expect_all_verified();
  studio.restart();
  EXPECT_EQ(studio.recovered().ticks, tick);
}

class Saving : public testing::TestWithParam<client::Transport> {};

TEST_P(Saving, EachRoomsPlayersAreToldTheTruth) {
  Studio studio;
  Rig& rig = *studio.rig;
  const Guest& lucky = rig.join(GetParam(), {.room = "lucky"});
  const Guest& unlucky = rig.join(GetParam(), {.room = "unlucky"});
  rig.store->run_now([](Database& database) {
    database.run(
        "CREATE TRIGGER jinx BEFORE UPDATE ON sidestep_rooms WHEN NEW.name = 'unlucky'"
        " BEGIN SELECT RAISE(ABORT, 'jinxed'); END");
  });
  EXPECT_FALSE(rig.stop());
  EXPECT_EQ(lucky.ending(), "room_saved");
  ASSERT_EQ(unlucky.ending(), "server_stopped");
  EXPECT_THAT(unlucky.session.ending()->message, testing::HasSubstr("could not save"));
}

TEST_P(Saving, ARoomNeedsNoJournalToBeSaved) {
  Studio studio{patient_settings(), tally_world(), database_in_memory()};
  const Guest& guest = studio.rig->join(GetParam());
  studio.disk.writes_fail = studio.disk.syncs_fail = true;
  studio.rig->run(20);
  const std::uint64_t tick = studio.rig->room_of(guest).tick();
  EXPECT_TRUE(studio.rig->stop());
  EXPECT_EQ(guest.ending(), "room_saved");
  studio.restart();
  EXPECT_EQ(studio.recovered().ticks, tick);
}

TEST_P(Saving, PlayersWaitForASlowStoreButNotForAStuckOne) {
  for (const bool stuck : {false, true}) {
    Studio studio;
    Rig& rig = *studio.rig;
    const Guest& guest = rig.join(GetParam());
    rig.store_runs = false;
    rig.lobby.close_all(rig.now);
    rig.run(90);
    EXPECT_EQ(guest.ending(), "");
    EXPECT_EQ(rig.try_join({.resume = guest.resume}), "draining");
    rig.store_runs = !stuck;
    rig.run(35);
    EXPECT_EQ(guest.ending(), stuck ? "server_stopped" : "room_saved");
    EXPECT_FALSE(rig.lobby.saving());
  }
}

TEST_P(Saving, ASlowedRoomHasTimeToFinishItsTick) {
  Studio studio{patient_settings(), tally_world(R"(return {
    on_message = function(room) room.data.slow = true end,
    on_tick = function(room) if room.data.slow then room:emit('work') end end,
  })")};
  Rig& rig = *studio.rig;
  rig.threads.work_done = [&] {
    return std::chrono::milliseconds{4500} * static_cast<int>(rig.metrics.events.value());
  };
  Guest& guest = rig.join(GetParam());
  guest.tell_script("slow");
  while (rig.metrics.events.value() < 2) rig.run(1);
  rig.lobby.close_all(rig.now);
  rig.run(130);
  EXPECT_EQ(guest.ending(), "");
  rig.run(150);
  EXPECT_EQ(guest.ending(), "room_saved");
}

INSTANTIATE_TEST_SUITE_P(Transports, Saving,
                         testing::Values(client::Transport::kUdp, client::Transport::kWebSocket),
                         [](const auto& row) { return row.index == 0 ? "Udp" : "WebSocket"; });

}  // namespace
}  // namespace sidestep::server
