#include "server/operations/cores.hpp"

#include <sched.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>
#include <thread>

namespace sidestep::server {
namespace {

/// "max" in version 2 and -1 in version 1 mean that there is no limit.
std::optional<double> cpu_limit_of(const std::filesystem::path& group) {
  double quota = 0;
  double period = 0;
  std::ifstream{group / "cpu.cfs_quota_us"} >> quota;
  std::ifstream{group / "cpu.cfs_period_us"} >> period;
  std::ifstream{group / "cpu.max"} >> quota >> period;
  if (quota <= 0 || period <= 0) return std::nullopt;
  return quota / period;
}

}  // namespace

std::optional<double> cgroup_cpu_limit(const std::filesystem::path& root) {
  std::optional<double> tightest;
  const auto consider = [&](const std::filesystem::path& group) {
    const std::optional<double> limit = cpu_limit_of(group);
    if (limit && (!tightest || *limit < *tightest)) tightest = limit;
  };
  std::ifstream memberships{root / "proc/self/cgroup"};
  std::string id;
  std::string controllers;
  std::string path;
  while (std::getline(memberships, id, ':') && std::getline(memberships, controllers, ':') &&
         std::getline(memberships, path)) {
    const bool version_2 = controllers.empty();
    if (!version_2 && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
    // A container may see its own group at the top of the mount, whatever its path is said to be.
    std::filesystem::path group = root / (version_2 ? "sys/fs/cgroup" : "sys/fs/cgroup/cpu");
    consider(group);
    for (const std::filesystem::path& name : std::filesystem::path{path}.relative_path()) {
      consider(group /= name);
    }
  }
  return tightest;
}

int available_cores() {
  cpu_set_t mask;
  const double cores = sched_getaffinity(0, sizeof mask, &mask) == 0
                           ? CPU_COUNT(&mask)
                           : static_cast<int>(std::thread::hardware_concurrency());
  const double allowed = std::min(cores, std::ceil(cgroup_cpu_limit().value_or(cores)));
  return std::max(1, static_cast<int>(allowed));
}

}  // namespace sidestep::server
