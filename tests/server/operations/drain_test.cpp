#include <gmock/gmock.h>

#include "server/operations/drain.hpp"
#include "tests/server/rig.hpp"

namespace sidestep::server {
namespace {

class Draining : public testing::Test {
 protected:
  Rig rig;
  Guest& guest = rig.join();
  Drain drain{rig.lobby, 10};
};

TEST_F(Draining, WaitsForPlayersUntilTheDeadlineAndThenBrieflyForTheirSockets) {
  EXPECT_FALSE(drain.step(rig.now, false));
  EXPECT_TRUE(drain.start(rig.now));
  rig.stall(std::chrono::seconds{9});
  EXPECT_FALSE(drain.start(rig.now)) << "the deadline stays";
  EXPECT_FALSE(drain.step(rig.now, false));
  EXPECT_EQ(rig.lobby.rooms().size(), 1);
  rig.stall(std::chrono::seconds{1});
  EXPECT_FALSE(drain.step(rig.now, true));
  EXPECT_TRUE(rig.lobby.rooms().empty());
  rig.stall(std::chrono::seconds{1});
  EXPECT_TRUE(drain.step(rig.now, true));
}

TEST_F(Draining, EndsAsSoonAsNobodyPlays) {
  drain.start(rig.now);
  rig.lobby.kick(guest.player, {}, rig.now);
  EXPECT_TRUE(drain.step(rig.now, false));
}

TEST_F(Draining, InAHurryWaitsForNobody) {
  drain.start(rig.now);
  drain.hurry(rig.now);
  EXPECT_TRUE(drain.step(rig.now, false));
  rig.run(2);
  EXPECT_EQ(guest.ending(), "server_stopped");
}

}  // namespace

}  // namespace sidestep::server
