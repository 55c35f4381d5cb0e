#include "server/rooms/press_throttle.hpp"

#include <gtest/gtest.h>

namespace sidestep::server {
namespace {

/// A player in debt, whose first button is costly and has been pressed twice since.
struct HeldBackPress : testing::Test {
  HeldBackPress() {
    inbox.pay(1 << 20);
    throttle.charge(1, 100, inbox);
    filtered({.buttons = 1, .aim = 5, .pressed = 1, .shown_tick = 90}, true);
    filtered({.buttons = 1, .aim = 7, .pressed = 1, .shown_tick = 100}, true);
  }

  sim::Intent filtered(sim::Intent input, bool congested) {
    throttle.filter(input, congested, inbox);
    return input;
  }

  Inbox inbox;
  PressThrottle throttle;
};

TEST_F(HeldBackPress, KeepsItsAimAndItsShownTick) {
  const sim::Intent later{.aim = 9, .shown_tick = 101};
  EXPECT_EQ(filtered(later, true), later);
  EXPECT_EQ(filtered(later, false),
            (sim::Intent{.buttons = 1, .aim = 7, .pressed = 1, .shown_tick = 100}));
  EXPECT_EQ(filtered(later, false), later);
}

TEST_F(HeldBackPress, DoesNotSpoilTheAimOfANewPress) {
  EXPECT_EQ(filtered({.buttons = 2, .aim = 9, .pressed = 2, .shown_tick = 101}, false),
            (sim::Intent{.buttons = 3, .aim = 9, .pressed = 3, .shown_tick = 101}));
}

}  // namespace
}  // namespace sidestep::server
