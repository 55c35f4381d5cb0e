#pragma once

#include <filesystem>
#include <optional>

namespace sidestep::server {

/// How many threads this process can keep busy: the cores of its affinity mask, or its cgroup's
/// CPU limit rounded up, whichever is less. At least 1.
int available_cores();

/// The tightest CPU limit, in cores, of this process's cgroup (v1 or v2) and those above it.
/// `root` is where proc/ and sys/ are found.
std::optional<double> cgroup_cpu_limit(const std::filesystem::path& root = "/");

}  // namespace sidestep::server
