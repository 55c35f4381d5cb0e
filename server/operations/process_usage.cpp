#include "server/operations/process_usage.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>

namespace sidestep::server {
namespace {

std::uint64_t count_open_descriptors() {
  // Since Linux 6.2 the folder's size is the count, which spares listing thousands of sockets.
  struct stat folder{};
  if (stat("/proc/self/fd", &folder) == 0 && folder.st_size > 0) return folder.st_size;
  std::error_code ignored;
  return std::distance(std::filesystem::directory_iterator{"/proc/self/fd", ignored}, {});
}

}  // namespace

ProcessUsage process_usage() {
  timespec cpu{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  std::uint64_t virtual_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream{"/proc/self/statm"} >> virtual_pages >> resident_pages;
  const auto page_bytes = static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return {.cpu_seconds = static_cast<double>(cpu.tv_sec) + static_cast<double>(cpu.tv_nsec) / 1e9,
          .resident_bytes = resident_pages * page_bytes,
          .virtual_bytes = virtual_pages * page_bytes,
          .open_descriptors = count_open_descriptors(),
          .max_descriptors = descriptors.rlim_cur};
}

}  // namespace sidestep::server
