#include "client/bots/tactics.hpp"
#include "protocol/journal/world_codec.hpp"
#include "server/journal/room_codec.hpp"
#include "tests/server/journal/studio.hpp"
#include "tests/server/worlds/built_in.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {
namespace {

/// Two players for eleven seconds, and then a drain.
std::string short_match() {
  Studio studio;
  studio.join({.profile = {.name = "ada"}});
  studio.join().say("hello");
  studio.rig->run(330);
  studio.rig->stop();
  return studio.file();
}

/// The second player's stick is a little further east.
std::string with_other_input(const std::string& file) {
  return forged<stored::Steps>(file, journal::RecordKind::kSteps, [](stored::Steps& steps) {
    for (stored::Step& step : *steps.mutable_steps()) {
      const stored::Tick& tick = step.tick();
      if (tick.skips_size() == 1 && tick.skips(0) == 1 && (tick.masks(0) & 2) != 0) {
        step.mutable_tick()->set_changes(0, tick.changes(0) - 40);
      }
    }
  });
}

TEST(Replay, NamesTheFirstHashCheckpointEntityAndFieldThatDiffer) {
  const Verification found = verify_journal(JournalFile{with_other_input(short_match())});
  EXPECT_FALSE(found.verified());
  EXPECT_EQ(found.wrong_hash_tick, 30);
  ASSERT_TRUE(found.divergence);
  EXPECT_EQ(found.divergence->tick, 300);
  EXPECT_EQ(found.divergence->entity, 2);
  EXPECT_EQ(found.divergence->kind, "player");
  EXPECT_EQ(found.divergence->field, "entities.position.x");
}

TEST(Replay, UnderOtherRulesNothingIsVerifiedButCheckpointsRestore) {
  const std::string match = short_match();
  Studio studio;
  studio.disk.files["old.journal"] = {
      forged<stored::Header>(with_other_input(match), journal::RecordKind::kHeader,
                             [](stored::Header& header) { header.set_rules_version(0); })};
  const Verification found = verify_journal(JournalFile{studio.file()});
  EXPECT_FALSE(found.our_rules || found.verified() || found.divergence || found.wrong_hash_tick);
  studio.restart();
  const JournalFile file{match};
  const auto last = journal::parse<stored::Checkpoint>(file.records()[file.checkpoints().back()]);
  EXPECT_EQ(studio.recovered(), journal::read_state(last.state()));
}

TEST(Replay, SpectatorsWatchTheMatchToItsEnd) {
  const auto file = std::make_shared<const JournalFile>(short_match());
  for (const std::uint64_t from : {0, 310}) {
    HostedWorld world = from_stored(journal::parse<stored::World>(file->world()));
    world.data.view = {4000, 4000};
    world.recording = std::make_shared<Recording>(Recording{file, file->checkpoint_at(from)});
    Rig rig{{world}, patient_settings()};
    const Guest& guest = rig.join();
    EXPECT_EQ(guest.session.self(), nullptr);
    EXPECT_EQ(guest.session.view().tick() / 100, from / 100);
    rig.run(340);
    const auto last =
        journal::parse<stored::Checkpoint>(file->records()[file->checkpoints().back()]);
    const sim::WorldState end = journal::read_state(last.state());
    EXPECT_EQ(rig.room_of(guest).world().save(), end);
    EXPECT_EQ(guest.session.view().find(1)->traits.name, "ada");
    EXPECT_EQ(guest.session.view().find(1)->place.corner, sim::pixel_of(end.entities[0].position));
    EXPECT_EQ(guest.chats().size(), from == 0 ? 2 : 1);
    EXPECT_EQ(guest.chats().back(), "The recording ends here.");
  }
}

class JournalOf : public testing::TestWithParam<const char*> {};

TEST_P(JournalOf, BotsVerifiesFromEveryCheckpointAndHoldsTheWholeWorld) {
  config::Settings settings = patient_settings();
  settings.journal = {.checkpoint_seconds = 2, .file_bytes = 1};
  Studio studio{settings, built_in_world(GetParam())};
  std::vector<client::Tactics> bots;
  for (std::uint32_t seed = 1; seed <= 6; ++seed) {
    studio.join();
    bots.emplace_back(seed * 7919);
  }
  for (int tick = 0; tick < 400; ++tick) {
    auto bot = bots.begin();
    for (Guest& guest : studio.rig->guests) guest.input = (bot++)->next(guest.session);
    studio.rig->run(1);
  }
  EXPECT_GT(studio.disk.journals().size(), 5);
  studio.expect_all_verified();
  const HostedWorld read =
      from_stored(journal::parse<stored::World>(JournalFile{studio.file()}.world()));
  EXPECT_EQ(*read.data.game, *studio.world.data.game);
  EXPECT_EQ(read.hash, studio.world.hash);
}

// These files were written by an optimised g++ build under eight bots, and saved by a drain. They
// stand for what users have stored, so they are never written again.
void expect_stored_journal_comes_back(const std::string& folder, const std::string& world) {
  const std::string bytes =
      test::read_file(test::source_dir() / "tests/server/journal" / folder / (world + ".journal"));
  const Verification found = verify_journal(JournalFile{bytes});
  EXPECT_GT(found.last_tick, 20 * found.tick_rate);
  EXPECT_EQ(found.verified(), found.our_rules) << "if the rules have changed, raise kRulesVersion";
  EXPECT_EQ(found.hashes, found.our_rules ? found.last_tick / found.tick_rate : 0);

  Studio studio{patient_settings(), built_in_world(world)};
  studio.disk.files["stored.journal"] = {bytes};
  studio.restart();
  EXPECT_EQ(studio.recovered().ticks, found.last_tick);
  EXPECT_EQ(studio.rig->lobby.seats().size(), 8);
  studio.rig->run(100);
  EXPECT_EQ(studio.rig->metrics.ticks.value(), 99) << "the first step only opens the room";
  for (const Counter& failures : studio.rig->metrics.script_failures.counters) {
    EXPECT_EQ(failures.value(), 0);
  }
}

TEST_P(JournalOf, FormatVersion2OpensWholeAndItsRoomComesBack) {
  expect_stored_journal_comes_back("v2", GetParam());
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, JournalOf,
                         testing::Values("town", "caves", "towers", "keep", "flags"),
                         [](const auto& row) { return std::string{row.param}; });

class FirstJournalOf : public testing::TestWithParam<const char*> {};

TEST_P(FirstJournalOf, FormatVersion1OpensWholeAndItsRoomComesBack) {
  expect_stored_journal_comes_back("v1", GetParam());
}

INSTANTIATE_TEST_SUITE_P(BuiltIn, FirstJournalOf,
                         testing::Values("town", "caves", "towers", "keep"),
                         [](const auto& row) { return std::string{row.param}; });

}  // namespace
}  // namespace sidestep::server
