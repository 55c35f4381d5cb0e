#include "server/sessions/input_buffer.hpp"

#include <gtest/gtest.h>

namespace sidestep::server {
namespace {

class InputBufferAt30Hz : public testing::Test {
 protected:
  /// The stick's x is the sequence, which shows which input a tick got.
  void add(std::uint32_t sequence, std::uint32_t buttons = 0) {
    buffer.add(sequence, {.stick = {static_cast<int>(sequence), 0}, .buttons = buttons});
  }

  std::vector<int> take(int ticks) {
    std::vector<int> sticks(ticks);
    for (int& stick : sticks) stick = buffer.take().stick.x;
    return sticks;
  }

  Metrics metrics;
  InputBuffer buffer{30, metrics};
};

TEST_F(InputBufferAt30Hz, SortsAndIgnoresRepeats) {
  for (const int sequence : {2, 1, 2, 3, 1}) add(sequence);
  EXPECT_EQ(buffer.depth(), 3);
  EXPECT_EQ(take(2), (std::vector{1, 2}));
  add(1);
  EXPECT_EQ(buffer.depth(), 1);
  EXPECT_EQ(buffer.last_applied(), 2);
  EXPECT_EQ(metrics.inputs_dropped.value(), 0);
}

TEST_F(InputBufferAt30Hz, ADroppedPressKeepsItsAimAndItsShownTick) {
  buffer.add(1, {.buttons = 1, .aim = 7, .shown_tick = 100});
  for (std::uint32_t sequence = 2; sequence <= 8; ++sequence) add(sequence);
  const sim::Intent first = buffer.take();
  EXPECT_EQ(first.pressed, 1);
  EXPECT_EQ(first.aim, 7);
  EXPECT_EQ(first.shown_tick, 100);
  EXPECT_EQ(buffer.take().aim, 0);
}

TEST_F(InputBufferAt30Hz, AGapRepeatsBrieflyAndThenGoesNeutral) {
  add(1);
  EXPECT_EQ(take(6), (std::vector{1, 1, 1, 1, 0, 0}));
  EXPECT_EQ(metrics.inputs_late.value(), 3);
  add(4);
  EXPECT_EQ(take(1), std::vector{4});
  EXPECT_EQ(metrics.inputs_dropped.value(), 2);
}

TEST_F(InputBufferAt30Hz, ARepeatStandsInForALateInputThatSaysTheSame) {
  const auto hold = [&](std::uint32_t sequence) { buffer.add(sequence, {.stick = {1, 0}}); };
  hold(1);
  take(4);
  EXPECT_EQ(buffer.stand_ins(), 3);
  hold(2);
  hold(3);
  take(1);
  EXPECT_EQ(buffer.last_applied(), 3);
  EXPECT_EQ(buffer.stand_ins(), 2);
  add(4);
  add(5);
  EXPECT_EQ(take(2), (std::vector{4, 5})) << "one that differs is always applied";
  EXPECT_EQ(buffer.stand_ins(), 0);
  EXPECT_EQ(metrics.inputs_dropped.value(), 0);
}

TEST_F(InputBufferAt30Hz, ASurplusLosesTheOldestButNoPress) {
  add(1, 0b01);
  EXPECT_EQ(buffer.take().pressed, 0b01);
  add(2, 0b00);
  add(3, 0b11);  // Both go down, one of them for the second time.
  for (int sequence = 4; sequence < 10; ++sequence) add(sequence);
  const sim::Intent merged = buffer.take();
  EXPECT_EQ(buffer.last_applied(), 4);
  EXPECT_EQ(merged.pressed, 0b11);
  EXPECT_EQ(merged.buttons, 0b11);
  EXPECT_EQ(buffer.take().buttons, 0);
  EXPECT_EQ(metrics.inputs_dropped.value(), 2);
}

TEST_F(InputBufferAt30Hz, ARepeatHoldsAButtonAndDoesNotPressItAgain) {
  add(1, 1);
  EXPECT_EQ(buffer.take().pressed, 1);
  const sim::Intent repeat = buffer.take();
  EXPECT_EQ(repeat.buttons, 1);
  EXPECT_EQ(repeat.pressed, 0);
}

TEST_F(InputBufferAt30Hz, TheShownTickGoesOnThroughAGap) {
  buffer.add(1, {.shown_tick = 100});
  for (std::uint32_t tick = 100; tick < 110; ++tick) EXPECT_EQ(buffer.take().shown_tick, tick);
  add(2);
  EXPECT_EQ(buffer.take().shown_tick, 0);
  EXPECT_EQ(buffer.take().shown_tick, 0) << "no claim stays no claim";
}

}  // namespace
}  // namespace sidestep::server
