#include "server/operations/cores.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <map>
#include <thread>

#include "tests/support/temp_dir.hpp"

namespace sidestep::server {
namespace {

TEST(Cores, FindsTheTightestCgroupLimit) {
  const struct {
    const char* memberships;
    std::map<std::string, std::string> files;
    std::optional<double> cores;
  } cases[] = {
      {"", {}, std::nullopt},
      {"0::/\n", {{"cpu.max", "max 100000\n"}}, std::nullopt},
      {"0::/\n", {{"cpu.max", "150000 100000\n"}}, 1.5},
      {"0::/a/b\n", {{"a/cpu.max", "50000 100000\n"}, {"a/b/cpu.max", "400000 100000\n"}}, 0.5},
      {"3:cpuset:/x\n2:cpu,cpuacct:/docker/1\n0::/\n",
       {{"cpu/cpu.cfs_quota_us", "200000\n"}, {"cpu/cpu.cfs_period_us", "100000\n"}},
       2},
      {"2:cpu:/a\n",
       {{"cpu/a/cpu.cfs_quota_us", "-1\n"}, {"cpu/a/cpu.cfs_period_us", "100000\n"}},
       std::nullopt},
  };
  for (const auto& row : cases) {
    const test::TempDir root;
    root.write("proc/self/cgroup", row.memberships);
    for (const auto& [name, text] : row.files) root.write("sys/fs/cgroup/" + name, text);
    EXPECT_EQ(cgroup_cpu_limit(root.path()), row.cores) << row.memberships;
  }
}

TEST(Cores, FollowsTheAffinityMask) {
  std::thread{[] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(available_cores(), 1);
  }}.join();
}

}  // namespace
}  // namespace sidestep::server
