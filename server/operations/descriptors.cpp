#include "server/operations/descriptors.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <stdexcept>

namespace sidestep::server {
namespace {

// Opened once after the count: the listening sockets, and each HTTP client's wake-up pair.
constexpr std::uint64_t kFixedDescriptors = 8;
// Eight webhook deliveries take up to four each, with their look-ups. The rest need a few at a
// time.
constexpr int kReservedDescriptors = 64;
constexpr int kLeastAdminDescriptors = 4;
constexpr std::uint64_t kLeastFreeDescriptors = 16;

}  // namespace

std::uint64_t open_descriptors() {
  // Since Linux 6.2 the folder's size is the count, which spares listing thousands of sockets.
  struct stat folder{};
  if (stat("/proc/self/fd", &folder) == 0 && folder.st_size > 0) return folder.st_size;
  std::error_code ignored;
  return std::distance(std::filesystem::directory_iterator{"/proc/self/fd", ignored}, {});
}

std::uint64_t descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur;
}

std::uint64_t raise_descriptor_limit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

PortDescriptors share_descriptors(std::uint64_t limit, std::uint64_t in_use) {
  const int unused = static_cast<int>(
      std::min<std::uint64_t>(limit - std::min(limit, in_use), std::numeric_limits<int>::max()));
  const int for_ports = unused - std::min(kReservedDescriptors, unused / 2);
  const int admin = std::min(for_ports, std::max(kLeastAdminDescriptors, for_ports / 16));
  return {.public_port = for_ports - admin, .admin_port = admin};
}

std::uint64_t reserve_descriptors() {
  const std::uint64_t in_use = open_descriptors() + kFixedDescriptors;
  const std::uint64_t needed = in_use + kLeastFreeDescriptors;
  if (raise_descriptor_limit() >= needed) return in_use;
  throw std::runtime_error{
      fmt::format("only {} descriptors may be open, and the server needs {}; raise `ulimit -Hn`",
                  descriptor_limit(), needed)};
}

}  // namespace sidestep::server
