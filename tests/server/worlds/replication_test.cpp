// States, elevations and planes, as clients come to know them over a bad link.
#include <gtest/gtest.h>

#include <map>
#include <set>
#include <tuple>

#include "client/bots/referee.hpp"
#include "sim/characters/appearance.hpp"
#include "tests/server/worlds/built_in.hpp"
#include "tests/server/worlds/troupe.hpp"

namespace sidestep::server {
namespace {

class InABuiltInWorld : public testing::TestWithParam<const char*> {};

TEST_P(InABuiltInWorld, BotsPlayAndFightWithNoViolations) {
  Rig rig{{built_in_world(GetParam())}, patient_settings()};
  Troupe troupe{rig};
  for (int count = 0; count < 6; ++count) troupe.add(client::Transport::kUdp, test::kBadLink);
  for (int count = 0; count < 2; ++count) troupe.add(client::Transport::kWebSocket);
  const sim::World& world = rig.room_of(rig.guests.front()).world();
  std::set<std::string> seen;
  bool planes_moved = false;
  for (int tick = 0; tick < 1200; ++tick) {
    troupe.play();
    planes_moved |= !world.sector_overlay().empty();
    for (const Guest& guest : rig.guests) {
      seen.emplace(guest.session.move_state(*guest.session.self()));
      seen.emplace(guest.session.action_state(*guest.session.self()));
      ASSERT_EQ(guest.referee->violations(), 0) << "at tick " << guest.session.view().tick();
    }
  }
  const bool sectors = world.game().kind == sim::WorldKind::kSectors;
  EXPECT_TRUE(sectors ? planes_moved : seen.contains("climb"));
  EXPECT_TRUE(seen.contains("attack"));
  EXPECT_EQ(seen.contains("jump"), world.game().tuning_of(sim::kPlayerKind)->jump.enabled);
  EXPECT_GT(rig.metrics.hits.value(), 0);
  for (const Counter& failures : rig.metrics.script_failures.counters) {
    EXPECT_EQ(failures.value(), 0);
  }
}

TEST_P(InABuiltInWorld, EachSnapshotShowsStatesAsTheyWereAtItsTick) {
  Rig rig{{deserted_world(GetParam())}};
  Troupe troupe{rig};
  for (int count = 0; count < 3; ++count) troupe.add(client::Transport::kUdp, test::kBadLink);
  const Room& room = rig.room_of(rig.guests.front());
  using Truth = std::tuple<int, int, int, int, std::int64_t>;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Truth> history;
  std::set<Truth> compared;
  for (int tick = 0; tick < 500; ++tick) {
    if (tick == 300) troupe.add(client::Transport::kUdp, test::kBadLink);
    troupe.play();
    for (const sim::Entity& entity : room.world().entities()) {
      const sim::Appearance look = sim::appearance_of(room.world(), entity.id);
      history[{room.tick(), wire_id(&entity)}] = {look.move, look.action, look.stage, look.health,
                                                  entity.position.elevation.floor()};
    }
    for (const Guest& guest : rig.guests) {
      for (const protocol::EntityState& shown : guest.session.view().slots()) {
        const auto truth = history.find({guest.session.view().tick(), shown.id});
        if (truth == history.end()) continue;
        const auto [move, action, stage, health] = shown.status;
        ASSERT_EQ(Truth(move, action, static_cast<int>(stage), health, shown.stance.elevation),
                  truth->second);
        compared.insert(truth->second);
      }
    }
  }
  EXPECT_GT(compared.size(), 8);
}

TEST_P(InABuiltInWorld, ASpectatorStartsByThePlayersAndCanPanAway) {
  Rig rig{{deserted_world(GetParam())}};
  const Guest& player = rig.join();
  Guest& spectator = rig.join(client::Transport::kUdp, {.profile = {.spectator = true}});
  rig.run(5);
  const std::uint32_t id = player.session.self()->id;
  EXPECT_NE(spectator.session.view().find(id), nullptr);
  int ticks_out_of_sight = 0;
  for (const sim::Point way : {sim::Point{1, 1}, sim::Point{-1, -1}}) {
    spectator.input = {way.x * 127, way.y * 127};
    for (int tick = 0; tick < 300; ++tick) {
      rig.run(1);
      ticks_out_of_sight += spectator.session.view().find(id) == nullptr ? 1 : 0;
    }
  }
  EXPECT_GT(ticks_out_of_sight, 0);
  EXPECT_EQ(spectator.malformed, 0);
}

INSTANTIATE_TEST_SUITE_P(Kinds, InABuiltInWorld, testing::Values("caves", "towers", "keep"),
                         [](const auto& row) { return std::string{row.param}; });

/// The keep, with lines that lower the vault and that work only once.
HostedWorld keep_with_levers() {
  constexpr std::uint16_t kLowerOnce = 23;
  const HostedWorld keep = deserted_world("keep");
  sim::Game game = *keep.data.game;
  sim::SectorMap map = *game.levels[0].sectors;
  for (const std::size_t index : {0, 5}) {
    map.lines[index].special = kLowerOnce;
    map.lines[index].tag = 21;
  }
  game.levels[0].sectors = std::make_shared<sim::SectorMap>(std::move(map));
  return host_game(keep.settings, std::move(game));
}

/// Remembers where the planes were at each tick, and holds the guests' views to that.
class TheKeepsPlanes : public testing::Test {
 protected:
  std::vector<sim::sectors::Planes> planes_for(const Guest* guest) const {
    std::vector<sim::sectors::Planes> planes;
    for (std::uint32_t index = 0; index < map.sectors.size(); ++index) {
      const sim::SectorState state = *world.sector({index});
      planes.push_back(guest != nullptr ? guest->session.planes({index})
                                        : sim::sectors::Planes{state.floor, state.ceiling});
    }
    return planes;
  }

  void watch(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      rig.run(1);
      history[rig.room_of(first).tick()] = planes_for(nullptr);
      for (const Guest& guest : rig.guests) {
        const protocol::View& view = guest.session.view();
        partial_views += view.has_all_sectors() ? 0 : 1;
        if (!view.has_all_sectors() || !history.contains(view.tick())) continue;
        ASSERT_TRUE(planes_for(&guest) == history[view.tick()]) << "at tick " << view.tick();
      }
    }
  }

  /// Gives how many of them started something.
  int trigger_every_line() {
    int started = 0;
    for (std::uint32_t index = 0; index < map.lines.size(); ++index) {
      started += world.trigger_line({index}) ? 1 : 0;
    }
    return started;
  }

  Rig rig{{keep_with_levers()}};
  Guest& first = rig.join(client::Transport::kUdp, {}, test::kBadLink);
  Guest& second = rig.join(client::Transport::kWebSocket);
  sim::World& world = rig.world_of(first);
  const sim::SectorMap& map = *world.game().levels[0].sectors;
  std::map<std::uint32_t, std::vector<sim::sectors::Planes>> history;
  int partial_views = 0;
};

TEST_F(TheKeepsPlanes, DoorsAndLiftsAreExactAtEachSnapshotsTick) {
  ASSERT_GE(trigger_every_line(), 2);
  watch(10);
  rig.join(client::Transport::kUdp, {}, test::kBadLink);
  watch(300);
  for (const Guest& guest : rig.guests) {
    EXPECT_TRUE(planes_for(&guest) == planes_for(nullptr));
    EXPECT_EQ(guest.malformed, 0);
  }
}

TEST_F(TheKeepsPlanes, MoreThanASnapshotHoldsReachEveryoneInTheEnd) {
  for (std::uint32_t index = 0; index < map.sectors.size(); ++index) {
    const sim::Fixed to = sim::Fixed::from_pixels(400 + index);
    ASSERT_TRUE(world.move_plane({index}, sim::Plane::kCeiling, to, {200'000}));
  }
  watch(200);
  rig.join(client::Transport::kUdp, {}, test::kBadLink);
  watch(60);
  EXPECT_GT(partial_views, 0);
  for (const Guest& guest : rig.guests) {
    EXPECT_TRUE(planes_for(&guest) == planes_for(nullptr));
    EXPECT_EQ(guest.session.planes({3}).ceiling, sim::Fixed::from_pixels(403));
  }
}

TEST_F(TheKeepsPlanes, OneThatTravelsSteadilyCostsNothing) {
  ASSERT_TRUE(world.move_plane({0}, sim::Plane::kCeiling, sim::Fixed::from_pixels(999), {70'000}));
  watch(5);
  second.reads = false;
  rig.run(1);
  v1::SectorChange least;
  least.set_ceiling(sim::Fixed::kOne);
  least.mutable_travel()->set_speed(70'000);
  EXPECT_LT(second.socket->frames.back().size(), least.ByteSizeLong());
  second.reads = true;
  watch(5);
  EXPECT_GT(second.session.planes({0}).ceiling, sim::Fixed::from_pixels(map.sectors[0].ceiling));
}

TEST_F(TheKeepsPlanes, SpentLinesAreToldOnceAndToLateJoiners) {
  ASSERT_TRUE(world.trigger_line({0}));
  rig.run(120);
  ASSERT_TRUE(world.trigger_line({5}));
  rig.run(5);
  rig.join(client::Transport::kUdp, {}, test::kBadLink);
  rig.run(60);
  ASSERT_EQ(world.spent_lines().size(), 2);
  for (const Guest& guest : rig.guests) {
    std::vector<sim::Line> told;
    for (const v1::ServerMessage& message : guest.messages) {
      for (const std::uint32_t index : message.spent_lines().lines()) told.push_back({index});
    }
    EXPECT_TRUE(std::ranges::equal(told, world.spent_lines()));
  }
}

}  // namespace
}  // namespace sidestep::server
