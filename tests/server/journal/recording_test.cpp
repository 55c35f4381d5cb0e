#include "tests/server/journal/studio.hpp"

namespace sidestep::server {
namespace {

/// All but ticks and hashes, in words.
std::vector<std::string> happenings_in(const std::string& bytes) {
  std::vector<std::string> words;
  const JournalFile file{bytes};
  for (const journal::Record& record : file.records()) {
    if (record.kind != journal::RecordKind::kSteps) continue;
    const auto steps = journal::parse<stored::Steps>(record);
    for (const stored::Step& step : steps.steps()) {
      if (step.has_join()) words.push_back("join " + step.join().name());
      if (step.has_leave()) words.push_back("leave " + step.leave().reason());
      if (step.has_chat()) words.push_back("chat " + step.chat().text());
      if (step.has_reload()) words.emplace_back("reload");
      if (step.has_note()) words.push_back(step.note());
      for (const stored::Message& message : step.tick().messages()) {
        words.push_back("message " + message.name());
      }
    }
  }
  return words;
}

std::uint64_t journal_failures(Rig& rig, JournalFailure cause) {
  return rig.metrics.journal_failures[cause].value() +
         rig.writer->metrics().journal_failures[cause].value();
}

TEST(Recording, HoldsAllThatHappenedAndVerifies) {
  Studio studio;
  Rig& rig = *studio.rig;
  Guest& ada = studio.join({.profile = {.name = "ada"}});
  Guest& bob = studio.join({.profile = {.name = "bob", .data = R"({"team": 2})"}});
  Guest& eve = studio.join({.profile = {.name = "eve", .spectator = true}});
  ada.say("hello");
  eve.tell_script("unheard");
  bob.tell_script("ready");
  bob.input = {.stick_x = -127, .buttons = 1U << 31, .aim = 65535, .shown_tick = UINT32_MAX};
  rig.run(320);
  rig.lobby.replace_worlds({std::make_shared<HostedWorld>(tally_world(kTallyScript + ' '))});
  rig.lobby.kick(ada.player, {DisconnectReason::REASON_KICKED}, rig.now);
  rig.router.lost(eve.connection, true, rig.now);
  rig.lobby.drain(rig.now, rig.now);
  rig.run(5);
  rig.lobby.close_room(bob.room, {DisconnectReason::REASON_ROOM_CLOSED, "enough"}, rig.now);
  rig.run(1);

  EXPECT_THAT(happenings_in(studio.file()),
              testing::ElementsAre("join ada", "join bob", "join eve", "chat hello",
                                   "message ready", "reload", "leave kicked", "leave left",
                                   "a drain began", "leave room_closed", "closed: enough"));
  const JournalFile file{studio.file()};
  const Verification found = verify_journal(file);
  EXPECT_TRUE(found.verified());
  EXPECT_TRUE(file.is_finished());
  EXPECT_EQ(found.last_tick, rig.metrics.ticks.value());
  EXPECT_EQ(found.hashes, 10);
  EXPECT_EQ(found.checkpoints, 2);
  EXPECT_THAT(found.players, testing::ElementsAre(std::pair{1U, "ada"}, std::pair{2U, "bob"}));
}

TEST(Recording, HoldsNoSecretAndNoFolder) {
  config::Settings settings = patient_settings();
  settings.server.join_key = settings.server.admin_token = settings.webhook.secret = "sesame";
  HostedWorld world = tally_world();
  world.script = std::make_shared<ScriptSource>(ScriptSource{"sesame/rules.lua", kTallyScript});
  Studio studio{settings, world};
  const Grant grant = studio.rig->reserve();
  studio.rig->dial(grant, client::Transport::kWebSocket);
  studio.rig->run(5);
  studio.rig->stop();
  std::string all;
  for (const journal::Record& record : journal::scan(studio.file()).records) {
    all += journal::unpack(record);
  }
  const Digest digest = digest_of(grant.resume);
  EXPECT_THAT(all, testing::HasSubstr(std::string{digest.begin(), digest.end()}));
  for (const std::string& secret : {grant.resume, grant.ticket, std::string{"sesame"}}) {
    EXPECT_THAT(all, testing::Not(testing::HasSubstr(secret)));
  }
}

TEST(Recording, ALongMatchGoesOnInFilesThatEachVerifyAlone) {
  Studio studio{journal_settings({.checkpoint_seconds = 1, .file_bytes = 2000})};
  studio.join();
  studio.rig->run(300);
  ASSERT_GT(studio.disk.journals().size(), 2);
  std::uint64_t tick = 0;
  for (const std::string& name : studio.disk.journals()) {
    const JournalFile file{studio.disk.files[name].bytes};
    const Verification found = verify_journal(file);
    EXPECT_TRUE(found.verified());
    EXPECT_EQ(found.first_tick, std::exchange(tick, found.last_tick));
    EXPECT_EQ(file.is_finished(), name != studio.disk.journals().back());
  }
}

TEST(Recording, TheFolderStaysWithinKeepBytesEvenWithOneEndlessRoom) {
  Studio studio{journal_settings({.checkpoint_seconds = 0.5, .keep_bytes = 20'000})};
  studio.disk.files["notes.txt"] = {};
  studio.join();
  for (int second = 0; second < 40; ++second) {
    studio.rig->run(30);
    ASSERT_LT(studio.disk.total_bytes(), 25'000);
  }
  EXPECT_GT(studio.rig->writer->metrics().journal_bytes.value(), 60'000);
  EXPECT_TRUE(studio.disk.files.contains("notes.txt"));
  studio.restart();
  EXPECT_GT(studio.recovered().ticks, 1170);
}

TEST(Recording, OnlyFinishedFilesAgeOut) {
  Studio studio{journal_settings({.keep_seconds = 3600})};
  Rig& rig = *studio.rig;
  rig.lobby.close_room(studio.join({.room = "over"}).room, {}, rig.now);
  studio.join({.room = "on"});
  studio.disk.clock += std::chrono::minutes{59};
  studio.restart();
  studio.rig->writer->run();
  EXPECT_EQ(studio.disk.journals().size(), 2);
  studio.disk.clock += std::chrono::hours{1000};
  studio.restart();
  studio.rig->writer->run();
  EXPECT_THAT(studio.disk.journals(), testing::ElementsAre(testing::HasSubstr("-on-")));
}

TEST(Recording, AFullDiskStopsItButNotTheGameAndItStartsAgain) {
  Studio studio{journal_settings({.checkpoint_seconds = 1})};
  const Guest& guest = studio.join();
  studio.disk.free_bytes = 7;
  studio.rig->run(100);
  EXPECT_GT(guest.session.view().tick(), 100);
  EXPECT_GE(journal_failures(*studio.rig, JournalFailure::kDisk), 3);
  studio.disk.free_bytes.reset();
  studio.rig->run(60);
  EXPECT_EQ(studio.disk.journals().size(), 2);
  EXPECT_EQ(JournalFile{studio.file()}.torn_bytes(), 0);
  studio.expect_all_verified();
  studio.restart();
  EXPECT_GT(studio.recovered().ticks, 140);
}

TEST(Recording, AStuckDiskIsNoticedWithinSecondsAndNothingPilesUp) {
  Studio studio;
  Rig& rig = *studio.rig;
  const Guest& guest = studio.join();
  rig.writer_runs = false;
  rig.run(200);
  EXPECT_GT(journal_failures(rig, JournalFailure::kSlow), 0);
  const std::size_t queued = rig.writer->queue().queued_bytes;
  rig.run(400);
  EXPECT_EQ(rig.writer->queue().queued_bytes, queued);
  EXPECT_GT(guest.session.view().tick(), 600);
  rig.writer_runs = true;
  rig.run(60);
  EXPECT_EQ(studio.disk.journals().size(), 2);
  studio.expect_all_verified();
}

TEST(Recording, WhatWaitsForTheDiskIsBoundedAndADrainStillSaves) {
  Studio studio{journal_settings({.checkpoint_seconds = 0.1, .queued_bytes = 4096})};
  Rig& rig = *studio.rig;
  const Guest& guest = studio.join();
  rig.writer_runs = false;
  rig.run(90);
  EXPECT_GT(journal_failures(rig, JournalFailure::kSlow), 0);
  EXPECT_LT(rig.writer->queue().queued_bytes, 8192);
  const sim::WorldState state = rig.room_of(guest).world().save();
  EXPECT_TRUE(rig.stop());
  studio.restart();
  EXPECT_EQ(studio.recovered(), state);
}

TEST(Recording, AFileThatIsDeletedIsFollowedByANewOne) {
  Studio studio{journal_settings({.checkpoint_seconds = 1})};
  studio.join();
  studio.disk.files.clear();
  studio.rig->run(60);
  studio.expect_all_verified();
}

TEST(Recording, AStepInWhichTheScriptRanOutOfTimeIsReplacedByItsOutcome) {
  config::Settings hasty;
  hasty.limits.script = {
      .instructions = 1LL << 39, .instructions_per_tick = 1LL << 39, .seconds = 0.01};
  Studio studio{hasty, tally_world(R"(return { on_message = function(room)
    while true do room.data.spins = (room.data.spins or 0) + 1 end
  end })")};
  Guest& guest = studio.join();
  guest.tell_script("spin");
  studio.rig->run(80);
  const std::int64_t spins = tally_of(studio.rig->room_of(guest).world().room_data(), "spins");
  const Verification found = verify_journal(JournalFile{studio.file()});
  EXPECT_TRUE(found.verified());
  EXPECT_EQ(found.unrepeatable_steps, 1);
  EXPECT_EQ(found.hashes, 2);
  studio.restart();
  EXPECT_GT(spins, 0);
  EXPECT_EQ(tally_of(studio.recovered().room_data, "spins"), spins);
}

}  // namespace
}  // namespace sidestep::server
