#include "tests/server/journal/fake_disk.hpp"

#include <algorithm>
#include <system_error>

namespace sidestep::server {

std::vector<Disk::File> FakeDisk::list() const {
  std::vector<File> listed;
  listed.reserve(files.size());
  for (const auto& [name, file] : files) listed.push_back({name, file.bytes.size(), file.changed});
  return listed;
}

std::string FakeDisk::read(const std::string& name, std::uint64_t offset, std::size_t bytes) const {
  const std::string& all = existing(name).bytes;
  return all.substr(std::min<std::size_t>(offset, all.size()), bytes);
}

void FakeDisk::write(const std::string& name, std::string_view bytes) {
  take_a_moment();
  resize(name, 0);
  append(name, bytes);
}

void FakeDisk::append(const std::string& name, std::string_view bytes) {
  take_a_moment();
  std::ignore = existing(name);
  if (writes_fail) throw std::system_error{std::make_error_code(std::errc::io_error), name};
  const std::size_t written = std::min(
      {bytes.size(), free_bytes.value_or(SIZE_MAX), moments_until_crash.value_or(SIZE_MAX)});
  files[name].bytes += bytes.substr(0, written);
  files[name].changed = clock;
  if (free_bytes) *free_bytes -= written;
  if (moments_until_crash) *moments_until_crash -= written;
  take_a_moment();
  if (written < bytes.size()) {
    throw std::system_error{std::make_error_code(std::errc::no_space_on_device), name};
  }
}

void FakeDisk::truncate(const std::string& name, std::uint64_t bytes) {
  take_a_moment();
  std::ignore = existing(name);
  resize(name, bytes);
}

void FakeDisk::resize(const std::string& name, std::size_t bytes) {
  std::string& all = files[name].bytes;
  if (free_bytes && bytes < all.size()) *free_bytes += all.size() - bytes;
  all.resize(bytes);
}

void FakeDisk::sync(const std::string& name) {
  take_a_moment();
  if (syncs_fail) throw std::system_error{std::make_error_code(std::errc::io_error), name};
}

void FakeDisk::rename(const std::string& from, const std::string& to) {
  take_a_moment();
  if (!files.emplace(to, existing(from)).second) {
    throw std::system_error{std::make_error_code(std::errc::file_exists), to};
  }
  files.erase(from);
}

void FakeDisk::remove(const std::string& name) {
  take_a_moment();
  resize(name, 0);
  files.erase(name);
}

std::vector<std::string> FakeDisk::journals() const {
  std::vector<std::string> names;
  for (const auto& [name, file] : files) {
    if (name.ends_with(".journal")) names.push_back(name);
  }
  return names;
}

std::size_t FakeDisk::total_bytes() const {
  std::size_t total = 0;
  for (const auto& [name, file] : files) total += file.bytes.size();
  return total;
}

void FakeDisk::take_a_moment() {
  if (!moments_until_crash) return;
  if (*moments_until_crash == 0) {
    moments_until_crash.reset();
    throw Crash{};
  }
  --*moments_until_crash;
}

const FakeDisk::Contents& FakeDisk::existing(const std::string& name) const {
  const auto found = files.find(name);
  if (found == files.end()) {
    throw std::system_error{std::make_error_code(std::errc::no_such_file_or_directory), name};
  }
  return found->second;
}

}  // namespace sidestep::server
