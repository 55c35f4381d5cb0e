#include <gtest/gtest.h>

#include <map>
#include <random>

#include "protocol/proto/game.pb.h"
#include "protocol/snapshots/snapshot.hpp"
#include "protocol/snapshots/snapshot_builder.hpp"
#include "protocol/snapshots/view.hpp"

namespace sidestep::protocol {
namespace {

constexpr std::size_t kSnapshotBudget = 1197;

/// Some entities, and one client who looks at them from the origin.
struct Stage {
  void add(std::uint32_t index, sim::Point corner, std::string name = "") {
    entities[index] = {++last_id, {corner}, {.size = {24, 24}, .name = std::move(name)}};
  }

  v1::Snapshot next() {
    frame.begin(frame.tick() + 1);
    for (const auto& [index, e] : entities) {
      frame.put(index, e.id, e.place, e.traits);
      frame.set_stance_and_status(index, e.stance, e.status);
      if (index >= first_always_visible) {
        frame.set_visibility(index, {.always = Audience{.owner = e.id, .everyone = true}});
      }
    }
    frame.end();
    std::string bytes;
    builder.write(frame, camera, {}, budget, scratch, bytes);
    v1::Snapshot snapshot;
    EXPECT_TRUE(snapshot.ParseFromString(bytes));
    EXPECT_EQ(snapshot.SerializeAsString(), bytes) << "libprotobuf would write other bytes";
    return snapshot;
  }

  View::Applied apply(const std::string& bytes) {
    return read_snapshot(bytes, read) ? view.apply(read) : View::Applied::kMalformed;
  }
  View::Applied apply(const v1::Snapshot& snapshot) { return apply(snapshot.SerializeAsString()); }

  void acknowledge() {
    const auto [tick, before] = view.acknowledgement();
    builder.acknowledge(tick, before);
  }

  v1::Snapshot deliver() {
    v1::Snapshot snapshot = next();
    EXPECT_EQ(apply(snapshot), View::Applied::kYes);
    acknowledge();
    return snapshot;
  }

  [[nodiscard]] bool shows(std::uint32_t index) const {
    const EntityState* shown = view.find(entities.at(index).id);
    return shown != nullptr && *shown == entities.at(index);
  }

  std::map<std::uint32_t, EntityState> entities;
  std::size_t budget = kSnapshotBudget;
  std::uint32_t first_always_visible = UINT32_MAX;
  std::uint32_t last_id = 0;
  Camera camera{.area = {-500, -500, 500, 500}};
  Frame frame;
  SnapshotBuilder builder;
  SnapshotBuilder::Scratch scratch;
  Snapshot read;
  View view;
};

TEST(Snapshots, HaveTheseBytes) {
  using namespace std::string_literals;
  Stage stage;
  stage.add(0, {3, -2}, "a");
  EXPECT_EQ(stage.deliver().SerializeAsString(),
            "\x08\x01\x52\x0F\x10\x01\x18\x06\x20\x03\x28\x04\x30\x18\x38\x18\x5A\x01"
            "a"s);
  EXPECT_EQ(stage.deliver().SerializeAsString(), "\x08\x02");
  stage.entities[0].place = {{4, 1}, v1::FACING_EAST};
  EXPECT_EQ(stage.deliver().SerializeAsString(), "\x08\x03\x5A\x01\x01\x62\x04\x04\x60\x00\x28"s);
  stage.entities.clear();
  EXPECT_EQ(stage.deliver().SerializeAsString(), "\x08\x04\x4A\x01\x00"s);
}

TEST(Snapshots, ManyThatAreAlwaysVisibleFarOffNeitherDelayNearOnesNorStarve) {
  for (const std::uint32_t near : {20U, 400U}) {
    Stage stage;
    stage.first_always_visible = near;
    for (std::uint32_t index = 0; index < near + 200; ++index) {
      stage.add(index, {index < near ? 0 : 10'000, 0});
    }
    for (int tick = 1; tick <= 150; ++tick) {
      for (auto& [index, entity] : stage.entities) entity.place.corner.y = tick;
      EXPECT_LE(stage.deliver().ByteSizeLong(), kSnapshotBudget);
      if (tick < 140) continue;
      for (const auto& [index, entity] : stage.entities) {
        const EntityState* shown = stage.view.find(entity.id);
        ASSERT_NE(shown, nullptr);
        const int most_lag = index >= near ? 100 : near == 20 ? 0 : 2;
        ASSERT_LE(tick - shown->place.corner.y, most_lag) << index << " with " << near << " near";
      }
    }
  }
}

TEST(Snapshots, CarryEveryFieldOfAnEntityWhereProtobufLooksForIt) {
  Stage stage;
  sim::Table properties;
  properties.set("coins", 3);
  stage.entities[0] = {7,
                       {{-1, 2}, v1::FACING_NORTH},
                       {{30, 40},
                        true,
                        5,
                        6,
                        "name",
                        0,
                        8,
                        properties,
                        {{1, 2, 4, 8}},
                        {-9, 10},
                        0,
                        0xFFFFFFF0,
                        11,
                        12,
                        true,
                        "\xFF"},
                       {-13, 14},
                       {15, 16, sim::AbilityStage::kAction, 17}};
  const v1::Entity e = stage.deliver().entities(0);
  EXPECT_TRUE(stage.shows(0));
  EXPECT_EQ(std::tuple(e.id(), e.x(), e.y(), e.width(), e.height(), e.jumps(), e.kind(), e.name(),
                       e.container(), e.properties().at("coins").integer(), e.body()),
            std::tuple(7U, -1, 2, 30U, 40U, 5U, 6U, "name", 8U, 3, "\xFF"));
  EXPECT_EQ(std::vector(e.boxes().begin(), e.boxes().end()), (std::vector{1U, 2U, 3U, 6U}));
  EXPECT_EQ(
      std::tuple(e.bound_x(), e.bound_y(), e.layers(), e.ignores(), e.glide_ticks(), e.elevation(),
                 e.depth(), e.aim(), e.move_state(), e.action_state(), e.stage(), e.health()),
      std::tuple(-9, 10, 0U, 15U, 11U, -13, 12U, 14U, 15U, 16U, v1::STAGE_ACTION, 17U));
  EXPECT_TRUE(e.solid() && e.one_way() && e.has_layers());

  std::string record;
  write_entity(0, stage.view.slots()[0], record);
  EXPECT_EQ(record, e.SerializeAsString());
}

TEST(Snapshots, SayWhichSlotsWereFilledAndWhichOnlyMoved) {
  Stage stage;
  stage.add(0, {});
  stage.deliver();
  ++stage.entities[0].place.corner.x;
  stage.add(1, {});
  stage.deliver();
  EXPECT_EQ(stage.view.changed().size(), 2);
  ASSERT_EQ(stage.view.filled().size(), 1);
  EXPECT_EQ(stage.view.slots()[stage.view.filled()[0]], stage.entities[1]);
}

TEST(Snapshots, OneMoreMovingEntityCostsAboutFourBytes) {
  const auto bytes_for = [](std::uint32_t movers) {
    Stage stage;
    for (std::uint32_t index = 0; index < movers; ++index) stage.add(index, {});
    for (int tick = 0; tick < 9; ++tick) stage.deliver();
    for (auto& [index, entity] : stage.entities) entity.place.corner.x += 4;
    return static_cast<double>(stage.deliver().ByteSizeLong());
  };
  EXPECT_NEAR((bytes_for(120) - bytes_for(40)) / 80, 4.125, 0.01);
}

TEST(Snapshots, AStanceOrAStateCostsAFewBytesAndNoRecord) {
  using namespace std::string_literals;
  Stage stage;
  stage.add(0, {4, 1});
  stage.deliver();
  stage.entities[0].stance = {.elevation = -3, .aim = 64};
  EXPECT_EQ(stage.deliver().SerializeAsString(),
            "\x08\x02\x5A\x01\x01\x62\x04\x04\x60\x00\xC8\x6A\x02\x80\x15"s);
  EXPECT_TRUE(stage.shows(0));
  stage.entities[0].status = {
      .move = 8, .action = 3, .stage = sim::AbilityStage::kAction, .health = 100};
  EXPECT_EQ(stage.deliver().SerializeAsString(),
            "\x08\x03\x5A\x01\x01\x62\x04\x04\x60\x00\xC8\x6A\x02\x81\x15\x72\x03\xE8\x90\x19"s);
  EXPECT_TRUE(stage.shows(0));
}

TEST(Snapshots, AStateIsNotRepeatedForEverByOneWhoKeepsMoving) {
  Stage stage;
  stage.add(0, {});
  stage.deliver();
  stage.entities[0].status.health = 5;
  v1::Snapshot snapshot;
  for (int tick = 0; tick < 6; ++tick) {
    ++stage.entities[0].place.corner.x;
    snapshot = stage.next();
    stage.acknowledge();  // Always that of the snapshot before.
    ASSERT_EQ(stage.apply(snapshot), View::Applied::kYes);
    EXPECT_TRUE(stage.shows(0));
  }
  EXPECT_EQ(snapshot.places_size(), 1);
  EXPECT_TRUE(snapshot.stances().empty());
}

TEST(Snapshots, CarryTheExtremesOfElevationAndHealth) {
  Stage stage;
  stage.add(0, {});
  for (const int elevation : {0, kStanceReach - 1, kStanceReach, -kStanceReach, -sim::kMaxPixel}) {
    stage.entities[0].stance = {elevation, 255};
    stage.entities[0].status = {31, 31, sim::AbilityStage::kRecovery,
                                sim::kMaxHealth - elevation % 2};
    stage.deliver();
    EXPECT_TRUE(stage.shows(0)) << elevation;
  }
}

TEST(Snapshots, ChangesAndRemovalsRepeatUntilAcknowledged) {
  Stage stage;
  stage.add(0, {});
  stage.add(1, {});
  stage.deliver();
  stage.entities[0].place.corner.x = 9;
  stage.entities.erase(1);
  for (int lost = 0; lost < 100; ++lost) stage.next();
  const v1::Snapshot snapshot = stage.deliver();
  EXPECT_EQ(snapshot.places_size(), 1);
  EXPECT_EQ(snapshot.removed_size(), 1);
  EXPECT_EQ(stage.deliver().ByteSizeLong(), 2);
  EXPECT_EQ(stage.builder.take_lost(), 103 - 64 - 1);
}

TEST(Snapshots, AnEntityAtTheEdgeDoesNotFlicker) {
  Stage stage;
  stage.add(0, {500, 0});
  for (const auto& [x, shown] :
       {std::pair{500, false}, {499, true}, {531, true}, {532, false}, {500, false}}) {
    stage.entities[0].place.corner.x = x;
    stage.deliver();
    EXPECT_EQ(stage.shows(0), shown) << x;
  }
}

TEST(Snapshots, AHugeEntityIsSeenFarFromItsCorner) {
  Stage stage;
  stage.add(0, {-20'000, 0});
  stage.add(1, {90'000, 90'000});
  stage.entities[0].traits.size = {30'000, 8};
  stage.deliver();
  stage.entities[0].place.corner.x += 1;
  stage.deliver();
  EXPECT_TRUE(stage.shows(0));
  EXPECT_FALSE(stage.shows(1));
}

TEST(Snapshots, InACrowdTheNearestGoFirstAndNobodyStarves) {
  Stage stage;
  for (std::uint32_t index = 0; index < 1000; ++index) {
    const int at = static_cast<int>(index) * 450 / 1000;
    stage.add(index, {at, -at}, std::string(64, 'n'));
  }
  stage.camera.own = stage.entities[999].id;
  std::vector<int> fresh(1000);
  std::vector<int> stale_for(1000);
  for (int tick = 0; tick < 400; ++tick) {
    for (auto& [index, entity] : stage.entities) entity.place.corner.x += tick % 40 < 20 ? 1 : -1;
    v1::Snapshot snapshot = stage.deliver();
    snapshot.set_last_input(UINT32_MAX);
    snapshot.set_input_depth(UINT32_MAX);
    ASSERT_LE(snapshot.ByteSizeLong(), kSnapshotBudget);
    ASSERT_TRUE(stage.shows(999)) << "one's own entity never waits";
    if (tick < 300) continue;
    for (std::uint32_t index = 0; index < 1000; ++index) {
      const bool shown = stage.shows(index);
      fresh[index] += shown ? 1 : 0;
      stale_for[index] = shown ? 0 : stale_for[index] + 1;
      ASSERT_LE(stale_for[index], 7) << index;
    }
  }
  EXPECT_GT(fresh[0], fresh[998] * 3 / 2);
}

TEST(Snapshots, LargeRecordsThatChangeEveryTickAllGetTheirTurn) {
  for (const std::size_t budget : {kLeastBudgetBytes, kSnapshotBudget}) {
    Stage stage;
    stage.budget = budget;
    for (std::uint32_t index = 0; index < 200; ++index) {
      stage.add(index, {}, std::string(index % 3 == 0 ? 590 : 300, 'n'));
    }
    stage.camera.own = stage.entities[0].id;
    std::vector<int> stale_for(200);
    for (int tick = 0; tick < 1300; ++tick) {
      for (auto& [index, entity] : stage.entities) ++entity.traits.jumps;
      ASSERT_LE(stage.deliver().ByteSizeLong(), budget);
      for (std::uint32_t index = 0; index < 200; ++index) {
        stale_for[index] = stage.shows(index) ? 0 : stale_for[index] + 1;
        ASSERT_LE(stale_for[index], index == 0 ? 1 : 410) << index << " in " << budget;
      }
    }
  }
}

TEST(Snapshots, AFullViewStillHasOnesOwnEntity) {
  Stage stage;
  for (std::uint32_t index = 0; index < 3000; ++index) stage.add(index, {});
  stage.add(3000, {400, 400});
  stage.camera.own = stage.last_id;
  stage.deliver();
  EXPECT_TRUE(stage.shows(3000));
}

TEST(Snapshots, ConvergeWhateverIsLostOrLate) {
  for (unsigned seed = 1; seed <= 30; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random{seed};
    const auto anywhere = [&] { return static_cast<int>(random() % 1400) - 700; };
    const unsigned longest_delay = 1 + seed % 3 * 25;
    Stage stage;
    std::multimap<unsigned, v1::Snapshot> down;
    std::multimap<unsigned, View::Acknowledgement> up;
    for (unsigned tick = 0; tick < 600; ++tick) {
      for (int change = 0; tick < 300 && change < 20; ++change) {
        const auto index = static_cast<std::uint32_t>(random() % (seed * 10));
        const auto what = random() % 10;
        if (what == 0 || !stage.entities.contains(index))
          stage.add(index, {anywhere(), anywhere()});
        if (what == 1) ++stage.entities[index].traits.jumps;
        if (what == 3) stage.entities[index].stance.elevation = anywhere();
        if (what == 4) ++stage.entities[index].status.health;
        if (what >= 4) stage.entities[index].place.corner.x = anywhere();
        if (what == 2) stage.entities.erase(index);
      }
      const v1::Snapshot snapshot = stage.next();
      if (random() % 4 != 0) down.emplace(tick + random() % longest_delay, snapshot);
      for (auto [at, end] = down.equal_range(tick); at != end; ++at) {
        ASSERT_NE(stage.apply(at->second), View::Applied::kMalformed);
      }
      if (random() % 4 != 0) up.emplace(tick + random() % 9, stage.view.acknowledgement());
      for (auto [at, end] = up.equal_range(tick); at != end; ++at) {
        stage.builder.acknowledge(at->second.tick, at->second.before);
      }
    }
    std::ptrdiff_t shown = 0;
    for (const auto& [index, entity] : stage.entities) {
      shown += stage.shows(index) ? 1 : 0;
      EXPECT_TRUE(stage.shows(index) || !sim::overlaps(entity.box(), stage.camera.area)) << index;
    }
    EXPECT_EQ(std::ranges::count_if(stage.view.slots(), [](auto& e) { return e.id != 0; }), shown);
    EXPECT_EQ(stage.next().ByteSizeLong(), 3) << "nothing is still being repeated";
  }
}

TEST(Snapshots, ThatMakeNoSenseAreRefused) {
  const auto applied = [](auto spoil) {
    Stage stage;
    stage.add(0, {});
    v1::Snapshot snapshot = stage.next();
    spoil(snapshot, *snapshot.mutable_entities(0));
    return stage.apply(snapshot);
  };
  using v1::Snapshot;
  using Entity = v1::Entity;
  constexpr auto kMalformed = View::Applied::kMalformed;
  EXPECT_EQ(applied([](Snapshot&, Entity&) {}), View::Applied::kYes);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) { s.set_tick(0); }), View::Applied::kStale);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.set_slot(kViewSlots); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.set_width(0); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.add_boxes(1); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.mutable_boxes()->Resize(4, 13); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.set_level(1 << 16); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) { s.set_x(INT32_MAX); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) { s.add_places(0); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) { s.set_moved("\x01"); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.set_elevation(INT32_MIN); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.set_depth(UINT32_MAX); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.set_move_state(32); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot&, Entity& e) { e.set_health(UINT32_MAX); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) { s.add_stances(0); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) { s.add_states(0); }), kMalformed);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) {
              s.set_moved("\x01");
              s.add_places(kStanceFollows);
            }),
            kMalformed);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) { s.add_sectors()->set_floor(INT64_MIN); }),
            kMalformed);
  EXPECT_EQ(applied([](Snapshot& s, Entity&) { s.add_sectors()->mutable_travel(); }), kMalformed);
}

}  // namespace
}  // namespace sidestep::protocol
