#include <gtest/gtest.h>

#include "sim/game/ready_made.hpp"

namespace sidestep::sim {
namespace {

TEST(Descriptions, AFieldOutsideItsRangeIsAFault) {
  const std::string chain = "a chain of pushes must be from 1 to 31 long";
  const std::string ranges = "an NPC's ranges must be from 0 to 64 tiles";
  const std::string path =
      "a platform may have 256 way-points, each within 1048576 pixels of its start";
  const std::string speed = "a platform's speed must be from 0 to 256 pixels a tick";
  const std::pair<ReadyMade, std::string> cases[] = {
      {{.pushable = Pushable{.chain = 0}}, chain},
      {{.pushable = Pushable{.chain = 31}}, ""},
      {{.pushable = Pushable{.chain = 32}, .flee = Flee{.sight = 65}}, chain},
      {{.pickup = Pickup{.amount = INT64_MIN}}, ""},
      {{.wander = Wander{.range = 0, .pause_ticks = -1}}, ""},
      {{.follow = Follow{.sight = -1}}, ranges},
      {{.follow = Follow{.distance = 65}}, ranges},
      {{.flee = Flee{.sight = 65}}, ranges},
      {{.platform = Platform{std::vector<Waypoint>(256), kMaxPlatformSpeed, kMaxPauseTicks}}, ""},
      {{.platform = Platform{std::vector<Waypoint>(257)}}, path},
      {{.platform = Platform{{{.up = kMaxExtent + 1}}}}, path},
      {{.platform = Platform{.speed = {-1}}}, speed},
      {{.platform = Platform{.speed = kMaxPlatformSpeed + Fixed{1}}}, speed},
      {{.platform = Platform{.pause_ticks = -1}},
       "a platform's pause must be from 0 to 1048576 ticks"},
  };
  for (const auto& [all, fault] : cases) EXPECT_EQ(find_ready_made_fault(all).value_or(""), fault);
}

TEST(Descriptions, AKindHasTheTraitsOfAllItsBehaviours) {
  EXPECT_EQ(traits_of({.no_entry = {1}}), 0);
  EXPECT_EQ(traits_of({.door = Door{}, .flee = Flee{}}), Door::kTraits | Flee::kTraits);
}

}  // namespace
}  // namespace sidestep::sim
