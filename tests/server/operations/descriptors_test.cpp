#include "server/operations/descriptors.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace sidestep::server {
namespace {

TEST(Descriptors, EachPortHasSomeAndSomeGoToNeitherAtAnyLimit) {
  constexpr int kInUse = 20;
  for (int limit = kInUse + 16; limit < 70'000; ++limit) {
    const auto [public_port, admin_port] = share_descriptors(limit, kInUse);
    ASSERT_GE(public_port, 4) << limit;
    ASSERT_GE(admin_port, 4) << limit;
    ASSERT_GE(limit - kInUse - public_port - admin_port, limit >= 148 ? 64 : 8) << limit;
  }
}

TEST(Descriptors, TakesLimitsThatAreEndlessOrAlreadyPassed) {
  EXPECT_GT(share_descriptors(std::numeric_limits<std::uint64_t>::max(), 20).public_port, 1 << 30);
  EXPECT_EQ(share_descriptors(10, 20).public_port, 0);
  EXPECT_EQ(share_descriptors(10, 20).admin_port, 0);
}

}  // namespace
}  // namespace sidestep::server
