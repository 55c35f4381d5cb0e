#include <gtest/gtest.h>

#include <iostream>

#include "tests/e2e/live_server.hpp"
#include "tests/support/sanitizers.hpp"

namespace sidestep::test {
namespace {

// A sanitizer holds on to freed memory, and reports leaks by itself when the server exits.
#ifdef SIDESTEP_SANITIZED_HEAP
constexpr bool kMemoryIsOurOwn = false;
#else
constexpr bool kMemoryIsOurOwn = true;
#endif

/// 100 players come and go, over each transport in turn, and their 20 rooms open and close.
void churn(const LiveServer& server, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    const Finished bots =
        run_sidestep({"bots", server.url(), "--count", "100", "--rooms", "20", "--seconds", "0.05",
                      "--transport", round % 2 == 0 ? "udp" : "ws"});
    ASSERT_EQ(bots.exit_code, 0) << bots.err;
    ASSERT_TRUE(eventually([&] {
      return server.metric("sidestep_rooms ") + server.metric("sidestep_tcp_connections") == 0;
    }));
  }
}

TEST(Soak, TenThousandJoinsLeaveMemoryAndDescriptorsFlat) {
  // MALLOC_PERTURB_ makes memory resident as it is allocated. Otherwise the packet queues, whose
  // size is fixed, would seem to grow for as long as they take to go round once.
  const LiveServer server{
      {},
      {"MALLOC_PERTURB_=85", "SIDESTEP_SESSIONS_EMPTY_ROOM_SECONDS=0", "SIDESTEP_WORKERS=1",
       "SIDESTEP_SESSIONS_GRACE_SECONDS=1", "SIDESTEP_SESSIONS_TIMEOUT_SECONDS=20"}};
  ASSERT_NO_FATAL_FAILURE(churn(server, 20));
  const double warm_bytes = server.metric("process_resident_memory_bytes");
  const double warm_descriptors = server.metric("process_open_fds");

  ASSERT_NO_FATAL_FAILURE(churn(server, 80));
  const double bytes = server.metric("process_resident_memory_bytes");
  std::cout << "resident KiB: " << warm_bytes / 1024 << " warm, " << bytes / 1024 << " after\n";
  EXPECT_EQ(server.metric("sidestep_joins_total"), 10'000);
  EXPECT_GE(server.metric("sidestep_rooms_opened_total"), 2'000);
  EXPECT_TRUE(eventually([&] { return server.metric("process_open_fds") <= warm_descriptors; }));
  if (kMemoryIsOurOwn) {
    EXPECT_LT(bytes - warm_bytes, 2 << 20);
  }
}

}  // namespace
}  // namespace sidestep::test
