// A predicting client against the whole server, over the pretend network.
#include <gtest/gtest.h>

#include <set>

#include "tests/server/pilot.hpp"
#include "tests/sim/predict/course.hpp"

namespace sidestep::server {
namespace {

using namespace std::chrono_literals;

config::WorldSettings wide_view() {
  config::WorldSettings settings = field_settings();
  settings.view = {1024, 1024};
  return settings;
}

struct LinkCase {
  const char* name;
  test::LinkConditions link;
};

class ALonePlayer : public testing::TestWithParam<LinkCase> {};

TEST_P(ALonePlayer, NeedsNoCorrectionsOnTheObstacleCourse) {
  std::set<std::pair<sim::LevelId, sim::TileKindId>> trodden;
  std::set<std::string> happened;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Rig rig{{host_game(wide_view(), test::obstacle_course())}, {}, seed};
    Pilot pilot{rig, GetParam().link};
    test::RestlessThumb thumb{seed};
    const sim::World& world = rig.room_of(pilot.guest).world();
    for (int tick = 0; tick < 4000; ++tick) {
      pilot.fly(thumb.next());
      ASSERT_EQ(pilot.corrections(), 0) << "at tick " << tick;

      const protocol::EntityState& self = *pilot.guest.session.self();
      const sim::Point middle{self.place.corner.x + 12, self.place.corner.y + 12};
      const sim::Cell cell = sim::cell_of(middle, {32, 32});
      trodden.emplace(self.traits.level, world.tile_at(cell, self.traits.level));
      if (cell == sim::Cell{9, 3}) happened.insert("door");
      if (cell == sim::Cell{9, 4}) happened.insert("crate");
      if (!self.traits.properties.get("coins").is_nil()) happened.insert("coin");
    }
    EXPECT_EQ(pilot.guest.malformed, 0);
  }
  for (sim::TileKindId kind = 3; kind <= 10; ++kind)
    EXPECT_TRUE(trodden.contains({0, kind})) << kind;
  EXPECT_TRUE(trodden.contains({1, 11}));
  EXPECT_EQ(happened, (std::set<std::string>{"coin", "crate", "door"}));
}

INSTANTIATE_TEST_SUITE_P(
    With150MsOfRoundTrip, ALonePlayer,
    testing::Values(LinkCase{"Steady", {.delay = 75ms}},
                    LinkCase{"Jittery", {.duplicates = 0.05, .delay = 55ms, .jitter = 40ms}}),
    [](const auto& row) { return row.param.name; });

TEST(Prediction, NeedsNoCorrectionWhenInputsStallAndThenArriveTogether) {
  Rig rig;
  Pilot pilot{rig, {.delay = 75ms}};
  for (int tick = 0; tick < 10; ++tick) pilot.fly({127, 0});
  const std::uint64_t late = rig.metrics.inputs_late.value();
  pilot.guest.up.set_conditions({.loss = 1});
  for (int tick = 0; tick < 3; ++tick) pilot.fly({127, 0});
  pilot.guest.up.set_conditions({.delay = 75ms});
  for (int tick = 0; tick < 30; ++tick) pilot.fly({tick < 5 ? 127 : 0, 0});
  EXPECT_GT(rig.metrics.inputs_late.value(), late);
  EXPECT_EQ(pilot.corrections(), 0);
}

TEST(Prediction, CorrectsAShoveSmoothly) {
  Rig rig{{with_script(host_world(field_settings(), open_field(64, 64, sim::Point{1024, 1024})),
                       "return {on_message = function(_, player) player:slide(0, 30) end}")},
          patient_settings()};
  Pilot pilot{rig, {.delay = 75ms}};
  const sim::Fixed start = pilot.pose().shown.y;
  pilot.guest.tell_script("shove");
  sim::Fixed last = start;
  for (int tick = 0; tick < 20; ++tick) {
    pilot.fly({127, 0});
    for (int frame = 0; frame < 4; ++frame) {
      const sim::Fixed y = pilot.pose(frame * pilot.guest.session.tick_length() / 4).shown.y;
      ASSERT_GE(y, last);
      ASSERT_LT(y - last, sim::Fixed::from_pixels(3));
      last = y;
    }
  }
  EXPECT_EQ(last - start, sim::Fixed::from_pixels(30));
  EXPECT_EQ(pilot.corrections(), 1);
}

TEST(Prediction, EndsInAgreementAfterACrowdOnABadLink) {
  Rig rig{{host_world(field_settings(), open_field(6, 6))}};
  for (int count = 0; count < 5; ++count) rig.join();
  Pilot pilot{rig, test::kBadLink};
  test::RestlessThumb thumb{3};
  for (int tick = 0; tick < 900; ++tick) {
    for (Guest& guest : rig.guests) {
      const sim::Stick stick = tick < 800 ? thumb.next() : sim::Stick{};
      guest.input = {stick.x, stick.y};
    }
    pilot.fly({pilot.guest.input.stick_x, pilot.guest.input.stick_y});
  }
  EXPECT_GT(pilot.corrections(), 0);
  EXPECT_EQ(pilot.pose().shown, sim::pixels(pilot.guest.corner().x, pilot.guest.corner().y));
  EXPECT_EQ(pilot.guest.malformed, 0);
}

}  // namespace
}  // namespace sidestep::server
