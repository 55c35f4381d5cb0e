#include <gtest/gtest.h>

#include <random>
#include <set>

#include "protocol/proto/game.pb.h"
#include "tests/sim/game_count.hpp"
#include "tests/support/random_crowd.hpp"
#include "tests/support/snapshot_client.hpp"

namespace sidestep::protocol::compact {
namespace {

using namespace std::string_literals;
using std::chrono::milliseconds;
using test::SnapshotClient;

TEST(Bits, ReadAsTheyWereWritten) {
  std::string bytes;
  BitWriter out{bytes};
  const std::vector<std::uint64_t> numbers{0, 1, 2, 255, 256, 1U << 31, UINT32_MAX, UINT64_MAX};
  for (const std::uint64_t number : numbers) {
    out.write_number(number);
    for (const int order : {0, 1, 11}) out.write_golomb(static_cast<std::uint32_t>(number), order);
    out.write_signed(static_cast<int>(number), 4);
    out.write_bytes(std::string(number % 7, 'x'));
  }
  out.pad();
  BitReader in{bytes};
  for (const std::uint64_t number : numbers) {
    EXPECT_EQ(in.read_number(), number);
    for (const int order : {0, 1, 11}) EXPECT_EQ(in.read_golomb(order), number & UINT32_MAX);
    EXPECT_EQ(in.read_signed(4), static_cast<int>(number));
    EXPECT_EQ(in.read_bytes(), std::string(number % 7, 'x'));
  }
  EXPECT_TRUE(in.ok() && in.rest().empty());
  EXPECT_EQ(in.read(8), 0);
  EXPECT_FALSE(in.ok());
}

/// One entity, whose place a function gives in 65536ths of a pixel, and a client on a perfect link.
struct Solo {
  Solo() { client.builder.turn_compact(); }

  std::string step(std::array<std::int64_t, 3> at, v1::Facing facing = v1::FACING_EAST,
                   const Feedback& feedback = {}, std::uint32_t ticks = 1) {
    const auto [x, y, up] = at;
    const auto pixel = [](std::int64_t fine) { return static_cast<int>(fine >> 16); };
    const auto fraction = [](std::int64_t fine) { return static_cast<int>(fine & 0xFFFF); };
    const EntityState truth{7, {{pixel(x), pixel(y)}, facing}, traits, {pixel(up)}};
    frame.begin(frame.tick() + ticks);
    frame.put(0, truth.id, truth.place, truth.traits);
    frame.set_stance_and_status(0, truth.stance, {});
    frame.set_fractions(0, {fraction(x), fraction(y), fraction(up)});
    frame.end();
    const Camera camera{truth.place.corner, truth.box(), truth.id, 0, truth.stance.elevation};
    std::string bytes = client.send(frame, camera, feedback);
    client.receive(frame.tick(), [&] { EXPECT_EQ(client.snapshot.own, feedback.own); });
    EXPECT_EQ(client.view.tick(), frame.tick());
    EXPECT_TRUE(client.view.slots().at(0) == truth) << "at tick " << frame.tick();
    EXPECT_EQ(client.view.origin(), truth.place.corner);
    return bytes;
  }

  /// In how many of 60 snapshots it says more than their tick.
  int busy_snapshots(auto place_at, v1::Facing facing, std::uint32_t ticks = 1) {
    int busy = 0;
    for (std::int64_t count = 0; count < 60; ++count) {
      busy += step(place_at(count * ticks), facing, {}, ticks).size() > kIdleBytes ? 1 : 0;
    }
    return busy;
  }

  static constexpr std::size_t kIdleBytes = 3;
  Traits traits{{24, 24}};
  Frame frame;
  SnapshotClient client;
};

// If these change, so must `kFormat` and docs/compact-snapshots.md.
TEST(CompactSnapshots, HaveTheseBytes) {
  Solo solo;
  EXPECT_EQ(
      solo.step({10 << 16, 20 << 16}),
      "\x02\0\0\0\x16\xCE\x81\x3D\xD8\x10\x01\x30\x18\x38\x18\x41\0\xE4\x14\x88\x02\x6F\x7A\xE7\x9C\x73\0"s);
  EXPECT_EQ(solo.step({10 << 16, 20 << 16}), "\x05\0\x18"s);
  EXPECT_EQ(solo.step({14 << 16, 20 << 16}), "\x07\0\xAC\xEC\x64"s);
  EXPECT_EQ(solo.step({18 << 16, 20 << 16}), "\x09\0\x30\x0A\x80\xC5\x42\x06"s);
  EXPECT_EQ(solo.step({22 << 16, 20 << 16}), "\x0B\0\x18"s);
  EXPECT_EQ(solo.step({22 << 16, 24 << 16}, v1::FACING_SOUTH), "\x0D\0\x2C\xD5\xD0\0"s);
}

TEST(CompactSnapshots, SayNothingOfSteadyMotion) {
  using Place = std::array<std::int64_t, 3>;
  for (const std::uint32_t ticks : {1, 2, 3}) {
    SCOPED_TRACE(ticks);
    const auto diagonal = [](std::int64_t t) { return Place{t * 185'359, -t * 185'359}; };
    const auto crawl = [](std::int64_t t) { return Place{t * 20'000}; };
    const auto leap = [](std::int64_t t) { return Place{t << 17, 0, (t << 20) - t * t * 12'288}; };
    EXPECT_LE(Solo{}.busy_snapshots(diagonal, v1::FACING_NORTH_EAST, ticks), 6);
    EXPECT_LE(Solo{}.busy_snapshots(crawl, v1::FACING_EAST, ticks), 6);
    EXPECT_LE(Solo{}.busy_snapshots(leap, v1::FACING_EAST, ticks), 6);
  }
}

TEST(CompactSnapshots, SayNothingOfACountOfInputsOrARemainderThatGoesOnAsItDid) {
  Solo solo;
  for (std::uint32_t tick = 1; tick < 60; ++tick) {
    std::string own = "\x01\x04";
    wire::Writer{own}.write_varint(zigzag(tick * 54'287 % 65'536));
    const std::size_t bytes = solo.step({}, v1::FACING_EAST, {tick, 1, own}).size();
    EXPECT_TRUE(tick <= 3 || bytes == Solo::kIdleBytes) << tick;
  }
}

TEST(CompactSnapshots, DoNotTellWhereATeleportBegan) {
  const auto arrival_from = [](std::int64_t height) {
    Solo solo;
    for (std::int64_t t = 0; t < 9; ++t) solo.step({0, (height + t * t) << 16});
    for (int rest = 0; rest < 3; ++rest) solo.step({0, (height + 64) << 16});
    ++solo.traits.jumps;
    return solo.step({0, 100 << 16});
  };
  EXPECT_EQ(arrival_from(120), arrival_from(200));
}

TEST(CompactSnapshots, HaveSpaceForTheLargestRecordOfOneWhoLeaps) {
  Solo solo;
  solo.client.budget = kLeastBudgetBytes + kCompactReserveBytes;
  while (most_record_bytes(solo.traits) < kMaxRecordBytes) solo.traits.name += 'x';
  for (std::int64_t t = 0; t < 9; ++t) {
    solo.traits.name[0] = static_cast<char>('a' + t);
    solo.step(
        {t * 185'359, t * t * 9'999, (t << 20) - t * t * 12'288}, v1::FACING_EAST,
        {static_cast<std::uint32_t>(t * t), 1, std::string(40, static_cast<char>(99 + t * t % 7))});
  }
}

TEST(CompactSnapshots, CarryTheExtremesOfPlaceAndOfTime) {
  Solo solo;
  const std::int64_t far = std::int64_t{sim::kMaxPixel - 24} << 16;
  for (const std::uint32_t ticks : {1, 1, 31, 32, 33, 64, 32'767, 32'768, 70'000, 1 << 30}) {
    for (const std::int64_t at : {far, -far, -far + (9 << 16), -far + (18 << 16)}) {
      solo.step({at, -at, at}, v1::FACING_WEST, {}, at == far ? ticks : 1);
    }
  }
}

TEST(CompactSnapshots, ThatAreCutShortOrComeWithNoStartAreRefused) {
  Solo solo;
  const std::string first = solo.step({10 << 16, 20 << 16}, v1::FACING_EAST, {1, 1, "own"});
  for (std::size_t size = 0; size < first.size(); ++size) {
    SnapshotClient fresh;
    EXPECT_FALSE(fresh.apply(first.substr(0, size), /*is_compact=*/true)) << size;
    EXPECT_EQ(fresh.malformed, 1) << size;
  }
  SnapshotClient late;
  EXPECT_FALSE(late.apply(solo.step({}), /*is_compact=*/true));
  EXPECT_EQ(late.malformed, 1);
}

test::LinkConditions link_for(int seed) {
  return {.loss = seed % 4 * 0.12,
          .duplicates = 0.05,
          .delay = milliseconds{seed % 5 * 60},
          .jitter = milliseconds{seed % 3 * 90}};
}

TEST(CompactSnapshots, ShowWhatPlainOnesDoWhateverIsLostOrLate) {
  for (int seed = 1; seed <= sim::game_count(20) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    test::RandomCrowd crowd{12, [&](std::uint32_t count) { return random() % count; }};
    SnapshotClient plain;
    SnapshotClient compact(seed, link_for(seed));
    std::map<std::uint32_t, SnapshotClient::Picture> pictures;
    int compared = 0;
    for (int turn = 0; turn < 400; ++turn) {
      if (turn == seed % 7) compact.builder.turn_compact();
      const bool is_cut = turn >= 200 && turn < 200 + seed % 4 * 25;
      (seed % 8 < 4 ? compact.down : compact.up)
          .set_conditions(is_cut ? test::LinkConditions{.loss = 1} : link_for(seed));
      crowd.advance();
      for (SnapshotClient* client : {&plain, &compact}) {
        client->budget = 4000;
        client->send(crowd.frame, crowd.camera, crowd.feedback());
      }
      plain.receive(crowd.frame.tick(), [&] { pictures[plain.view.tick()] = plain.picture(); });
      compact.receive(crowd.frame.tick(), [&] {
        EXPECT_TRUE(compact.picture() == pictures.at(compact.view.tick())) << compact.view.tick();
        ++compared;
      });
    }
    EXPECT_EQ(compact.malformed, 0);
    EXPECT_GT(compared, 80);
  }
}

TEST(CompactSnapshots, InACrowdFitTheirBudgetAndShowNobodyWhereTheyHaveNotBeen) {
  for (int seed = 1; seed <= sim::game_count(6) && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    test::RandomCrowd crowd{seed % 6 == 0 ? 1500U : 300U,
                            [&](std::uint32_t count) { return random() % count; }};
    crowd.longest_name = seed % 2 == 0 ? 12 : 560;
    SnapshotClient client(seed, seed % 6 == 0 ? test::LinkConditions{} : link_for(seed));
    client.budget = seed % 3 == 1 ? kLeastBudgetBytes : 1197;
    client.builder.turn_compact();
    std::set<std::tuple<std::uint32_t, int, int, int>> been;
    const auto where = [](const EntityState& entity) {
      return std::tuple{entity.id, entity.place.corner.x, entity.place.corner.y,
                        entity.stance.elevation};
    };
    std::map<std::uint32_t, sim::Point> origins;
    int behind = 0;
    for (int turn = 0; turn < 80; ++turn) {
      crowd.advance();
      const auto truth = crowd.truth();
      for (const auto& [id, entity] : truth) been.insert(where(entity));
      origins[crowd.frame.tick()] = crowd.camera.origin;
      ASSERT_LE(client.send(crowd.frame, crowd.camera, crowd.feedback()).size(),
                client.budget + crowd.feedback().own.size());
      client.receive(crowd.frame.tick(), [&] {
        EXPECT_EQ(client.view.origin(), origins.at(client.view.tick()));
        for (const EntityState& shown : client.view.slots()) {
          ASSERT_TRUE(shown.id == 0 || been.contains(where(shown))) << shown.id;
          behind += shown.id != 0 && !(truth.contains(shown.id) && truth.at(shown.id) == shown);
        }
      });
    }
    EXPECT_GT(behind, 0) << "the budget was never short";
    EXPECT_EQ(client.malformed, 0);
  }
}

TEST(CompactSnapshots, CatchUpWithAThousandWhoKeepMoving) {
  std::mt19937 random{1};
  test::RandomCrowd crowd{1000, [&](std::uint32_t count) { return random() % count; }};
  SnapshotClient client;
  client.builder.turn_compact();
  for (int turn = 0; turn < 250; ++turn) {
    crowd.is_calm = turn > 40;
    crowd.advance();
    client.send(crowd.frame, crowd.camera, crowd.feedback());
    client.receive(crowd.frame.tick(), [] {});
  }
  const auto shown = client.picture().entities;
  EXPECT_GT(shown.size(), 50);
  const auto truth = crowd.truth();
  for (const auto& [id, entity] : shown) EXPECT_TRUE(entity == truth.at(id)) << id;
  for (const auto& [id, entity] : truth) {
    EXPECT_TRUE(shown.contains(id) || !sim::overlaps(entity.box(), crowd.camera.area)) << id;
  }
}

}  // namespace
}  // namespace sidestep::protocol::compact
