#include <algorithm>

#include "server/journal/file_names.hpp"
#include "server/journal/room_codec.hpp"
#include "sim/core/random.hpp"
#include "tests/server/journal/studio.hpp"
#include "tests/server/worlds/built_in.hpp"
#include "tests/support/paths.hpp"

namespace sidestep::server {
namespace {

using journal::RecordKind;
using testing::HasSubstr;

constexpr std::size_t kRecordHeadBytes = 13;

/// Two players in a named room for five seconds, with a checkpoint every two.
struct Mishap {
  explicit Mishap(std::int64_t file_bytes = 1 << 20)
      : studio{journal_settings({.checkpoint_seconds = 2, .file_bytes = file_bytes})} {
    studio.join({.room = "the den"});
    Guest& guest = studio.join({.room = "the den"});
    resume = guest.resume;
    for (int tick = 0; tick < 165; ++tick) {
      if (tick % 7 == 0) guest.input.stick_x = -guest.input.stick_x;
      studio.rig->run(1);
      const sim::World& world = studio.rig->room_of(guest).world();
      hashes[world.ticks()] = world.hash();
    }
  }

  /// Ends the recording, as by a crash unless the room has been stopped or closed.
  void keep() {
    disk = studio.disk;
    name = disk.journals().back();
    whole = disk.files.at(name).bytes;
    records = journal::scan(whole).records;
    studio.restart();
    if (!studio.rig->recovered.empty()) last_tick = studio.recovered().ticks;
  }

  /// Starts a server with these bytes for the newest journal.
  void restart_with(const std::string& bytes) {
    studio.disk = disk;
    studio.disk.files.at(name).bytes = bytes;
    studio.restart();
    studio.rig->run(2);
  }

  [[nodiscard]] std::string flipped(std::size_t at) const {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << at % 8);
    return bytes;
  }

  [[nodiscard]] std::string zeroed(std::size_t from, std::size_t to) const {
    return std::string{whole}.replace(from, to - from, to - from, '\0');
  }

  [[nodiscard]] std::size_t body_of(std::size_t place) const {
    return records[place].offset + kRecordHeadBytes + records[place].packed.size() / 2;
  }

  [[nodiscard]] std::size_t last_checkpoint() const {
    return JournalFile{whole}.checkpoints().back();
  }

  /// The tick that the file has reached just before this record.
  [[nodiscard]] std::uint64_t tick_before(std::size_t place) const {
    std::uint64_t tick = 0;
    for (const journal::Record& record : std::span{records}.first(place)) {
      if (record.kind == RecordKind::kCheckpoint) {
        tick = journal::parse<stored::Checkpoint>(record).tick();
      } else if (record.kind == RecordKind::kSteps) {
        tick += std::ranges::count_if(journal::parse<stored::Steps>(record).steps(),
                                      &stored::Step::has_tick);
      }
    }
    return tick;
  }

  void expect_back_at(std::uint64_t tick, const std::string& bytes) {
    restart_with(bytes);
    ASSERT_EQ(studio.rig->recovered.size(), 1);
    EXPECT_EQ(studio.recovered().ticks, tick);
    EXPECT_EQ(sim::hash_of(studio.recovered()), hashes[tick]);
    EXPECT_EQ(studio.rig->reserve({.resume = resume}).seat->room->name, "the den");
    EXPECT_TRUE(studio.disk.files[name + ".set-aside"].bytes == bytes);
  }

  Studio studio;
  std::string resume;
  std::map<std::uint64_t, std::uint64_t> hashes;
  FakeDisk disk;
  std::string name;
  std::string whole;
  std::vector<journal::Record> records;
  std::uint64_t last_tick = 0;
};

TEST(Damage, AFlippedBitAnywhereCostsADrainedRoomNothing) {
  Mishap mishap;
  mishap.studio.rig->stop();
  mishap.keep();
  std::vector<std::size_t> places{3, 19};
  for (std::size_t place = 0; place < mishap.records.size(); ++place) {
    places.push_back(mishap.records[place].offset + place % kRecordHeadBytes);
    places.push_back(mishap.body_of(place));
  }
  for (const std::size_t at : places) {
    SCOPED_TRACE(at);
    mishap.expect_back_at(mishap.last_tick, mishap.flipped(at));
  }
  mishap.studio.expect_all_verified();
}

TEST(Damage, AfterACrashOnlyLostStepsSinceTheLastCheckpointCostAnything) {
  for (const std::int64_t file_bytes : {1 << 20, 1}) {
    Mishap mishap{file_bytes};
    mishap.keep();
    const std::size_t checkpoint = mishap.last_checkpoint();
    ASSERT_GT(mishap.last_tick, 150);
    for (std::size_t place = 0; place < mishap.records.size(); ++place) {
      SCOPED_TRACE(testing::Message{} << "file_bytes " << file_bytes << ", record " << place);
      mishap.expect_back_at(place > checkpoint ? mishap.tick_before(place) : mishap.last_tick,
                            mishap.flipped(mishap.body_of(place)));
    }
  }
}

TEST(Damage, AZeroedBlockNeverBringsBackARoomThatNeverWas) {
  Mishap mishap{1};
  mishap.keep();
  const std::size_t first_steps = mishap.records[mishap.last_checkpoint() + 1].offset;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(testing::Message{} << "seed " << seed);
    sim::Random random{seed};
    const std::size_t to = mishap.whole.size() - random.below(seed % 2 == 0 ? 400 : 3000);
    const std::size_t from = to - std::min<std::size_t>(to, 16 + random.below(4096));
    mishap.restart_with(mishap.zeroed(from, to));
    ASSERT_EQ(mishap.studio.rig->recovered.size(), 1);
    const sim::WorldState& state = mishap.studio.recovered();
    EXPECT_GE(state.ticks, to <= first_steps ? mishap.last_tick : 120);
    EXPECT_EQ(sim::hash_of(state), mishap.hashes[state.ticks]);
  }
}

TEST(Damage, TheLogSaysWhereItIsAndWhatWasLost) {
  Mishap mishap;
  mishap.keep();
  const std::size_t late = mishap.last_checkpoint() + 1;
  EXPECT_THAT(
      log_of([&] { mishap.restart_with(mishap.flipped(mishap.body_of(late))); }),
      testing::AllOf(HasSubstr(fmt::format("Steps record at byte {}", mishap.records[late].offset)),
                     HasSubstr("the den has lost all that happened after tick 120"),
                     HasSubstr("is set aside as")));
  EXPECT_THAT(log_of([&] { mishap.restart_with(mishap.flipped(mishap.body_of(4))); }),
              HasSubstr("the den has lost none of its play"));
}

TEST(Damage, TheLogIsSureOnlyOfWhatIsKnown) {
  Mishap crashed;
  crashed.keep();
  EXPECT_THAT(log_of([&] { crashed.restart_with(crashed.flipped(crashed.body_of(2))); }),
              testing::AllOf(HasSubstr("may differ"), testing::Not(HasSubstr("lost none"))));
  Mishap drained;
  drained.studio.rig->stop();
  drained.keep();
  const std::size_t last_note = drained.body_of(drained.records.size() - 1);
  EXPECT_THAT(log_of([&] { drained.restart_with(drained.flipped(last_note)); }),
              HasSubstr("lost none of its play"));
}

TEST(Damage, OnlyAWorldWithTheSameKindsStandsInForALostOne) {
  Mishap mishap;
  mishap.studio.rig->stop();
  mishap.keep();
  const auto restart_in = [&](const std::function<void(sim::Game&)>& edit) {
    sim::Game game = *tally_world().data.game;
    edit(game);
    mishap.studio.world = with_script(host_game(field_settings(), game), kTallyScript);
    return log_of([&] { mishap.restart_with(mishap.flipped(mishap.body_of(1))); });
  };
  EXPECT_THAT(restart_in([](sim::Game& game) { game.tall_bodies = true; }),
              HasSubstr("is recovered"));
  EXPECT_THAT(restart_in([](sim::Game& game) { game.entity_kinds.push_back({.name = "bomb"}); }),
              HasSubstr("has other kinds"));
  EXPECT_TRUE(mishap.studio.rig->recovered.empty());
  EXPECT_TRUE(mishap.studio.disk.files.contains(mishap.name + ".set-aside"));
}

TEST(Damage, ARoomOfFormatVersion1DoesNotTakeAWorldThatLacksItsKinds) {
  std::string bytes = test::read_file(test::source_dir() / "tests/server/journal/v1/town.journal");
  bytes[journal::scan(bytes).records[1].offset + kRecordHeadBytes + 9] ^= 1;
  const HostedWorld town = built_in_world("town");
  sim::Game bare = *town.data.game;
  bare.entity_kinds.resize(1);
  bare.placements.clear();
  Studio studio{patient_settings(), host_game(town.settings, bare)};
  // With no script to fail on a missing kind, only the check of the checkpoint is left.
  bytes[journal::salvage(bytes).records[1].offset + kRecordHeadBytes + 9] ^= 1;
  studio.disk.files = {{"20260131T120000Z-town-1-9c41e07a-0001.journal", {bytes}}};
  EXPECT_THAT(log_of([&] { studio.restart(); }), HasSubstr("is impossible in its world"));
  EXPECT_TRUE(studio.rig->recovered.empty());
}

TEST(Damage, ACrashAtAnyMomentOfTheRestartStillLeavesAnEarlierPartToGoBy) {
  Mishap mishap{1};
  mishap.keep();
  Studio& studio = mishap.studio;
  studio.settings.journal.keep_bytes = 0;
  bool crashed = true;
  for (std::size_t moments = 0; crashed;
       moments += studio.disk.files.contains("next.tmp") ? 97 : 1) {
    mishap.disk.moments_until_crash = moments;
    try {
      mishap.restart_with("");
      crashed = false;
    } catch (const FakeDisk::Crash&) {
      Studio next;
      next.disk = studio.disk;
      next.restart();
      ASSERT_EQ(next.rig->lobby.seats().size(), 2) << moments;
    }
  }
  EXPECT_EQ(studio.disk.journals().size(), 1) << "the earlier parts are deleted in the end";
}

TEST(Damage, ARoomThatClosedDoesNotComeBack) {
  for (const std::int64_t file_bytes : {1 << 20, 1}) {
    Mishap mishap{file_bytes};
    Rig& rig = *mishap.studio.rig;
    rig.lobby.close_room(rig.lobby.rooms().begin()->first, {}, rig.now);
    rig.run(1);
    mishap.keep();
    const std::size_t size = mishap.whole.size();
    const auto expect_closed = [&](const std::string& bytes) {
      mishap.restart_with(bytes);
      EXPECT_TRUE(mishap.studio.rig->recovered.empty());
      mishap.studio.restart();
      EXPECT_TRUE(mishap.studio.rig->recovered.empty());
    };
    expect_closed(mishap.zeroed(size - 1500, size));
    expect_closed(mishap.zeroed(0, size));
    // As when only the journals were copied, or release 1.0 wrote them.
    ASSERT_EQ(mishap.disk.files.erase(mishap.name + kClosedSuffix), 1);
    for (std::size_t at = size - kRecordHeadBytes; at < size; ++at)
      expect_closed(mishap.flipped(at));
    expect_closed(mishap.zeroed(size - kRecordHeadBytes, size));
    expect_closed(mishap.flipped(mishap.body_of(0)));
  }
}

TEST(Damage, BytesThatOnlyLookLikeAnEndMarkDoNotCloseARoom) {
  Mishap mishap;
  mishap.keep();
  stored::Steps steps;
  steps.add_steps()->mutable_chat()->set_text(journal::file_end());
  const std::string record = journal::pack(RecordKind::kSteps, steps.SerializeAsString());
  ASSERT_TRUE(record.ends_with(journal::file_end()));
  mishap.restart_with(mishap.whole + record);
  EXPECT_EQ(mishap.studio.rig->recovered.size(), 1);
}

TEST(Damage, AJournalOfFormatVersion1OutlivesItsHeaderItsWorldOrItsScript) {
  const std::string whole =
      test::read_file(test::source_dir() / "tests/server/journal/v1/town.journal");
  const auto script = journal::parse<stored::Script>(journal::scan(whole).records[2]);
  Studio studio{patient_settings(), with_script(built_in_world("town"), from_stored(script)->text)};
  for (std::size_t place = 0; place < 3; ++place) {
    std::string bytes = whole;
    bytes[journal::scan(whole).records[place].offset + kRecordHeadBytes + 9] ^= 1;
    studio.disk.files = {{"20260131T120000Z-town-1-9c41e07a-0001.journal", {bytes}}};
    studio.restart();
    ASSERT_EQ(studio.rig->lobby.seats().size(), 8) << place;
    EXPECT_EQ(studio.rig->recovered[0].facts.name, "town-1");
    EXPECT_NE(studio.rig->recovered[0].saved.script, nullptr);
  }
}

}  // namespace
}  // namespace sidestep::server
