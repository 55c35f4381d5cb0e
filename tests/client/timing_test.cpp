// The client core's clock, its pacer and its held input.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <tuple>

#include "client/core/held_input.hpp"
#include "client/core/pacer.hpp"
#include "client/core/server_clock.hpp"

namespace sidestep::client {
namespace {

constexpr double kTickMs = 1000.0 / 30;

/// From 0 up to 1, and always the same for the same two numbers.
double noise(std::uint32_t x, std::uint32_t y) {
  std::uint32_t bits = x * 0x27d4eb2dU ^ y * 0x165667b1U ^ 0x61c88647U;
  bits = (bits ^ bits >> 15) * 0x85ebca6bU;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
  return (bits ^ bits >> 16) / 4294967296.0;
}

Time at_ms(double ms) { return Time{std::chrono::round<Duration>(Milliseconds{ms})}; }

/// As the C interface has it, after a first snapshot at 0.
Pacer started_pacer() {
  Pacer pacer{at_ms(kTickMs).time_since_epoch(), Pacer::Reserve::kOneOrTwo};
  pacer.start(at_ms(-kTickMs));
  return pacer;
}

int take_due(Pacer& pacer, double now) {
  int count = 0;
  for (; pacer.due() <= at_ms(now); ++count) pacer.advance(at_ms(now));
  return count;
}

auto numbers_of(const Input& input) {
  return std::tuple<int, int, std::int64_t, int>{input.stick_x, input.stick_y, input.buttons,
                                                 input.aim};
}

TEST(ServerClock, RunsEvenlyAndNeverDryThroughJitterAndDrift) {
  ServerClock clock{Milliseconds{kTickMs}};
  const auto arrival = [](std::uint32_t tick) {
    return 5000 + tick * kTickMs * 1.002 + noise(tick, 0) * 30;
  };
  std::uint32_t newest = 1;
  double last = 0;
  clock.observe(1, at_ms(arrival(1)));
  for (int frame = 0; frame < 2000; ++frame) {
    const double now = arrival(1) + frame * 16;
    for (; arrival(newest + 1) <= now; ++newest)
      clock.observe(newest + 1, at_ms(arrival(newest + 1)));
    const double shown = clock.shown_tick(at_ms(now));
    if (frame > 120) {
      ASSERT_LT(shown, newest) << "frame " << frame;
      ASSERT_GT(shown, newest - 3) << "frame " << frame;
      ASSERT_LT(std::abs((shown - last) * kTickMs / 16 - 1), 0.101) << "frame " << frame;
    }
    last = shown;
  }
}

TEST(Pacer, KeepsTheServersBufferFromEmptyingOrOverflowing) {
  for (const double server_pace : {0.99, 1.0, 1.01}) {
    Pacer pacer = started_pacer();
    int depth = 0;
    double next_tick = 10;
    for (int now = 0; now < 60'000; ++now) {
      if (noise(now, 1) < 0.005) pacer.hurry(at_ms(now));
      depth += take_due(pacer, now);
      if (now < next_tick) continue;
      ASSERT_TRUE(depth >= 1 && depth <= 6) << depth << " are waiting at " << now << " ms";
      pacer.observe(--depth);
      next_tick += kTickMs * server_pace;
    }
  }
}

TEST(Pacer, DoesNotMakeUpForALongStall) {
  Pacer pacer = started_pacer();
  const int count = take_due(pacer, 10'000);
  EXPECT_GE(count, 3);
  EXPECT_LE(count, 4);
}

TEST(HeldInput, KeepsAPressBetweenTwoTicks) {
  HeldInput held;
  EXPECT_TRUE(held.set(quantise_input(-3, 0, 1U << 31, NAN)));
  EXPECT_FALSE(held.set(quantise_input(0, 0, 0, -std::numbers::pi / 2)));
  EXPECT_EQ(numbers_of(held.take()), numbers_of({-127, 0, 1U << 31, 49152}));
  EXPECT_EQ(numbers_of(held.take()), numbers_of({0, 0, 0, 49152}));
}

TEST(HeldInput, KeepsTheAimOfAPressBetweenTwoTicks) {
  HeldInput held;
  held.set({.buttons = 1, .aim = 7});
  held.set({.aim = 9});
  EXPECT_EQ(numbers_of(held.take()), numbers_of({0, 0, 1, 7}));
  EXPECT_EQ(numbers_of(held.take()), numbers_of({0, 0, 0, 9}));
}

TEST(HeldInput, KeepsASecondPressApartAndDueEastFromNoAim) {
  HeldInput held;
  held.set(quantise_input(0, 0, 1, NAN));
  EXPECT_EQ(numbers_of(held.take()), numbers_of({0, 0, 1, 0}));
  for (const std::uint32_t buttons : {0U, 1U, 0U}) held.set(quantise_input(0, 0, buttons, 0));
  for (const std::uint32_t buttons : {0U, 1U, 0U}) {
    EXPECT_EQ(numbers_of(held.take()), numbers_of({0, 0, buttons, 1}));
  }
}

}  // namespace
}  // namespace sidestep::client
